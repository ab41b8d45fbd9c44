package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.StringNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.impl.Tool;

/**
 * Finds the mutants of the next-state relation, and of the definitions that it uses. Constant definitions are left
 * alone: TLC evaluates them once, as it loads the model.
 */
final class Sites {
    private static final int ACTION_LEVEL = 2;
    private static final List<String> OWN_MODULES = Settings.list("modules");
    /** These check or report. They are no guards. */
    private static final Set<String> EFFECTS = Set.of("Assert", "Print", "PrintT", "TLCSet");
    private static final Set<String> CONJUNCTIONS = Set.of("$ConjList", "\\land");

    /** What a node is to the step. */
    private enum Role {
        REQUIRED, NEGATED, VALUE;

        Role opposite() {
            return this == VALUE ? VALUE : this == REQUIRED ? NEGATED : REQUIRED;
        }
    }

    private final Tool tool;
    private final Edits edits;
    private final Set<String> visited = new HashSet<>();
    private final Map<Object, Mutant> found = new LinkedHashMap<>();
    /** The PlusCal label whose action is being visited, or null. */
    private String label;
    private boolean hasLabels;

    private Sites(Tool tool) throws ReflectiveOperationException {
        this.tool = tool;
        edits = new Edits(tool);
    }

    /** In the order of the text. */
    static List<Mutant> mutantsOf(Tool tool) throws ReflectiveOperationException {
        Sites sites = new Sites(tool);
        if (tool.getNextStateSpec() != null) {
            sites.visit(tool.getNextStateSpec().pred, Role.REQUIRED);
        }
        List<Mutant> mutants = new ArrayList<>(sites.found.values());
        mutants.sort(Comparator.comparing((Mutant each) -> each.node.getLocation().source())
                .thenComparing(each -> each.node.getLocation().beginLine())
                .thenComparing(each -> each.node.getLocation().beginColumn()));
        return mutants;
    }

    private void add(Mutant mutant) {
        if (OWN_MODULES.contains(mutant.node.getLocation().source())) {
            found.putIfAbsent(mutant.description(), mutant);
        }
    }

    private void visit(SemanticNode node, Role role) throws ReflectiveOperationException {
        if (node instanceof SubstInNode) {
            for (Subst subst : ((SubstInNode) node).getSubsts()) {
                visitArgument(subst.getExpr());
            }
            visit(((SubstInNode) node).getBody(), role);
        } else if (node instanceof OpArgNode) {
            visitDefinition(((OpArgNode) node).getOp(), role);
        } else if (inner(node) instanceof OpApplNode) {
            visitApplication((OpApplNode) inner(node), role);
        }
    }

    private static SemanticNode inner(SemanticNode node) {
        if (node instanceof LetInNode) {
            return inner(((LetInNode) node).getBody());
        }
        return node instanceof LabelNode ? inner(((LabelNode) node).getBody()) : node;
    }

    private void visitArgument(ExprOrOpArgNode argument) throws ReflectiveOperationException {
        if (argument != null) {
            visit(argument, argument.getLevel() == ACTION_LEVEL ? Role.REQUIRED : Role.VALUE);
        }
    }

    private void visitApplication(OpApplNode node, Role role) throws ReflectiveOperationException {
        String operator = Edits.operatorOf(node);
        ExprOrOpArgNode[] args = node.getArgs();
        if (EFFECTS.contains(operator) || role == Role.VALUE && node.getLevel() == 0) {
            return;
        }
        for (int index = 0; node.getBdedQuantBounds() != null && index < node.getBdedQuantBounds().length; index++) {
            visit(node.getBdedQuantBounds()[index], Role.VALUE);
        }
        switch (operator) {
            case "$ConjList":
            case "\\land":
                for (ExprOrOpArgNode conjunct : args) {
                    visitGuard(conjunct, role);
                }
                break;
            case "$DisjList":
            case "\\lor":
            case "$BoundedExists":
            case "$BoundedForall":
            case "\\cdot":
                for (ExprOrOpArgNode part : args) {
                    visit(part, role);
                }
                break;
            case "$SquareAct":
            case "$AngleAct":
                visit(args[0], role);
                break;
            case "\\lnot":
                visit(args[0], role.opposite());
                break;
            case "=>":
                visit(args[0], role.opposite());
                visit(args[1], role);
                break;
            case "$IfThenElse":
                visitGuard(args[0], role == Role.REQUIRED && node.getLevel() == ACTION_LEVEL ? role : Role.VALUE);
                visit(args[1], role);
                visit(args[2], role);
                break;
            case "$Case":
                for (ExprOrOpArgNode arm : args) {
                    visit(((OpApplNode) arm).getArgs()[0], Role.VALUE);
                    visit(((OpApplNode) arm).getArgs()[1], role);
                }
                break;
            case "ENABLED":
            case "UNCHANGED":
                break;
            default:
                visitOther(node, role);
        }
    }

