package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tla2sany.drivers.FrontEndException;
import tla2sany.modanalyzer.SpecObj;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.NumeralNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.StringNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;

/**
 * Prints each definition of the modules named, in a form without the differences between versions of the PlusCal
 * translator. Two translations with the same forms mean the same.
 */
public final class Meaning {
    /** Newer translators define this, and older ones write it out in {@code Next}. */
    private static final String TERMINATING = "Terminating";
    private static final String AND = "\\land";
    private static final String OR = "\\lor";

    private Meaning() {}

    public static void main(String[] modules) throws FrontEndException {
        for (String module : modules) {
            SpecObj spec = Parse.load(module);
            if (spec == null) {
                continue;
            }
            ModuleNode root = spec.getRootModule();
            for (OpDeclNode variable : root.getVariableDecls()) {
                print(module, variable.getName().toString(), "VARIABLE");
            }
            for (OpDefNode definition : root.getOpDefs()) {
                String name = definition.getName().toString();
                if (module.equals(definition.getLocation().source()) && !name.equals(TERMINATING)) {
                    boolean isTuple = name.equals("vars");
                    print(module, name, isTuple ? variables(definition.getBody()).toString() : form(definition));
                }
            }
            new Event("parsed").with("module", module).print();
        }
    }

    private static void print(String module, String name, String form) {
        new Event("meaning").with("module", module).with("name", name).with("form", form).print();
    }

    private static String operator(SemanticNode node) {
        if (!(node instanceof OpApplNode)) {
            return "";
        }
        String name = ((OpApplNode) node).getOperator().getName().toString();
        return name.equals("$ConjList") ? AND : name.equals("$DisjList") ? OR : name;
    }

    private static SemanticNode inlined(SemanticNode node, String definition) {
        boolean isUse = operator(node).equals(definition) && ((OpApplNode) node).getOperator() instanceof OpDefNode;
        return isUse ? ((OpDefNode) ((OpApplNode) node).getOperator()).getBody() : node;
    }

    /** The operands of nested uses of one operator. */
    private static List<SemanticNode> operands(SemanticNode written, String operator) {
        SemanticNode node = inlined(written, operator.equals("$Tuple") ? "vars" : TERMINATING);
        if (!operator(node).equals(operator)) {
            return List.of(node);
        }
        List<SemanticNode> operands = new ArrayList<>();
        for (SemanticNode operand : ((OpApplNode) node).getArgs()) {
            operands.addAll(operands(operand, operator));
        }
        return operands;
    }

    /** Translators list variables in different orders. */
    private static Set<String> variables(SemanticNode tuple) {
        return operands(tuple, "$Tuple").stream().map(Meaning::form).collect(Collectors.toCollection(TreeSet::new));
    }

    /** The variables that {@code UNCHANGED <<x, y>>} or {@code x' = x} keeps, or null. Translators use both. */
    private static Set<String> unchanged(SemanticNode node) {
        SemanticNode[] args = operator(node).isEmpty() ? null : ((OpApplNode) node).getArgs();
        if (operator(node).equals("UNCHANGED")) {
            return variables(args[0]);
        }
        boolean isKept = operator(node).equals("=") && operator(args[0]).equals("'")
                && form(((OpApplNode) args[0]).getArgs()[0]).equals(form(args[1]));
        return isKept ? variables(args[1]) : null;
    }

    private static String junction(SemanticNode node, String operator) {
        List<String> forms = new ArrayList<>();
        Set<String> kept = new TreeSet<>();
        for (SemanticNode operand : operands(node, operator)) {
            Set<String> variables = operator.equals(AND) ? unchanged(operand) : null;
            if (variables == null) {
                forms.add(form(operand));
            } else {
                kept.addAll(variables);
            }
        }
        if (!kept.isEmpty()) {
            forms.add("UNCHANGED" + kept);
        }
        return forms.size() == 1 ? forms.get(0) : operator + forms;
    }

    private static String form(SemanticNode written) {
        SemanticNode node = inlined(written, TERMINATING);
        if (node == null) {
            return "OTHER";
        } else if (node instanceof OpApplNode) {
            return application((OpApplNode) node);
        } else if (node instanceof StringNode) {
            String text = ((StringNode) node).getRep().toString();
            // The position moves whenever a comment above the assertion grows.
            boolean isPosition = text.startsWith("Failure of assertion at line ");
            return isPosition ? "assertion" : text.length() + "\"" + text;
        } else if (node instanceof NumeralNode) {
            return node.getTreeNode().getHumanReadableImage().trim();
        } else if (node instanceof OpArgNode) {
            String name = ((OpArgNode) node).getName().toString();
            return name.equals("LAMBDA") ? form(((OpArgNode) node).getOp()) : name;
        }
        List<String> parts = new ArrayList<>();
        if (node instanceof OpDefNode) {
            parts.add(((OpDefNode) node).getName() + names(((OpDefNode) node).getParams()));
        } else if (node instanceof SubstInNode) {
            for (Subst subst : ((SubstInNode) node).getSubsts()) {
                parts.add(subst.getOp().getName().toString());
            }
        }
        for (SemanticNode child : node.getChildren() == null ? new SemanticNode[0] : node.getChildren()) {
            parts.add(form(child));
        }
        return node.getClass().getSimpleName() + parts;
    }

    private static String application(OpApplNode node) {
        String operator = operator(node);
        if (operator.equals(AND) || unchanged(node) != null) {
            return junction(node, AND);
        }
        if (operator.equals(OR)) {
            return junction(node, OR);
        }
        List<String> parts = new ArrayList<>(List.of(names(node.getUnbdedQuantSymbols())));
        for (int group = 0; node.getBdedQuantBounds() != null && group < node.getBdedQuantBounds().length; group++) {
            parts.add(names(node.getBdedQuantSymbolLists()[group]) + node.isBdedQuantATuple()[group]);
            parts.add(form(node.getBdedQuantBounds()[group]));
        }
        for (SemanticNode argument : node.getArgs()) {
            parts.add(form(argument));
        }
        return operator + parts;
    }

    private static String names(FormalParamNode[] parameters) {
        List<String> names = new ArrayList<>();
        for (int index = 0; parameters != null && index < parameters.length; index++) {
            names.add(parameters[index].getName().toString());
        }
        return names.toString();
    }
}
