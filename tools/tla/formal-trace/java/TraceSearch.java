package formal.tlc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/**
 * Looks for a behaviour that consumes every event, and can then go on to look for one that also violates something.
 *
 * <p>It goes depth-first over events, so a trace that fits costs about one step an event. Between two events it goes
 * breadth-first over hidden steps, so it takes as few as it can. It never visits a state twice with the same events
 * consumed. A collision of those keys could only hide a behaviour, and never make one up.
 */
final class TraceSearch {
    enum Outcome { FITS, EXHAUSTED, OUT_OF_STATES, OUT_OF_HIDDEN_STEPS }

    /** The most events before a rejected one that are shown. */
    static final int HISTORY = 100;

    /** Tells a state that was reached by way of a violation from the same state without one. */
    private static final long AT_FAULT = 0x5851f42d4c957f2dL;

    /** The choices that are left after some events. */
    private static final class Choices {
        final int consumed;
        final int actionCount;
        /** The state from which events are being tried, or null between two. */
        Visit at;
        /** The last event that was tried from there. */
        int event = Visit.NO_EVENT;
        List<Move> moves = List.of();
        int nextMove;
        /** Whether nothing but that event need be tried from there. */
        boolean isOnlyEvent;
        /** The first event that could be taken from there. */
        int taken = Visit.NO_EVENT;
        /** What need be tried beside it, once that has been asked. */
        BitSet rivals;
        /** Reached by hidden steps, and not yet tried. */
        ArrayDeque<Visit> waiting;

        Choices(Visit at, int consumed, int actionCount) {
            this.at = at;
            this.consumed = consumed;
            this.actionCount = actionCount;
        }
    }

    final Frontier frontier;
    final Furthest furthest;
    /** Of each step on the way to where the search is. */
    final List<String> actions = new ArrayList<>();
    volatile long states;
    /** Whether it follows behaviours past a violation, and wants only those. */
    boolean seeksFault;
    boolean hasMetViolation;
    /** The first failure to evaluate the model. */
    Incident error;
    /** What is wrong with some reading. One that cannot be followed any further counts at once. */
    Incident fault;
    private final Steps steps;
    private final TraceFile trace;
    private final int maxHiddenRun;
    private final Iterator<Visit> starts;
    private final Visited visited = new Visited();
    private final ArrayDeque<Choices> open = new ArrayDeque<>();
    private boolean hasCutHiddenSteps;
    private Commuting commuting;

    TraceSearch(Steps steps, TraceFile trace, InitialStates start, int maxHiddenRun, boolean seeksFault) {
        this.steps = steps;
        this.trace = trace;
        this.maxHiddenRun = maxHiddenRun;
        this.seeksFault = seeksFault;
        frontier = new Frontier(trace);
        furthest = new Furthest(trace.size);
        List<Visit> visits = new ArrayList<>(seeksFault && start.violating != null ? start.violating : List.of());
        start.states.forEach(state -> visits.add(Visit.initial(state, null)));
        starts = visits.iterator();
    }

    long extraStates() {
        return Math.max(states - trace.size - 1, 0);
    }

    /** Goes on from where it last stopped. */
    Outcome run(long maxExtraStates) {
        while (!seeksFault || fault == null) {
            if (extraStates() > maxExtraStates) {
                return Outcome.OUT_OF_STATES;
            }
            if (open.isEmpty()) {
                if (!starts.hasNext()) {
                    return hasCutHiddenSteps ? Outcome.OUT_OF_HIDDEN_STEPS : Outcome.EXHAUSTED;
                }
                begin(starts.next());
                continue;
            }
            Choices choices = open.peek();
            rewindTo(choices.consumed, choices.actionCount);
            if (frontier.required == 0) {
                open.pop();
                if (!seeksFault) {
                    return Outcome.FITS;
                }
                fault = choices.at.fault;
                continue;
            }
            Visit next = choose(choices, maxExtraStates);
            // Forgetting spent choices at once keeps the memory of a trace in one order flat.
            if (isSpent(choices)) {
                open.pop();
            }
            if (next != null) {
                advance(next);
                open.push(new Choices(next, frontier.count, actions.size()));
            }
        }
        return Outcome.FITS;
    }

    private void begin(Visit start) {
        rewindTo(0, 0);
        if (isNew(start.move, Visit.NO_EVENT, start.fault)) {
            furthest.offer(start, frontier);
            open.push(new Choices(start, 0, 0));
        }
    }

    private void rewindTo(int consumed, int actionCount) {
        frontier.rewindTo(consumed);
        furthest.rewoundTo(consumed);
        while (actions.size() > actionCount) {
            actions.remove(actions.size() - 1);
        }
    }

    private void advance(Visit next) {
        frontier.consume(next.event);
        furthest.offer(next, frontier);
        Visit step = next;
        do {
            for (Move move = step.move; move != null; move = move.earlier) {
                actions.add(move.action);
            }
            step = step.previous;
        } while (step.hiddenRun > 0);
        if (frontier.count % HISTORY == 0) {
            for (int events = 1; step != null && events <= HISTORY; step = step.previous) {
                events += step.event == Visit.NO_EVENT ? 0 : 1;
            }
            // A hidden step needs its predecessor for as long as it may be chosen.
            if (step != null && step.event != Visit.NO_EVENT) {
                step.previous = null;
            }
        }
    }

    private boolean isSpent(Choices choices) {
        boolean isDone = choices.at == null
                || choices.event != Visit.NO_EVENT && choices.nextMove == choices.moves.size()
                && (choices.isOnlyEvent || steps.hidden.isEmpty() && frontier.after(choices.event) == null);
        return isDone && (choices.waiting == null || choices.waiting.isEmpty());
    }

