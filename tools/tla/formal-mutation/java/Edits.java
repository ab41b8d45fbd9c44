package formal.tlc;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.Context;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.ExternalModuleTable;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.NumeralNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.impl.Tool;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.IntValue;
import util.UniqueString;

/** Makes the mutants of a guard, a comparison or an update. */
final class Edits {
    private static final Set<String> NUMERIC = Set.of("+", "*", "-", "-.", "%", "\\div", "^", "Len", "Cardinality");

    private final int toolId;
    /** Null if the model has no arithmetic. */
    private final ModuleNode naturals;

    Edits(Tool tool) throws ReflectiveOperationException {
        toolId = tool.getId();
        ExternalModuleTable modules = (ExternalModuleTable) Reflection.get(tool.getSpecProcessor(), "moduleTbl");
        naturals = modules.getModuleNode(UniqueString.uniqueStringOf("Naturals"));
        // TLC gives this its value only if the model mentions it.
        builtIn("TRUE").setToolObject(toolId, BoolValue.ValTrue);
    }

    static String operatorOf(SemanticNode node) {
        return node instanceof OpApplNode ? ((OpApplNode) node).getOperator().getName().toString() : "";
    }

    private static SymbolNode builtIn(String name) {
        return Context.getGlobalContext().getSymbol(UniqueString.uniqueStringOf(name));
    }

    Mutant drop(OpApplNode guard) {
        return new Mutant(guard, "drop", "TRUE", builtIn("TRUE"));
    }

    Mutant skip(OpApplNode update) {
        OpApplNode primed = (OpApplNode) update.getArgs()[0];
        return new Mutant(update, "skip", "$0' = $0", builtIn("="), primed, primed.getArgs()[0]);
    }

    /** Moves a boundary by one, so that the guard allows more. Under a negation, the comparison must allow less. */
    List<Mutant> ofComparison(OpApplNode node, boolean isPositive) throws ReflectiveOperationException {
        List<Mutant> mutants = new ArrayList<>();
        if (naturals == null || node.getArgs().length != 2) {
            return mutants;
        }
        ExprOrOpArgNode left = node.getArgs()[0];
        ExprOrOpArgNode right = node.getArgs()[1];
        String kind = isPositive ? "weaken" : "tighten";
        String written = operatorOf(node);
        if (written.equals(isPositive ? "=" : "/=") && (isNumber(left) || isNumber(right))) {
            for (String operator : isPositive ? List.of("<=", ">=") : List.of("<", ">")) {
                mutants.add(new Mutant(node, kind, "$0 " + operator + " $1", arithmetic(operator), left, right));
            }
        }
        String order = written.replace("\\leq", "<=").replace("\\geq", ">=");
        if (!Set.of("<", "<=", ">", ">=").contains(order) || !isStandard(node.getOperator())) {
            return mutants;
        }
        boolean isStrict = order.length() == 1;
        if (isStrict == isPositive) {
            String operator = isStrict ? order + "=" : order.substring(0, 1);
            mutants.add(new Mutant(node, kind, "$0 " + operator + " $1", arithmetic(operator), left, right));
        } else if (order.startsWith("<") == isPositive) {
            mutants.add(new Mutant(node, kind, "$0 " + order + " $1 + 1", node.getOperator(), left, plusOne(right)));
        } else {
            mutants.add(new Mutant(node, kind, "$0 + 1 " + order + " $1", node.getOperator(), plusOne(left), right));
        }
        return mutants;
    }

    private SymbolNode arithmetic(String operator) {
        return naturals.getOpDef(operator.replace("<=", "\\leq").replace(">=", "\\geq"));
    }

    private static boolean isStandard(SymbolNode operator) {
        return operator instanceof OpDefNode && Set.of("Naturals", "Integers", "Sequences", "FiniteSets")
                .contains(((OpDefNode) operator).getSource().getLocation().source());
    }

    /** TLA+ has no types, so this goes by the form. */
    private static boolean isNumber(SemanticNode node) {
        return node instanceof NumeralNode
                || NUMERIC.contains(operatorOf(node)) && isStandard(((OpApplNode) node).getOperator());
    }

    private ExprOrOpArgNode plusOne(ExprOrOpArgNode operand) throws ReflectiveOperationException {
        // TLC 1.8 has a third parameter, for errors.
        Constructor<?> numeral = NumeralNode.class.getConstructors()[0];
        Object[] arguments = Arrays.copyOf(new Object[] {"1", operand.getTreeNode()}, numeral.getParameterCount());
        NumeralNode one = (NumeralNode) numeral.newInstance(arguments);
        one.setToolObject(toolId, IntValue.gen(1));
        Reflection.set(one, "levelChecked", 1);

        ExprOrOpArgNode[] terms = {operand, one};
        OpApplNode sum = new OpApplNode(UniqueString.uniqueStringOf("$Tuple"), terms, operand.getTreeNode(), naturals);
        Reflection.set(sum, "operator", arithmetic("+"));
        Reflection.set(sum, "levelChecked", 1);
        Reflection.set(sum, "level", operand.getLevel());
        return sum;
    }
}
