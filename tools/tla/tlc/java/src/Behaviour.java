package formal.tlc;

import java.util.Arrays;
import java.util.List;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.tool.liveness.LiveExprNode;
import tlc2.tool.liveness.Liveness;
import tlc2.util.Context;

/**
 * Evaluates temporal formulas on one counterexample. TLC 1.7 does not say which property a lasso violates, and every
 * TLC names a safety property by the part of it that failed. This finds the cfg's own name, with no further search. It
 * also confirms the counterexample, without the tableau that TLC found it with.
 */
final class Behaviour {
    /** In the place of a loop's start: only a prefix is known. */
    static final int FINITE = -1;

    // In this order, "and" is the minimum, "or" is the maximum, and "not" is negation.
    private static final int FALSE = -1;
    private static final int UNKNOWN = 0;
    private static final int TRUE = 1;

    private final ITool tool;
    private final List<TLCState> states;
    private final int loopStart;

    Behaviour(ITool tool, List<TLCState> states, int loopStart) {
        this.tool = tool;
        this.states = states;
        this.loopStart = loopStart;
    }

    /** False too when that cannot be told. */
    boolean violates(String property) {
        return truth(new Action(Search.definition(tool, property), Context.Empty)) == FALSE;
    }

    /** Whether the specification's fairness, or another temporal formula in it, rules this behaviour out. */
    boolean isExcluded() {
        return Arrays.stream(tool.getTemporals()).anyMatch(formula -> truth(formula) == FALSE);
    }

    boolean satisfiesTemporalProperties() {
        return Arrays.stream(tool.getImpliedTemporals()).allMatch(formula -> truth(formula) == TRUE);
    }

    private int truth(Action formula) {
        try {
            Object parsed = Reflection.call(Liveness.class, null, "astToLive", tool, formula.pred, formula.con);
            return truthAtEachState((LiveExprNode) parsed)[0];
        } catch (ReflectiveOperationException | RuntimeException cannotTell) {
            return UNKNOWN;
        }
    }

    private int[] truthAtEachState(LiveExprNode formula) throws ReflectiveOperationException {
        if (loopStart == FINITE && (formula.getAEBody() != null || formula.getEABody() != null)) {
            // No prefix settles fairness, so its actions need not be evaluated.
            return new int[states.size()];
        }
        switch (formula.getClass().getSimpleName()) {
            case "LNNeg":
                return negated(operand(formula));
            case "LNAll":
                return always(operand(formula));
            case "LNEven":
                return negated(always(negated(operand(formula))));
            case "LNConj":
                return junction(formula, TRUE);
            case "LNDisj":
                return junction(formula, FALSE);
            default:
                return atom(formula);
        }
    }

    private int[] operand(LiveExprNode formula, Object... index) throws ReflectiveOperationException {
        return truthAtEachState((LiveExprNode) Reflection.call(formula.getClass(), formula, "getBody", index));
    }

    private static int[] negated(int[] truth) {
        return Arrays.stream(truth).map(value -> -value).toArray();
    }

    private int[] always(int[] truth) {
        int later = loopStart == FINITE ? UNKNOWN : Arrays.stream(truth, loopStart, truth.length).min().getAsInt();
        for (int index = truth.length - 1; index >= 0; index--) {
            later = Math.min(later, truth[index]);
            truth[index] = later;
        }
        return truth;
    }

    private int[] junction(LiveExprNode formula, int whenEmpty) throws ReflectiveOperationException {
        int[] truth = new int[states.size()];
        Arrays.fill(truth, whenEmpty);
        int count = (Integer) Reflection.call(formula.getClass(), formula, "getCount");
        for (int part = 0; part < count; part++) {
            int[] other = operand(formula, part);
            Arrays.setAll(
                    truth, at -> whenEmpty == TRUE ? Math.min(truth[at], other[at]) : Math.max(truth[at], other[at]));
        }
        return truth;
    }

    private int[] atom(LiveExprNode formula) {
        int[] truth = new int[states.size()];
        for (int index = 0; index < truth.length; index++) {
            int next = index + 1 < truth.length ? index + 1 : loopStart;
            try {
                if (next != FINITE || !formula.containAction()) {
                    TLCState successor = next == FINITE ? null : states.get(next);
                    truth[index] = formula.eval(tool, states.get(index), successor) ? TRUE : FALSE;
                }
            } catch (RuntimeException undefinedHere) {
                truth[index] = UNKNOWN;
            }
        }
        return truth;
    }
}
