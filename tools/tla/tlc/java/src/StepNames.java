package formal.tlc;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;

/**
 * Tells whether the next-state relation allows a known step, and as which action. It evaluates each formula at most
 * once, so a name costs no more than the test alone. Keep one for all the steps of a thread.
 */
final class StepNames {
    final ActionTree tree;
    private final ITool tool;
    /** By alternative, how many formulas it took to rule it out last time. */
    private final Map<ActionTree, Long> costsOfFailure = new IdentityHashMap<>();
    private long formulasTried;
    private Function<Branch, List<Branch>> partsOf;

    StepNames(ITool tool) {
        this.tool = tool;
        tree = ActionTree.of(tool, List.of());
    }

    /**
     * The way by which the relation takes the step, or null if it does not. Of several ways, the first call finds the
     * one that is written first. Throws if there is none, and some alternative could not be evaluated on this step.
     */
    Branch find(TLCState from, TLCState to) {
        return find(from, to, Branch::parts);
    }

    /** It looks only among the parts that {@code ways} gives for each branch. */
    Branch find(TLCState from, TLCState to, Function<Branch, List<Branch>> ways) {
        partsOf = ways;
        return find(new Branch(tree, Formula.next(tool, from, to), null));
    }

    private Branch find(Branch branch) {
        formulasTried++;
        if (branch.tree.isSettled()) {
            return branch.formula.isTrue() ? branch : null;
        }
        List<Branch> parts = partsOf.apply(branch);
        switch (branch.tree.kind) {
            case DISJUNCTION:
                // One alternative with a large \E must not slow the steps of all that are written after it.
                parts.sort(Comparator.comparing(part -> costsOfFailure.getOrDefault(part.tree, 0L)));
                return findAmong(parts, true);
            case EXISTS:
                return findAmong(parts, false);
            case CONJUNCTION:
                Branch named = branch;
                for (Branch conjunct : parts) {
                    Branch found = find(conjunct);
                    if (found == null) {
                        return null;
                    }
                    named = conjunct.tree == branch.tree.leadingConjunct() ? found : named;
                }
                return named;
            case SUBSCRIPTED:
                if (!branch.formula.isTrue()) {
                    return null;
                }
                return parts.get(0).formula.holds() ? find(parts.get(0)) : branch;
            default:
                return !parts.isEmpty() ? find(parts.get(0)) : branch.formula.isTrue() ? branch : null;
        }
    }

    private Branch findAmong(List<Branch> alternatives, boolean keepsCosts) {
        RuntimeException failure = null;
        for (Branch alternative : alternatives) {
            long before = formulasTried;
            try {
                Branch found = find(alternative);
                if (found != null) {
                    return found;
                }
            } catch (RuntimeException incomparable) {
                // Testing another action against this step may compare values of different types.
                failure = incomparable;
            }
            if (keepsCosts) {
                costsOfFailure.put(alternative.tree, formulasTried - before);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return null;
    }
}
