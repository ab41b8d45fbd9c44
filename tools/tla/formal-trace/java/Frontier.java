package formal.tlc;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** Which events have been consumed, in which order, and which may come next. */
final class Frontier {
    /** Those whose predecessors have all been consumed. */
    final TreeSet<Integer> ready = new TreeSet<>();
    /** The first {@code count} are the consumed events. */
    final int[] order;
    int count;
    final BitSet isConsumed = new BitSet();
    /** How many events are left that are not optional. */
    int required;
    /** Of the set of consumed events that are not optional, whatever their order. */
    long hash;
    /** The optional events that have been consumed, by {@link #bits}. It is replaced, and never changed. */
    BitSet optional = new BitSet();
    private final Map<Integer, Integer> bits = new HashMap<>();
    /** For an optional event, the last one before it that says the same. */
    private final Map<Integer, Integer> twins = new HashMap<>();
    private final TraceFile trace;
    private final int[] missingPredecessors;

    Frontier(TraceFile trace) {
        this.trace = trace;
        order = new int[trace.size];
        missingPredecessors = new int[trace.size];
        for (int slot = trace.firstSlot(trace.size) - 1; slot >= 0; slot--) {
            missingPredecessors[trace.successorIn(slot)]++;
        }
        Map<String, Integer> lastAlike = new HashMap<>();
        for (int event = 0; event < trace.size; event++) {
            if (trace.shapeOf(event).isOptional) {
                bits.put(event, bits.size());
                twins.put(event, lastAlike.put(trace.event(event).identity(), event));
            } else {
                required++;
            }
            if (missingPredecessors[event] == 0) {
                ready.add(event);
            }
        }
    }

    /** The finalizer of SplitMix64. */
    private static long hashOf(int event) {
        long mixed = (event + 1L) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }

    boolean hasOptionalEvents() {
        return !bits.isEmpty();
    }

    private boolean isOptional(int event) {
        return hasOptionalEvents() && bits.containsKey(event);
    }

    /** The next ready event to try, or null. Of optional events that say the same, one is enough. */
    Integer after(int event) {
        Integer next = ready.higher(event);
        while (next != null && twins.get(next) != null && ready.contains(twins.get(next))) {
            next = ready.higher(next);
        }
        return next;
    }

    /** What {@link #hash} would be once the event, or a hidden step, is consumed or given back. */
    long hashWith(int event) {
        return event == Visit.NO_EVENT || isOptional(event) ? hash : hash ^ hashOf(event);
    }

    /** Likewise for {@link #optional}. */
    BitSet optionalWith(int event) {
        if (!isOptional(event)) {
            return optional;
        }
        BitSet changed = (BitSet) optional.clone();
        changed.flip(bits.get(event));
        return changed;
    }

    private void account(int event, int change) {
        isConsumed.flip(event);
        hash = hashWith(event);
        optional = optionalWith(event);
        required += isOptional(event) ? 0 : change;
    }

    void consume(int event) {
        ready.remove(event);
        order[count++] = event;
        account(event, -1);
        for (int slot = trace.firstSlot(event), end = trace.firstSlot(event + 1); slot < end; slot++) {
            int successor = trace.successorIn(slot);
            if (--missingPredecessors[successor] == 0) {
                ready.add(successor);
            }
        }
    }

    void rewindTo(int earlierCount) {
        while (count > earlierCount) {
            int event = order[--count];
            account(event, 1);
            for (int slot = trace.firstSlot(event), end = trace.firstSlot(event + 1); slot < end; slot++) {
                int successor = trace.successorIn(slot);
                if (missingPredecessors[successor]++ == 0) {
                    ready.remove(successor);
                }
            }
            ready.add(event);
        }
    }
}
