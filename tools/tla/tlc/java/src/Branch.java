package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import tlc2.tool.TLCState;

/** A node of the {@link ActionTree} with its bindings, and the way that led to it. */
final class Branch {
    final ActionTree tree;
    final Formula formula;
    /** Null for the whole relation. */
    final Branch before;

    Branch(ActionTree tree, Formula formula, Branch before) {
        this.tree = tree;
        this.formula = formula;
        this.before = before;
    }

    Branch between(TLCState from, TLCState to) {
        return new Branch(tree, formula.between(from, to), before);
    }

    List<Branch> parts() {
        return of(formula.parts());
    }

    /** For some of the formula's parts. */
    List<Branch> of(List<Formula> parts) {
        List<Branch> branches = new ArrayList<>(parts.size());
        for (Formula part : parts) {
            branches.add(new Branch(tree.below(part.node), part, this));
        }
        return branches;
    }

    /** The call that names a step which goes this way, or else the whole relation. */
    Branch namingCall() {
        return tree.givesName || before == null ? this : before.namingCall();
    }

    String name() {
        return namingCall().tree.name;
    }
}
