package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.NumeralNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.StringNode;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.Value;
import util.UniqueString;

/** The parts of the state that a formula may read, such as {@code log[i][n].term}, found without evaluating it. */
final class Reads {
    /** Definitions that use each other many times over would take long to expand. */
    private static final int MAX_NODES = 50_000;

    enum Extent { WHOLE, DOMAIN, PREFIX }

    static final class Read {
        final UniqueString variable;
        /** Each is a value, a bound name, or null for any key. With {@code PREFIX}, the last is the prefix's length. */
        final List<Object> keys;
        final Extent extent;

        private Read(UniqueString variable, List<Object> keys, Extent extent) {
            this.variable = variable;
            this.keys = keys;
            this.extent = extent;
        }

        /** The first key, unless it may read several entries of the variable. */
        Object entry() {
            return keys.size() > (extent == Extent.PREFIX ? 1 : 0) ? keys.get(0) : null;
        }

        private Read below(Object key, Extent inner) {
            List<Object> longer = new ArrayList<>(keys);
            longer.add(key);
            return new Read(variable, longer, inner);
        }
    }

    final List<Read> all = new ArrayList<>();
    /** What an action may change. */
    final List<Read> written = new ArrayList<>();
    /** Whether it may use more than those. */
    boolean isOpaque;
    private final Machine machine;
    private final Set<FormalParamNode> boundWithin = new HashSet<>();
    private int nodes;

    Reads(Machine machine, SemanticNode formula, StaticScope scope) {
        this(machine, formula, scope, null);
    }

    /** With {@code isLeftOut}, it is of the formula's other operands only. */
    Reads(Machine machine, SemanticNode formula, StaticScope scope, Predicate<SemanticNode> isLeftOut) {
        this.machine = machine;
        for (SemanticNode part : isLeftOut == null ? new SemanticNode[] {formula} : ((OpApplNode) formula).getArgs()) {
            addWhole(isLeftOut != null && isLeftOut.test(part) ? null : part, scope);
        }
        for (List<Read> uses : List.of(all, written)) {
            uses.forEach(use -> use.keys.replaceAll(
                    key -> key instanceof Value || !boundWithin.contains(key) ? key : null));
            Set<Object> seen = new HashSet<>();
            // TLC's values cannot be compared across types.
            uses.removeIf(use -> !seen.add(List.of(use.variable, use.extent,
                    use.keys.stream().map(key -> key instanceof Value ? key.toString() : key)
                    .collect(Collectors.toList()))));
        }
    }

    private void addWhole(SemanticNode node, StaticScope scope) {
        Read read = placeOf(node, scope);
        if (read != null) {
            all.add(read);
        }
    }

    /** The part of the state that the node stands for, or null. All else that it reads is added. */
    private Read placeOf(SemanticNode node, StaticScope scope) {
        isOpaque |= ++nodes > MAX_NODES;
        if (node == null || isOpaque) {
            return null;
        }
        StaticScope.Argument argument = scope.argumentAt(node);
        OpDefNode definition = scope.definitionAt(node);
        if (argument != null) {
            return placeOf(argument.node, argument.scope);
        } else if (definition != null) {
            isOpaque |= definition.getInRecursive();
            return placeOf(definition.getBody(), scope.entering((OpApplNode) node));
        } else if (node instanceof LetInNode) {
            return placeOf(((LetInNode) node).getBody(), scope);
        } else if (node instanceof SubstInNode) {
            return placeOf(((SubstInNode) node).getBody(), scope.substituting((SubstInNode) node));
        } else if (node instanceof OpArgNode) {
            Object passed = machine.tool.lookup(((OpArgNode) node).getOp());
            isOpaque |= !(passed instanceof OpDefNode) || ((OpDefNode) passed).getInRecursive();
            addWhole(isOpaque ? null : ((OpDefNode) passed).getBody(), scope);
            return null;
        }
        return node instanceof OpApplNode ? placeOfApplication((OpApplNode) node, scope) : addChildren(node, scope);
    }

