package formal.tlc;

import formal.tlc.ActionTree.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the choices that a known step made inside a conjunction or a condition, as in {@code Ready /\ (A \/ B)} or
 * {@code Ready /\ \E v \in Values : x' = v}. TLC cannot be asked for the steps of one of those alone.
 */
final class InnerChoices {
    /** By node of the tree, or by definition for the calls that are all alike. */
    private final Map<Object, Boolean> bindsVariables = new IdentityHashMap<>();

    boolean mayOccurIn(ActionTree tree) {
        return tree.isSettled() ? binds(tree) : tree.isAction();
    }

    private boolean binds(ActionTree tree) {
        Boolean answer = bindsVariables.get(tree);
        if (answer == null) {
            boolean isPlainCall = tree.kind == Kind.CALL
                    && Arrays.stream(tree.operands()).allMatch(each -> each.getLevel() < ActionTree.ACTION_LEVEL);
            answer = isPlainCall ? bindsVariables.get(tree.definition) : null;
            if (answer == null) {
                answer = tree.isAction() && (tree.kind == Kind.EXISTS || tree.isRecursion()
                        || tree.parts().stream().anyMatch(this::binds));
            }
            bindsVariables.put(tree, answer);
            if (isPlainCall && tree.isAction()) {
                bindsVariables.put(tree.definition, answer);
            }
        }
        return answer;
    }

    /** Each way in which {@code branch}, which holds, takes its step. There is at least one. */
    List<Branch> ways(Branch branch) {
        if (!mayOccurIn(branch.tree)) {
            return List.of(branch);
        }
        if (branch.tree.kind == Kind.CONJUNCTION) {
            return waysOfConjunction(branch);
        }
        List<Branch> ways = new ArrayList<>();
        boolean mayFail = branch.tree.isChoice() || branch.tree.kind == Kind.SUBSCRIPTED;
        for (Branch part : branch.parts()) {
            if (!mayFail || part.formula.holds()) {
                ways.addAll(ways(part));
            }
        }
        return ways.isEmpty() ? List.of(branch) : ways;
    }

    /** One conjunct may give the name. The others only add arguments. */
    private List<Branch> waysOfConjunction(Branch branch) {
        List<Branch> conjuncts = branch.parts();
        int leading = branch.tree.parts().indexOf(branch.tree.leadingConjunct());
        List<Branch> ways = leading < 0 ? List.of(branch) : ways(conjuncts.remove(leading));
        for (Branch conjunct : conjuncts) {
            if (mayOccurIn(conjunct.tree)) {
                List<Branch> extended = new ArrayList<>();
                for (Branch way : ways) {
                    extended.addAll(ways(new Branch(conjunct.tree, conjunct.formula, way)));
                }
                ways = extended;
            }
        }
        return ways;
    }
}
