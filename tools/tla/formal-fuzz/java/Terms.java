package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.AtNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.NumeralNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.StringNode;
import tla2sany.semantic.SymbolNode;

/** One definition as a tree for the reference evaluator. The crate fuzz-terms reads it in definitions.rs. */
final class Terms {
    /** The modules whose operators the evaluator knows by name, or does not know at all. */
    private static final Set<String> PRIMITIVE = Set.of("Naturals", "Integers", "Reals", "Sequences", "FiniteSets");
    private static final Set<String> OWN_CODE = Set.of("Apalache!ApaFoldSet", "Apalache!ApaFoldSeqLeft", "TLC!ToString",
            "TLC!Any");

    /** What may be a reason to refuse it: {@code recursion}, or {@code constant} or {@code variable} and a name. */
    final Set<String> facts = new TreeSet<>();

    private final Function<OpDefNode, String> require;
    private final Set<SymbolNode> local = Collections.newSetFromMap(new IdentityHashMap<>());

    /** {@code require} learns of each definition that this one uses, and gives its name. */
    Terms(Function<OpDefNode, String> require) {
        this.require = require;
    }

    static String nameOf(OpDefNode source) {
        return source.getLocation().source() + "!" + source.getName();
    }

    private static Object node(String operator, List<String> names, List<Object> operands) {
        return Map.of("operator", operator, "names", names, "operands", operands);
    }

    private static Object named(String operator, String name, Object... operands) {
        return node(operator, List.of(name), List.of(operands));
    }

    Object lambda(OpDefNode definition) {
        if (definition.getInRecursive()) {
            facts.add("recursion");
        }
        List<String> names = new ArrayList<>();
        for (FormalParamNode parameter : definition.getParams()) {
            names.add(parameter.getName().toString());
        }
        return node("$Lambda", names, List.of(term(definition.getBody())));
    }

    private Object term(SemanticNode node) {
        if (node instanceof NumeralNode) {
            NumeralNode numeral = (NumeralNode) node;
            return named("$Numeral", numeral.useVal() ? "" + numeral.val() : "" + numeral.bigVal());
        } else if (node instanceof StringNode) {
            return named("$String", ((StringNode) node).getRep().toString());
        } else if (node instanceof AtNode) {
            return named("$Name", "@");
        } else if (node instanceof LabelNode) {
            return term(((LabelNode) node).getBody());
        } else if (node instanceof LetInNode) {
            return let((LetInNode) node);
        } else if (node instanceof OpArgNode) {
            return argument(((OpArgNode) node).getOp());
        }
        return node instanceof OpApplNode ? application((OpApplNode) node) : named("$Other", "");
    }

    private Object let(LetInNode node) {
        OpDefNode[] definitions = node.getLets().clone();
        Arrays.sort(definitions, (one, other) -> one.getLocation().compareTo(other.getLocation()));
        local.addAll(List.of(definitions));
        Object rest = term(node.getBody());
        for (int index = definitions.length - 1; index >= 0; index--) {
            OpDefNode each = definitions[index];
            Object meaning = each.getArity() == 0 ? term(each.getBody()) : lambda(each);
            rest = named("$Let", each.getName().toString(), meaning, rest);
        }
        return rest;
    }

    private Object argument(SymbolNode operator) {
        if (operator.getName().toString().equals("LAMBDA")) {
            return lambda((OpDefNode) operator);
        }
        List<String> names = new ArrayList<>();
        List<Object> operands = new ArrayList<>();
        for (int index = 0; index < operator.getArity(); index++) {
            names.add("$" + index);
            operands.add(named("$Name", "$" + index));
        }
        return node("$Lambda", names, List.of(use(operator, operands)));
    }

    private Object use(SymbolNode symbol, List<Object> operands) {
        String name = symbol.getName().toString();
        if (symbol instanceof OpDeclNode) {
            facts.add((symbol.getKind() == ASTConstants.VariableDeclKind ? "variable " : "constant ") + name);
        }
        if (!(symbol instanceof OpDefNode) || local.contains(symbol)) {
            return node("$Name", List.of(name), operands);
        }
        OpDefNode source = ((OpDefNode) symbol).getSource();
        if (source.getBody() == null || PRIMITIVE.contains(source.getLocation().source())
                || OWN_CODE.contains(nameOf(source))) {
            return node(source.getName().toString(), List.of(), operands);
        }
        return node("$Call", List.of(require.apply(source)), operands);
    }

    private Object application(OpApplNode node) {
        String operator = node.getOperator().getName().toString();
        if (node.getBdedQuantBounds() != null && node.getBdedQuantBounds().length > 0) {
            return binder(operator, node);
        }
        boolean hasFields = operator.equals("$RcdConstructor") || operator.equals("$SetOfRcds");
        boolean hasPairs = hasFields || operator.equals("$Case") || operator.equals("$Except");
        List<String> fields = new ArrayList<>();
        List<Object> operands = new ArrayList<>();
        for (SemanticNode operand : node.getArgs()) {
            if (!hasPairs || (operator.equals("$Except") && operands.isEmpty())) {
                operands.add(term(operand));
                continue;
            }
            SemanticNode[] pair = ((OpApplNode) operand).getArgs();
            if (hasFields) {
                fields.add(((StringNode) pair[0]).getRep().toString());
            } else if (pair[0] != null) {
                operands.add(term(pair[0]));
            }
            operands.add(term(pair[1]));
        }
        if (hasPairs || operator.equals("$Seq")) {
            return node(operator, operator.equals("$Except") ? List.of("@") : fields, operands);
        }
        return use(node.getOperator(), operands);
    }

    private Object binder(String operator, OpApplNode node) {
        List<String> names = new ArrayList<>();
        List<Object> operands = new ArrayList<>();
        Object body = term(node.getArgs()[0]);
        for (int group = 0; group < node.getBdedQuantBounds().length; group++) {
            FormalParamNode[] symbols = node.getBdedQuantSymbolLists()[group];
            boolean isTuple = node.isBdedQuantATuple()[group];
            String tuple = "$" + symbols[0].getName();
            for (int index = 0; index < symbols.length; index++) {
                String name = symbols[index].getName().toString();
                if (isTuple) {
                    List<Object> component = List.of(named("$Name", tuple), named("$Numeral", "" + (index + 1)));
                    body = named("$Let", name, node("$FcnApply", List.of(), component), body);
                }
                if (!isTuple || index == 0) {
                    names.add(isTuple ? tuple : name);
                    operands.add(term(node.getBdedQuantBounds()[group]));
                }
            }
        }
        operands.add(body);
        Object whole = node(operator, names, operands);
        if (!operator.equals("$RecursiveFcnSpec")) {
            return whole;
        }
        facts.add("recursion");
        String self = node.getUnbdedQuantSymbols()[0].getName().toString();
        return named("$Let", self, whole, named("$Name", self));
    }
}
