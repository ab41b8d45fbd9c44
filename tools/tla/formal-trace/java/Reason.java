package formal.tlc;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tlc2.tool.TLCState;

/** Why an event does not fit a state. The formal-trace crate's findings.rs reads its fields. */
final class Reason {
    private static final int MAX_LISTED = 6;
    /** The stages that an event passes, in order. The reason from the latest stage is the most telling. */
    private static final long STATE_BEFORE = 0;
    private static final long ENABLED = 1L << 40;
    private static final long STATE_AFTER = 2L << 40;
    private static final long OBLIGATIONS = 3L << 40;

    final long rank;
    final Map<String, Object> fields = new TreeMap<>();

    private Reason(String kind, long rank) {
        this.rank = rank;
        fields.put("kind", kind);
    }

    private Reason with(String key, Object value) {
        fields.put(key, value);
        return this;
    }

    static Reason differs(List<Map<String, String>> differences, boolean isBefore) {
        return new Reason("differs", (isBefore ? STATE_BEFORE : STATE_AFTER) - differences.size())
                .with("is_before", isBefore)
                .with("differences", differences.subList(0, Math.min(differences.size(), MAX_LISTED)))
                .with("count", differences.size());
    }

    static Reason violates(Steps steps, Obligations.Part violated, TLCState from, TLCState to) {
        Map<String, Object> conjunct = null;
        if (violated.kind.equals("invariant")) {
            Formula formula = Formula.of(steps.machine.tool, to, to, violated.formula.pred, violated.formula.con);
            conjunct = new Culprit(formula).narrowed().get(0).describe();
        }
        return new Reason("violates", OBLIGATIONS).with("property_kind", violated.kind).with("name", violated.name)
                .with("conjunct", conjunct).with("state", from == to ? null : to.toString());
    }

    static Reason of(Steps steps, Occurrence event, TLCState from) {
        try {
            return find(steps, event, from);
        } catch (RuntimeException | StackOverflowError failure) {
            return failed(failure, culprit(steps, event, from));
        }
    }

    static Reason failed(Throwable failure, Blame blame) {
        return new Reason(Failure.isAssertion(failure) ? "asserts" : "fails", OBLIGATIONS)
                .with("cause", Failure.describe(failure))
                .with("conjunct", blame != null && blame.hasFailedToEvaluate() ? blame.describe() : null);
    }

    private static Reason find(Steps steps, Occurrence event, TLCState from) {
        if (!steps.observables.agree(event, true, from)) {
            return differs(steps.observables.differences(event, true, from), true);
        }
        if (steps.mapping != null) {
            steps.mapping.forbidden = null;
        }
        Reason best = null;
        for (Move move : steps.enabled(event, from)) {
            Reason reason = against(steps, event, from, move);
            best = best == null || reason.rank > best.rank ? reason : best;
        }
        return best != null ? best : disabled(steps, event, from);
    }

    private static Reason against(Steps steps, Occurrence event, TLCState from, Move move) {
        if (!steps.observables.agree(event, false, move.to)) {
            Reason reason = differs(steps.observables.differences(event, false, move.to), false);
            return reason.with("state", move.to.toString());
        }
        List<Move> inOrder = new ArrayList<>();
        for (Move step = move; step != null; step = step.earlier) {
            inOrder.add(0, step);
        }
        TLCState before = from;
        for (Move step : inOrder) {
            Obligations.Part violated = steps.obligations.violatedIn(step.to, before);
            violated = violated != null ? violated : steps.obligations.violatedBetween(before, step.to);
            if (violated != null) {
                return violates(steps, violated, before, step.to);
            }
            before = step.to;
        }
        // Only a search that was cut short leaves such a move untried.
        return new Reason("untried", Long.MIN_VALUE);
    }

    private static Reason disabled(Steps steps, Occurrence event, TLCState from) {
        TLCState forbidden = steps.mapping == null ? null : steps.mapping.forbidden;
        Blame blame = culprit(steps, event, from);
        if (event.shape.kind == Shape.Kind.ACTION) {
            NamedAction action = steps.action(event.shape.action);
            if (!action.isInRelation) {
                List<Formula> call = action.routes(from, event.arguments, null).get(0).conjuncts;
                forbidden = steps.machine.successors(from, call).stream().findFirst().orElse(null);
            } else if (blame.progress < 0 && event.arguments != null) {
                return new Reason("not_offered", ENABLED - 1).with("offers", offers(action, from));
            }
        }
        if (forbidden != null) {
            return new Reason("not_a_step", STATE_AFTER).with("state", forbidden.toString());
        }
        return disabled(blame);
    }

    static Reason disabled(Blame blame) {
        return new Reason("disabled", ENABLED + Math.max(blame.progress, 0)).with("conjunct", blame.describe());
    }

    boolean isViolation() {
        return rank == OBLIGATIONS;
    }

    private static Blame culprit(Steps steps, Occurrence event, TLCState from) {
        Blame blame = new Blame(steps.machine, steps.mapping);
        if (event.shape.kind == Shape.Kind.ACTION) {
            List<Formula> falseGuards = new ArrayList<>();
            NamedAction action = steps.action(event.shape.action);
            for (NamedAction.Route route : action.routes(from, event.arguments, falseGuards)) {
                blame.examine(route.conjuncts, from, TLCState.Empty);
            }
            if (blame.progress < 0 && !falseGuards.isEmpty()) {
                blame.examine(falseGuards.subList(0, 1), from, TLCState.Empty);
            }
        } else if (event.shape.kind == Shape.Kind.MAPPED) {
            List<Formula> mapped = List.of(steps.mapping.of(event, from));
            blame.examine(mapped, from, TLCState.Empty);
            if (blame.hasFailedToEvaluate() && !steps.mapping.composition.isIn(mapped.get(0).node)) {
                return amongCandidates(steps, mapped, from, blame);
            }
        }
        return blame;
    }

    /** For a mapping that only describes its step. */
    private static Blame amongCandidates(Steps steps, List<Formula> mapped, TLCState from, Blame otherwise) {
        Blame blame = new Blame(steps.machine, null);
        try {
            steps.mapping.candidates(from).forEach(to -> blame.examine(mapped, from, to));
        } catch (RuntimeException | StackOverflowError inTheModel) {
            return otherwise;
        }
        return blame;
    }

    private static Set<String> offers(NamedAction action, TLCState from) {
        Set<String> offers = new LinkedHashSet<>();
        for (NamedAction.Route route : action.routes(from, null, null)) {
            if (route.isCall && offers.add(route.end.call()) && offers.size() == MAX_LISTED) {
                offers.add("...");
                break;
            }
        }
        return offers;
    }
}