    private void visitGuard(SemanticNode written, Role role) throws ReflectiveOperationException {
        SemanticNode node = inner(written);
        String operator = Edits.operatorOf(node);
        if (role == Role.REQUIRED && node instanceof OpApplNode && ((OpApplNode) node).getLevel() < ACTION_LEVEL
                && !CONJUNCTIONS.contains(operator) && !operator.equals("TRUE") && !hasEffect(node)
                && (label == null || !label.equals(labelTestedBy(node)))) {
            add(edits.drop((OpApplNode) node));
        }
        visit(node, role);
    }

    private void visitOther(OpApplNode node, Role role) throws ReflectiveOperationException {
        String operator = Edits.operatorOf(node);
        ExprOrOpArgNode[] args = node.getArgs();
        boolean isUpdate = role == Role.REQUIRED && (operator.equals("=") || operator.equals("\\in"))
                && Edits.operatorOf(args[0]).equals("'") && isName(((OpApplNode) args[0]).getArgs()[0]);
        if (isUpdate) {
            String variable = Edits.operatorOf(((OpApplNode) args[0]).getArgs()[0]);
            boolean isControl = label != null && (variable.equals("pc") || variable.equals("stack"));
            if (!isControl && !(isName(args[1]) && Edits.operatorOf(args[1]).equals(variable))) {
                add(edits.skip(node));
            }
            visit(args[1], Role.VALUE);
            return;
        }
        edits.ofComparison(node, role != Role.NEGATED).forEach(this::add);
        boolean isCall = visitDefinition(node.getOperator(), role);
        for (ExprOrOpArgNode argument : args) {
            if (isCall && role == Role.REQUIRED) {
                visitArgument(argument);
            } else {
                visit(argument, Role.VALUE);
            }
        }
    }

    /** Whether the symbol stands for a definition, once the cfg and Java overrides are taken into account. */
    private boolean visitDefinition(SymbolNode symbol, Role role) throws ReflectiveOperationException {
        Object meaning = tool.lookup(symbol);
        if (!(meaning instanceof OpDefNode) || ((OpDefNode) meaning).getBody() == null) {
            return false;
        }
        OpDefNode definition = (OpDefNode) meaning;
        String name = definition.getSource().getName().toString();
        boolean isTranslators = hasLabels && name.equals("Terminating");
        if (definition.getLevel() > 0 && !isTranslators && visited.add(definition.getUid() + " " + role)) {
            String outer = label;
            label = name.equals(labelTestedBy(firstConjunct(definition.getSource().getBody()))) ? name : null;
            hasLabels |= label != null;
            visit(definition.getBody(), role);
            label = outer;
        }
        return true;
    }

    private static boolean isName(SemanticNode node) {
        return node instanceof OpApplNode && ((OpApplNode) node).getArgs().length == 0
                && !Edits.operatorOf(node).startsWith("$");
    }

    private static SemanticNode firstConjunct(SemanticNode node) {
        return Edits.operatorOf(node).equals("$ConjList") ? ((OpApplNode) node).getArgs()[0] : null;
    }

    /** The translator starts the action of label L with {@code pc = "L"} or {@code pc[self] = "L"}. */
    private static String labelTestedBy(SemanticNode node) {
        if (!Edits.operatorOf(node).equals("=")) {
            return null;
        }
        ExprOrOpArgNode[] sides = ((OpApplNode) node).getArgs();
        boolean isIndexed = Edits.operatorOf(sides[0]).equals("$FcnApply");
        boolean isCounter = Edits.operatorOf(isIndexed ? ((OpApplNode) sides[0]).getArgs()[0] : sides[0]).equals("pc");
        return isCounter && sides[1] instanceof StringNode ? ((StringNode) sides[1]).getRep().toString() : null;
    }

    private static boolean hasEffect(SemanticNode node) {
        return EFFECTS.contains(Edits.operatorOf(node)) || inner(node) instanceof OpApplNode
                && Arrays.stream(((OpApplNode) inner(node)).getArgs()).anyMatch(Sites::hasEffect);
    }
}
