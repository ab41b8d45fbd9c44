package formal.tlc;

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
            Formula found = innermost(Formula.next(tool, from, to), null, relation == null ? 0 : 1);
            return found == null ? null : new StepName(found);
        } catch (RuntimeException | StackOverflowError unfinishedState) {
            return null;
        }
    }

    /** Follows choices to the last definition on the way. A conjunction is an action's body, and ends the walk. */
    private static Formula innermost(Formula formula, Formula outer, int definitionsEntered) {
        boolean isNamed = formula.definition() != null;
        Formula named = isNamed ? formula : outer;
        int entered = definitionsEntered + (isNamed ? 1 : 0);
        // The relation itself may be a choice under a common guard.
        if (formula.isConjunction() && entered > 1) {
            return named;
        }
        for (Formula part : formula.parts()) {
            if ((!formula.isConjunction() || part.isChoice()) && part.holds()) {
                Formula found = innermost(part, named, entered);
                if (found != named || !formula.isConjunction()) {
                    return found;
                }
            }
        }
        return named;
    }
}