    private Read placeOfApplication(OpApplNode node, StaticScope scope) {
        SymbolNode operator = node.getOperator();
        if (operator.getKind() == ASTConstants.VariableDeclKind) {
            return whole(operator.getName());
        }
        // Java may stand in the place of a definition that reads the state.
        isOpaque |= operator instanceof OpDefNode ? ((OpDefNode) operator).getBody() != null && operator.getLevel() > 0
                : operator instanceof FormalParamNode ? operator.getArity() > 0 : operator.getLevel() > 0;
        SemanticNode[] operands = node.getArgs();
        switch (standardName(operator)) {
            case "$FcnApply":
            case "$RcdSelect":
                addWhole(operands[1], scope);
                Read function = placeOf(operands[0], scope);
                return function == null ? null : function.below(keyOf(operands[1], scope), Extent.WHOLE);
            case "=":
                return addUpdate(operands[0], operands[1], scope) ? null : addChildren(node, scope);
            case "UNCHANGED":
            case "'":
            case "$SquareAct":
            case "$AngleAct":
            case "\\cdot":
                if (!standardName(operator).equals("UNCHANGED") || !isFrame(operands[0], scope)) {
                    int first = all.size();
                    addChildren(node, scope);
                    all.subList(first, all.size()).forEach(read -> written.add(whole(read.variable)));
                }
                return null;
            case "DOMAIN":
            case "Sequences!Len":
                Read measured = placeOf(operands[0], scope);
                if (measured != null) {
                    all.add(new Read(measured.variable, measured.keys, Extent.DOMAIN));
                }
                return null;
            case "Sequences!SubSeq":
                addWhole(operands[1], scope);
                addWhole(operands[2], scope);
                Read sequence = placeOf(operands[0], scope);
                if (sequence != null) {
                    all.add(sequence.below(keyOf(operands[2], scope), Extent.PREFIX));
                }
                return null;
            default:
                FormalParamNode[][] groups = node.getBdedQuantSymbolLists();
                for (int group = 0; groups != null && group < groups.length; group++) {
                    Collections.addAll(boundWithin, groups[group]);
                }
                return addChildren(node, scope);
        }
    }

    private static Read whole(UniqueString variable) {
        return new Read(variable, new ArrayList<>(), Extent.WHOLE);
    }

    /** The variable that the node only stands for, or null. */
    static UniqueString variableAt(SemanticNode node, StaticScope scope) {
        StaticScope.Argument argument = scope.argumentAt(node);
        SymbolNode name = Mentions.operatorOf(node);
        return argument != null ? variableAt(argument.node, argument.scope)
                : name != null && name.getKind() == ASTConstants.VariableDeclKind ? name.getName() : null;
    }

    /** Its operands, if it applies that operator. */
    static SemanticNode[] operandsOf(String operator, SemanticNode node) {
        return node instanceof OpApplNode && standardName(((OpApplNode) node).getOperator()).equals(operator)
                ? ((OpApplNode) node).getArgs() : null;
    }

    /** Whether it is only variables. To leave those as they are is no use of them. */
    private static boolean isFrame(SemanticNode node, StaticScope scope) {
        SemanticNode[] items = operandsOf("$Tuple", node);
        OpDefNode definition = scope.definitionAt(node);
        return definition != null
                ? !definition.getInRecursive() && isFrame(definition.getBody(), scope.entering((OpApplNode) node))
                : items != null ? Arrays.stream(items).allMatch(item -> isFrame(item, scope))
                : variableAt(node, scope) != null;
    }

    /** Whether it is {@code f' = [f EXCEPT ![k] = ...]}, which uses only those entries. */
    private boolean addUpdate(SemanticNode left, SemanticNode right, StaticScope scope) {
        SemanticNode[] primed = operandsOf("'", left);
        SemanticNode[] except = operandsOf("$Except", right);
        UniqueString variable = primed == null ? null : variableAt(primed[0], scope);
        if (variable == null || except == null || variable != variableAt(except[0], scope)) {
            return false;
        }
        for (int index = 1; index < except.length; index++) {
            OpApplNode path = (OpApplNode) ((OpApplNode) except[index]).getArgs()[0];
            Read entry = whole(variable).below(keyOf(path.getArgs()[0], scope), Extent.WHOLE);
            all.add(entry);
            written.add(entry);
            addChildren(except[index], scope);
        }
        return true;
    }

    private static String standardName(SymbolNode operator) {
        OpDefNode written = operator instanceof OpDefNode ? ((OpDefNode) operator).getSource() : null;
        return written == null ? "" : written.getBody() == null ? written.getName().toString()
                : written.getOriginallyDefinedInModuleNode().getName() + "!" + written.getName();
    }

    private Read addChildren(SemanticNode node, StaticScope scope) {
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            addWhole(children[index], scope);
        }
        return null;
    }

    static Object keyOf(SemanticNode node, StaticScope scope) {
        StaticScope.Argument argument = scope.argumentAt(node);
        if (argument != null) {
            return keyOf(argument.node, argument.scope);
        } else if (node instanceof StringNode) {
            return new StringValue(((StringNode) node).getRep());
        } else if (node instanceof NumeralNode && ((NumeralNode) node).useVal()) {
            return IntValue.gen(((NumeralNode) node).val());
        }
        SymbolNode name = Mentions.operatorOf(node);
        return name instanceof FormalParamNode && name.getArity() == 0 ? name : null;
    }
}
