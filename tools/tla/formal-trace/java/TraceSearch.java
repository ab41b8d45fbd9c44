package formal.tlc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import tlc2.tool.TLCState;
import tlc2.util.SetOfLong;

/**
 * Looks for one behaviour that consumes every event.
 *
 * <p>It goes depth-first over events, so a trace that fits costs about one step an event. Between two events it goes
 * breadth-first over hidden steps, so it takes as few as it can. It never visits a state twice with the same events
 * consumed. A collision of those keys could only hide a behaviour, and never make one up.
 */
final class TraceSearch {
    enum Outcome { FITS, EXHAUSTED, OUT_OF_STATES, OUT_OF_HIDDEN_STEPS }

    /** The most events before a rejected one that are shown. */
    static final int HISTORY = 100;

    /** A failure in a behaviour that the search then gave up. */
    static final class Incident {
        /** {@link Visit#NO_EVENT} for a hidden step. */
        final int event;
        final Visit at;
        final String text;

        private Incident(int event, Visit at, String text) {
            this.event = event;
            this.at = at;
            this.text = text;
        }
    }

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
    Incident error;
    Incident violation;
    private final Steps steps;
    private final TraceFile trace;
    private final int maxHiddenRun;
    private final SetOfLong visited = new SetOfLong(1 << 10);
    private boolean hasCutHiddenSteps;

    /** {@code statesBefore} is what earlier searches of this trace have used of the budget. */
    TraceSearch(Steps steps, TraceFile trace, int maxHiddenRun, long statesBefore) {
        this.steps = steps;
        this.trace = trace;
        this.maxHiddenRun = maxHiddenRun;
        states = statesBefore;
        frontier = new Frontier(trace);
        furthest = new Furthest(trace.size);
    }

    Outcome run(List<TLCState> initialStates) {
        long budget = states + trace.size + TraceSettings.MAX_STATES;
        ArrayDeque<Choices> open = new ArrayDeque<>();
        for (TLCState initial : initialStates) {
            rewindTo(0, 0);
            if (isNew(initial, 0)) {
                Visit start = new Visit(null, Visit.NO_EVENT, new Move(initial, null, null));
                furthest.offer(start, frontier);
                open.push(new Choices(start, 0, 0));
            }
            while (!open.isEmpty()) {
                Choices choices = open.peek();
                rewindTo(choices.consumed, choices.actionCount);
                if (frontier.count == trace.size) {
                    return Outcome.FITS;
                }
                Visit next = choose(choices, budget);
                if (states > budget) {
                    return Outcome.OUT_OF_STATES;
                }
                // Forgetting spent choices at once keeps the memory of a trace in one order flat.
                if (next == null || isSpent(choices)) {
                    open.pop();
                }
                if (next != null) {
                    advance(next);
                    open.push(new Choices(next, frontier.count, actions.size()));
                }
            }
        }
        return hasCutHiddenSteps ? Outcome.OUT_OF_HIDDEN_STEPS : Outcome.EXHAUSTED;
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
        if (choices.at == null) {
            return choices.waiting == null || choices.waiting.isEmpty();
        }
        return steps.hidden.isEmpty() && choices.nextMove == choices.moves.size()
                && frontier.ready.higher(choices.event) == null;
    }

    /** The next state that consumes an event, or null if there is none left. */
    private Visit choose(Choices choices, long budget) {
        while (states <= budget) {
            if (choices.at == null) {
                choices.at = choices.waiting == null ? null : choices.waiting.poll();
                choices.event = Visit.NO_EVENT;
                if (choices.at == null) {
                    return null;
                }
                furthest.offer(choices.at, frontier);
            }
            Visit at = choices.at;
            while (choices.nextMove < choices.moves.size()) {
                Visit next = admit(at, choices.event, choices.moves.get(choices.nextMove++));
                if (next != null) {
                    return next;
                }
            }
            Integer reading = choices.event == Visit.NO_EVENT ? fittingReading(at) : null;
            Integer event = frontier.ready.higher(choices.event);
            if (reading != null) {
                choices.at = null;
                Visit next = admit(at, reading, new Move(at.state(), null, null));
                if (next != null) {
                    return next;
                }
            } else if (event != null) {
                choices.event = event;
                choices.moves = trace.shapeOf(event).kind == Shape.Kind.NO_STEP ? List.of() : fitting(at, event);
                choices.nextMove = 0;
            } else {
                takeHiddenSteps(choices);
                choices.at = null;
            }
        }
        return null;
    }

    /**
     * A ready event that never changes the state, and fits this one.
     *
     * <p>This is the only reduction of orders. Any behaviour that consumes such an event later still fits if it does so
     * now, whether or not the other actions commute. So nothing else need be tried here.
     */
    private Integer fittingReading(Visit at) {
        for (Integer event : frontier.ready) {
            if (trace.shapeOf(event).kind == Shape.Kind.NO_STEP && !fitting(at, event).isEmpty()) {
                return event;
            }
        }
        return null;
    }

    private List<Move> fitting(Visit at, int event) {
        try {
            return steps.fitting(trace.event(event), at.state());
        } catch (RuntimeException | StackOverflowError failure) {
            note(event, at, failure);
            return List.of();
        }
    }

    private void takeHiddenSteps(Choices choices) {
        Visit at = choices.at;
        for (NamedAction action : steps.hidden) {
            try {
                for (Move move : steps.hiddenMoves(action, at.state(), trace)) {
                    if (at.hiddenRun == maxHiddenRun) {
                        hasCutHiddenSteps |= !visited.contains(move.to.fingerPrint() ^ frontier.hash);
                        continue;
                    }
                    Visit next = admit(at, Visit.NO_EVENT, move);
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

    /** Null if the move leads nowhere new, or violates something. */
    private Visit admit(Visit at, int event, Move move) {
        try {
            Obligations.Part violated = null;
            boolean stays = move.to == at.state() && move.earlier == null;
            if (!stays) {
                violated = steps.obligations.violatedDuring(at.state(), move);
            }
            if (violated == null && !isNew(move.to, event == Visit.NO_EVENT ? 0 : Frontier.hashOf(event))) {
                return null;
            }
            violated = violated != null || stays ? violated : steps.obligations.violatedIn(move.to, at.state());
            if (violated == null) {
                return new Visit(at, event, move);
            }
            violation = violation != null ? violation : new Incident(event, at, violated.kind + " " + violated.name);
        } catch (RuntimeException | StackOverflowError failure) {
            note(event, at, failure);
        }
        return null;
    }

    private boolean isNew(TLCState state, long eventHash) {
        boolean isNew = !visited.put(state.fingerPrint() ^ frontier.hash ^ eventHash);
        states += isNew ? 1 : 0;
        return isNew;
    }

    /** Another behaviour may still fit. If none does, an error leaves the question open. */
    private void note(int event, Visit at, Throwable failure) {
        if (Failure.isAssertion(failure)) {
            violation = violation != null ? violation : new Incident(event, at, "an assertion");
        } else if (error == null) {
            error = new Incident(event, at, Failure.describe(failure));
        }
    }
}
