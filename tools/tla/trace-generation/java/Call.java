package formal.tlc;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.OpApplNode;
import tlc2.tool.TLCState;
import tlc2.value.IValue;

/** An action with its arguments: all that a driver is told of a step. */
final class Call {
    static final Call INIT = new Call("init", Map.of());

    final String name;
    /** The members that a state gains, in the form that {@code quint run --mbt} gives them. */
    final String text;
    final byte[] bytes;

    /** The arguments are ITF, by name. */
    private Call(String name, Map<String, String> arguments) {
        StringBuilder out = Itf.string(new StringBuilder("\"mbt::actionTaken\":"), name);
        out.append(",\"mbt::nondetPicks\":{");
        String separator = "";
        for (Map.Entry<String, String> argument : arguments.entrySet()) {
            Itf.string(out.append(separator), argument.getKey());
            out.append(":{\"tag\":\"Some\",\"value\":").append(argument.getValue()).append('}');
            separator = ",";
        }
        this.name = name;
        this.text = out.append('}').toString();
        this.bytes = text.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Call && ((Call) other).text.equals(text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** The arguments are those of the call that names the step, and the variables of each {@code \E} after it. */
    static Call of(Branch way, TLCState from, TLCState to) {
        Map<String, String> arguments = new LinkedHashMap<>();
        addArguments(way, from, to, arguments);
        return new Call(way.name(), arguments);
    }

    private static void addArguments(Branch way, TLCState from, TLCState to, Map<String, String> arguments) {
        ActionTree tree = way.tree;
        if (tree.givesName) {
            for (int index = 0; index < tree.operands().length; index++) {
                ExprOrOpArgNode argument = tree.operands()[index];
                // An operator or an action has no value to pass on.
                if (argument instanceof ExprNode && argument.getLevel() < ActionTree.ACTION_LEVEL) {
                    add(tree.definition.getParams()[index], () -> way.formula.between(from, to).evaluate(argument),
                            arguments);
                }
            }
        } else if (way.before != null) {
            addArguments(way.before, from, to, arguments);
            if (tree.parent.kind == ActionTree.Kind.EXISTS) {
                for (FormalParamNode[] variables : ((OpApplNode) tree.parent.node).getBdedQuantSymbolLists()) {
                    for (FormalParamNode variable : variables) {
                        add(variable, () -> (IValue) way.formula.context.lookup(variable), arguments);
                    }
                }
            }
        }
    }

    /** A name that is taken gets a number, as in {@code k_2}. */
    private static void add(FormalParamNode parameter, Supplier<IValue> value, Map<String, String> arguments) {
        String name = parameter.getName().toString();
        String free = name;
        for (int number = 2; arguments.containsKey(free); number++) {
            free = name + "_" + number;
        }
        try {
            arguments.put(free, Itf.CANONICAL.of(value.get()));
        } catch (RuntimeException unusedInThisStep) {
            // It may have a value only under a guard that this step did not need.
        }
    }
}
