package formal.tlc;

import formal.tlc.ActionTree.Kind;
import java.util.ArrayList;
import java.util.List;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.OpApplNode;
import tlc2.tool.Action;
import tlc2.tool.TLCState;

/** A branch whose steps TLC can be asked for. It keeps all that is the same in every state. */
final class Alternative {
    final Branch branch;
    /** Whether no binding depends on the state. */
    final boolean isFixed;
    private List<Alternative> keptParts;
    private Action action;
    private Call keptCall;

    Alternative(Branch branch, boolean isFixed) {
        this.branch = branch;
        this.isFixed = isFixed;
    }

    Action action() {
        if (action == null) {
            action = new Action(branch.formula.node, branch.formula.context);
        }
        return action;
    }

    /** Those whose steps together are this one's, or null if it is no choice and stands for nothing else. */
    List<Alternative> parts(TLCState from) {
        Kind kind = branch.tree.kind;
        if (keptParts != null || !(branch.tree.isChoice() || kind == Kind.CALL || kind == Kind.PASSAGE)) {
            return keptParts;
        }
        boolean areFixed = isFixed && (kind != Kind.CALL || areConstant(branch.tree.operands()))
                && (kind != Kind.EXISTS || areConstant(((OpApplNode) branch.tree.node).getBdedQuantBounds()));
        List<Alternative> parts = new ArrayList<>();
        for (Branch part : branch.of(branch.formula.between(from, TLCState.Empty).parts(areFixed))) {
            parts.add(new Alternative(part, areFixed));
        }
        if (kind != Kind.EXISTS && parts.isEmpty()) {
            return null;
        }
        keptParts = kind != Kind.EXISTS || areFixed ? parts : null;
        return parts;
    }

    private static boolean areConstant(ExprOrOpArgNode[] expressions) {
        for (ExprOrOpArgNode expression : expressions) {
            if (expression.getLevel() > 0) {
                return false;
            }
        }
        return true;
    }

    /** For a step that made no choice further down. */
    Call call(TLCState from, TLCState to) {
        Call call = keptCall != null ? keptCall : Call.of(branch, from, to);
        keptCall = isFixed ? call : null;
        return call;
    }
}
