package formal.tlc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells which of the ready events must be tried beside one that fits, so that events which commute are tried in one
 * order.
 *
 * <p>Those are its rivals: the events that could come before it and do not commute with it, their rivals in turn, and
 * what must come first for them. Whatever a reading does before the first of these, it could as well do after.
 *
 * <p>The events are cut into chains, in which each follows the one before. So the work depends on how many run at once.
 */
final class Commuting {
    /** Events times chains. Beyond it, every order is tried. */
    private static final long MAX_TABLE = 16_000_000;
    private static final int NEVER = Integer.MAX_VALUE;

    private final TraceFile trace;
    private final Footprints footprints;
    private final int[] chainOf;
    private int chains;
    /** For each event and chain, the chain's first event that must follow it. */
    private int[] firstAfter;
    /** By the subject, the key and the manner of a use, and then by chain: the events that have it, in their order. */
    private final Map<List<Object>, Map<Integer, List<Integer>>> users = new HashMap<>();
    private final List<List<Integer>> members = new ArrayList<>();

    Commuting(TraceFile trace, Footprints footprints) {
        this.trace = trace;
        this.footprints = footprints;
        chainOf = new int[trace.size];
        cutIntoChains();
        if ((long) chains * trace.size <= MAX_TABLE) {
            findFollowers();
            for (int event = 0; event < trace.size; event++) {
                index(event);
            }
        }
    }

    private void cutIntoChains() {
        Arrays.fill(chainOf, -1);
        for (int event = 0; event < trace.size; event++) {
            if (chainOf[event] < 0) {
                chainOf[event] = chains++;
                members.add(new ArrayList<>());
            }
            members.get(chainOf[event]).add(event);
            int next = NEVER;
            for (int slot = trace.firstSlot(event); slot < trace.firstSlot(event + 1); slot++) {
                next = chainOf[trace.successorIn(slot)] < 0 ? Math.min(next, trace.successorIn(slot)) : next;
            }
            if (next != NEVER) {
                chainOf[next] = chainOf[event];
            }
        }
    }

    private void findFollowers() {
        firstAfter = new int[chains * trace.size];
        Arrays.fill(firstAfter, NEVER);
        for (int event = trace.size - 1; event >= 0; event--) {
            for (int slot = trace.firstSlot(event); slot < trace.firstSlot(event + 1); slot++) {
                int successor = trace.successorIn(slot);
                for (int chain = 0; chain < chains; chain++) {
                    int first = chain == chainOf[successor] ? successor : firstAfter[successor * chains + chain];
                    firstAfter[event * chains + chain] = Math.min(firstAfter[event * chains + chain], first);
                }
            }
        }
    }

    private void index(int event) {
        for (Footprints.Use use : footprints.of(trace.event(event))) {
            // Under its own key, and as a use of the subject at all.
            List<Object> exact = Arrays.asList(use.subject, use.key, use.isWrite);
            for (List<Object> name : List.of(exact, List.of(use.subject, use.isWrite))) {
                List<Integer> events = users.computeIfAbsent(name, unused -> new HashMap<>(2))
                        .computeIfAbsent(chainOf[event], unused -> new ArrayList<>(1));
                if (events.isEmpty() || events.get(events.size() - 1) != event) {
                    events.add(event);
                }
            }
        }
    }

    /** Whether a ready event is among the rivals that {@link #rivalsOf} gave. */
    boolean isAmong(BitSet rivals, int event) {
        return rivals.get(chainOf[event]);
    }

    /** As the chains whose next events they are. */
    BitSet rivalsOf(int fitting, Frontier frontier) {
        BitSet rivals = new BitSet();
        rivals.set(firstAfter == null ? 0 : chainOf[fitting], firstAfter == null ? chains : chainOf[fitting] + 1);
        ArrayDeque<Integer> open = new ArrayDeque<>(firstAfter == null ? List.of() : List.of(fitting));
        while (!open.isEmpty()) {
            int event = open.poll();
            BitSet more = frontier.ready.contains(event) ? conflicting(event, frontier)
                    : enabling(event, rivals, frontier);
            more.andNot(rivals);
            rivals.or(more);
            more.stream().forEach(chain -> open.add(firstLeft(members.get(chain), frontier)));
        }
        return rivals;
    }

    /** One ready event that must come before this one is enough, and one that is a rival already adds nothing. */
    private BitSet enabling(int event, BitSet rivals, Frontier frontier) {
        int chosen = -1;
        for (int ready : frontier.ready) {
            boolean precedes = firstAfter[ready * chains + chainOf[event]] <= event;
            chosen = precedes && (chosen < 0 || rivals.get(chainOf[ready])) ? chainOf[ready] : chosen;
        }
        BitSet chain = new BitSet();
        chain.set(chosen);
        return chain;
    }

    private BitSet conflicting(int event, Frontier frontier) {
        BitSet found = new BitSet();
        for (Footprints.Use use : footprints.of(trace.event(event))) {
            for (boolean isWrite : use.isWrite ? List.of(true, false) : List.of(true)) {
                List<List<Object>> names = use.key == null ? List.of(List.of(use.subject, isWrite))
                        : List.of(List.of(use.subject, use.key, isWrite), Arrays.asList(use.subject, null, isWrite));
                for (List<Object> name : names) {
                    users.getOrDefault(name, Map.of()).forEach((chain, events) -> {
                        if (!found.get(chain) && firstLeft(events, frontier) < firstAfter[event * chains + chain]) {
                            found.set(chain);
                        }
                    });
                }
            }
        }
        return found;
    }

    /** Of some events of one chain, whose consumed ones come first. */
    private static int firstLeft(List<Integer> events, Frontier frontier) {
        int place = -1 - Collections.binarySearch(
                events, null, (event, unused) -> frontier.isConsumed.get(event) ? -1 : 1);
        return place < events.size() ? events.get(place) : NEVER;
    }
}
