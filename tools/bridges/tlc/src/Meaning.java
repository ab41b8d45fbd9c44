package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
                    print(module, name, name.equals("vars") ? variables(definition.getBody()) : form(definition));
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
        return name.equals("$ConjList") ? "\\land" : name.equals("$DisjList") ? "\\lor" : name;
    }

    private static SemanticNode inlined(SemanticNode node) {
        boolean isTerminating = operator(node).equals(TERMINATING) && ((OpApplNode) node).getOperator() instanceof OpDefNode;
        return isTerminating ? ((OpDefNode) ((OpApplNode) node).getOperator()).getBody() : node;
    }

    /** The operands of nested uses of one operator. */
    private static List<String> flattened(SemanticNode written, String operator) {
        SemanticNode node = inlined(written);
        List<String> operands = new ArrayList<>();
        if (!operator(node).equals(operator)) {
            operands.add(form(node));
            return operands;
        }
        for (SemanticNode operand : ((OpApplNode) node).getArgs()) {
            operands.addAll(flattened(operand, operator));
        }
        return operands;
    }

    /** Translators list variables in different orders. */
    private static String variables(SemanticNode tuple) {
        List<String> names = flattened(tuple, "$Tuple");
        Collections.sort(names);
        return names.toString();
    }

    private static String form(SemanticNode written) {
        SemanticNode node = inlined(written);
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
            OpArgNode argument = (OpArgNode) node;
            return argument.getName().toString().equals("LAMBDA") ? form(argument.getOp()) : argument.getName().toString();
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
        if (operator.equals("UNCHANGED")) {
            return operator + variables(node.getArgs()[0]);
        }
        if (operator.equals("\\land") || operator.equals("\\lor")) {
            List<String> operands = flattened(node, operator);
            return operands.size() == 1 ? operands.get(0) : operator + operands;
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
