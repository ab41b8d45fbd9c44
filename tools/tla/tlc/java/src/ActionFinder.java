package formal.tlc;

import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;

/** Tells whether the next-state relation takes a step by way of one named action, at any depth. */
final class ActionFinder {
    final String name;
    private final ITool tool;
    /** Only the parts of the relation that can lead to the action are evaluated. */
    private final Mentions mentions;

    ActionFinder(ITool tool, String name) {
        this.tool = tool;
        this.name = name;
        mentions = Mentions.ofAction(tool, name);
    }

    boolean occursIn(TLCState from, TLCState to) {
        OpDefNode relation = tool.getNextStateSpec().getOpDef();
        return (relation != null && relation.getName().toString().equals(name))
                || occursIn(Formula.next(tool, from, to), false);
    }

    private boolean occursIn(Formula formula, boolean wasPassedIn) {
        if (!(wasPassedIn || mentions.isIn(formula.node)) || !formula.holds()) {
            return false;
        }
        boolean isPassedIn = wasPassedIn;
        if (formula.definition() != null) {
            if (formula.name().equals(name)) {
                return true;
            }
            for (SemanticNode argument : ((OpApplNode) formula.node).getArgs()) {
                isPassedIn |= mentions.isIn(argument);
            }
        }
        for (Formula part : formula.parts()) {
            if (occursIn(part, isPassedIn)) {
                return true;
            }
        }
        return false;
    }
}