    /** The next state that consumes an event, or null if there is none left, or no budget. */
    private Visit choose(Choices choices, long maxExtraStates) {
        while (extraStates() <= maxExtraStates) {
            if (choices.at == null) {
                choices.at = choices.waiting == null ? null : choices.waiting.poll();
                choices.event = Visit.NO_EVENT;
                choices.isOnlyEvent = false;
                if (choices.at == null) {
                    return null;
                }
                furthest.offer(choices.at, frontier);
            }
            while (choices.nextMove < choices.moves.size()) {
                Visit next = admit(choices, choices.event, choices.moves.get(choices.nextMove++));
                if (next != null) {
                    return next;
                }
            }
            Integer event = nextEvent(choices);
            if (choices.isOnlyEvent) {
                choices.at = null;
            } else if (choices.event == Visit.NO_EVENT && findOnlyEvent(choices)) {
                choices.isOnlyEvent = true;
            } else if (event != null) {
                offer(choices, event);
            } else {
                takeHiddenSteps(choices);
                choices.at = null;
            }
        }
        return null;
    }

    /** A reading that fits at the first try never asks which events commute. */
    private Integer nextEvent(Choices choices) {
        Integer event = frontier.after(choices.event);
        if (event == null || choices.taken == Visit.NO_EVENT || !steps.hidden.isEmpty()
                || frontier.hasOptionalEvents()) {
            return event;
        }
        commuting = commuting != null ? commuting : new Commuting(trace, steps.footprints());
        choices.rivals = choices.rivals != null ? choices.rivals : commuting.rivalsOf(choices.taken, frontier);
        while (event != null && !commuting.isAmong(choices.rivals, event)) {
            event = frontier.after(event);
        }
        return event;
    }

    /** Whether the event fits. */
    private boolean offer(Choices choices, int event) {
        choices.event = event;
        choices.nextMove = 0;
        try {
            choices.moves = steps.fitting(trace.event(event), choices.at.state());
        } catch (RuntimeException | StackOverflowError failure) {
            note(event, choices.at, failure);
            choices.moves = List.of();
        }
        return !choices.moves.isEmpty();
    }

    /**
     * Offers an event that no reading need put off, if one is ready.
     *
     * <p>A behaviour that consumes later an event which is never a step still fits, with the same states, if it does so
     * now. But a behaviour ends with its last event, so steps that no event needs would be lost with one that may be
     * last.
     */
    private boolean findOnlyEvent(Choices choices) {
        boolean hasNeedlessSteps = !steps.hidden.isEmpty() || frontier.hasOptionalEvents();
        for (Integer event : frontier.ready) {
            Shape shape = trace.shapeOf(event);
            boolean mayBeLast = trace.firstSlot(event) == trace.firstSlot(event + 1) || frontier.hasOptionalEvents();
            if (shape.kind == Shape.Kind.NO_STEP && !(hasNeedlessSteps && mayBeLast) && offer(choices, event)) {
                return true;
            }
        }
        choices.event = Visit.NO_EVENT;
        return false;
    }

    private void takeHiddenSteps(Choices choices) {
        Visit at = choices.at;
        for (NamedAction action : steps.hidden) {
            try {
                for (Move move : steps.hiddenMoves(action, at.state(), trace)) {
                    if (at.hiddenRun == maxHiddenRun) {
                        hasCutHiddenSteps |= !visited.contains(key(move, Visit.NO_EVENT, at.fault), frontier.optional);
                        continue;
                    }
                    Visit next = admit(choices, Visit.NO_EVENT, move);
                    if (next != null) {
                        choices.waiting = choices.waiting == null ? new ArrayDeque<>(2) : choices.waiting;
                        choices.waiting.add(next);
                    }
                }
            } catch (RuntimeException | StackOverflowError failure) {
                note(Visit.NO_EVENT, at, failure);
            }
        }
    }

    /** Null if the move leads nowhere new, or violates something when that is not wanted. */
    private Visit admit(Choices choices, int event, Move move) {
        Visit at = choices.at;
        try {
            boolean needsNoCheck = at.fault != null || move.to == at.state() && move.earlier == null;
            Obligations.Part violated = needsNoCheck ? null : steps.obligations.violatedDuring(at.state(), move);
            boolean isNew = violated == null && isNew(move, event, at.fault);
            violated = isNew && !needsNoCheck ? steps.obligations.violatedIn(move.to, at.state()) : violated;
            choices.taken = choices.taken == Visit.NO_EVENT && (violated == null || seeksFault) ? event : choices.taken;
            if (violated == null) {
                return isNew ? new Visit(at, event, move, at.fault) : null;
            }
            hasMetViolation = true;
            Incident violation = new Incident(event, at, violated);
            return seeksFault && isNew(move, event, violation) ? new Visit(at, event, move, violation) : null;
        } catch (RuntimeException | StackOverflowError failure) {
            note(event, at, failure);
            return null;
        }
    }

    private long key(Move move, int event, Incident violation) {
        return move.to.fingerPrint() ^ frontier.hashWith(event) ^ (violation == null ? 0 : AT_FAULT);
    }

    private boolean isNew(Move move, int event, Incident violation) {
        boolean isNew = visited.add(key(move, event, violation), frontier.optionalWith(event));
        states += isNew ? 1 : 0;
        return isNew;
    }

    /** Another behaviour may still fit. If none does, an error leaves the question open. */
    private void note(int event, Visit at, Throwable failure) {
        Incident incident = new Incident(event, at, failure);
        fault = fault != null ? fault : at.fault != null ? at.fault : incident;
        error = error == null && !Failure.isAssertion(failure) ? incident : error;
    }
}
