package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.OpApplNode;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;

/**
 * The action by which a mapping made a step, and its arguments. They say where in the next-state relation to look
 * first.
 *
 * <p>Without that, each step is tried against every action with every argument. A wrong clue costs only time.
 */
final class Clue {
    private final Mentions action;
    private final List<Value> values = new ArrayList<>();

    private Clue(Mentions action, Formula call) {
        this.action = action;
        for (ExprOrOpArgNode argument : ((OpApplNode) call.node).getArgs()) {
            Value value = (Value) call.evaluate(argument);
            values.add(value);
            if (value instanceof TupleValue) {
                Collections.addAll(values, ((TupleValue) value).elems);
            }
        }
    }

    /** Of a formula that holds of a step. {@code actions} gives null for a name that the relation never calls. */
    static Clue in(Formula formula, Function<String, Mentions> actions) {
        if (((LevelNode) formula.node).getLevel() < ActionTree.ACTION_LEVEL) {
            return null;
        }
        Mentions action = formula.definition() == null ? null : actions.apply(formula.name());
        if (action != null) {
            return new Clue(action, formula);
        }
        for (Formula part : formula.parts()) {
            Clue clue = !formula.isChoice() || part.holds() ? in(part, actions) : null;
            if (clue != null) {
                return clue;
            }
        }
        return null;
    }

    /** Those of its parts that the clue points to. */
    List<Branch> partsOf(Branch branch) {
        if (!branch.tree.isChoice() || !action.isIn(branch.tree.node)) {
            return branch.parts();
        }
        List<Branch> parts = branch.tree.kind == ActionTree.Kind.EXISTS ? branch.of(bodiesOf(branch.formula))
                : branch.parts();
        parts.removeIf(part -> !action.isIn(part.tree.node));
        return parts;
    }

    private List<Formula> bodiesOf(Formula exists) {
        OpApplNode node = (OpApplNode) exists.node;
        List<Formula> bodies = List.of(exists.part(node.getArgs()[0], exists.context));
        for (int group = 0; group < node.getBdedQuantBounds().length; group++) {
            List<Value> witnesses = among((Value) exists.evaluate(node.getBdedQuantBounds()[group]));
            if (witnesses.isEmpty() || node.isBdedQuantATuple()[group]) {
                return exists.parts();
            }
            for (FormalParamNode name : node.getBdedQuantSymbolLists()[group]) {
                List<Formula> bound = new ArrayList<>();
                for (Formula partly : bodies) {
                    witnesses.forEach(witness ->
                            bound.add(partly.part(partly.node, partly.context.cons(name, witness))));
                }
                bodies = bound;
            }
        }
        return bodies;
    }

    private List<Value> among(Value set) {
        List<Value> members = new ArrayList<>(values);
        members.removeIf(value -> !Comparison.isMember(value, set));
        return members;
    }
}
