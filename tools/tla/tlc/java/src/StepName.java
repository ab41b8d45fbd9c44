package formal.tlc;

import java.util.Arrays;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;

/** The action that a person would say a step took, with its arguments. */
final class StepName {
    private static final int MAX_CALL_LENGTH = 200;

    final String call;
    /** In SANY's words. */
    final String location;

    private StepName(Formula formula) {
        String whole = formula.call();
        call = whole.length() <= MAX_CALL_LENGTH ? whole : formula.name() + "(...)";
        location = formula.definition().getSource().getLocation().toString();
    }

    /** Null when the walk cannot improve on TLC's own name. */
    static StepName of(ITool tool, TLCState from, TLCState to) {
        try {
            OpDefNode relation = tool.getNextStateSpec().getOpDef();
            Formula found = innermost(Formula.next(tool, from, to), null, relation == null ? 0 : 1, false);
            return found == null ? null : new StepName(found);
        } catch (RuntimeException | StackOverflowError unfinishedState) {
            return null;
        }
    }

    /**
     * Finds the definition that the last choice leads to, as replay does: with {@code A(x) == B(x, 0)}, that is A. A
     * conjunction is an action's body, and ends the walk.
     */
    private static Formula innermost(Formula formula, Formula outer, int definitionsEntered, boolean keepsName) {
        boolean isNamed = formula.definition() != null;
        Formula named = isNamed && !keepsName ? formula : outer;
        int entered = definitionsEntered + (isNamed ? 1 : 0);
        boolean partsKeepName = !formula.isChoice() && (keepsName || isNamed && entered > 1 && !isWrapper(formula));
        // The relation itself may be a choice under a common guard.
        if (formula.isConjunction() && entered > 1) {
            return named;
        }
        for (Formula part : formula.parts()) {
            if ((!formula.isConjunction() || part.isChoice()) && part.holds()) {
                Formula found = innermost(part, named, entered, partsKeepName);
                if (found != named || !formula.isConjunction()) {
                    return found;
                }
            }
        }
        return named;
    }

    /** It is given an action, as in {@code Atomically(Send(m))}. */
    private static boolean isWrapper(Formula call) {
        return Arrays.stream(((OpApplNode) call.node).getArgs()).anyMatch(argument -> argument.getLevel() > 1);
    }
}
