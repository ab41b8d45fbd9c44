package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.Action;
import tlc2.tool.ITool;

/**
 * A next-state relation as a tree, in which each node knows what the steps through it are called. This is the one rule
 * for counterexamples, generated traces, trace checks and bindings. The apalache crate's naming.rs has the same rule
 * for Apalache's own trees, and e2e/actions has the cases that all must pass.
 *
 * <p>A step is named after the definition that the last choice leads to. So a definition that is a choice of others is
 * a group, and leaves the name to them. One that only calls another keeps its own name. A conjunction or a condition is
 * the body of an action, and settles its name, unless no action has been entered yet.
 *
 * <p>The tree evaluates nothing and holds no values. Its nodes are made on first use and then kept, by one thread. To
 * follow a {@link Formula}, keep a node beside it and call {@link #below} for each part, or use a {@link Branch}, which
 * does that. {@link StepNames} finds the name of a known step.
 */
final class ActionTree {
    static final int ACTION_LEVEL = 2;

    enum Kind {
        DISJUNCTION,
        EXISTS,
        /** IF or CASE. */
        CONDITION,
        CONJUNCTION,
        /** {@code [A]_v} or {@code <<A>>_v}. */
        SUBSCRIPTED,
        CALL,
        /** It only stands for its one part, as a LET, a label, an instance or a parameter does. */
        PASSAGE,
        LEAF
    }

    private enum Stage {
        /** No choice has been made yet. */
        RELATION,
        /** A choice has been made, and no definition entered since. */
        UNNAMED,
        /** The definitions that this one merely stands for do not replace its name. */
        NAMED,
        /** The named definition is itself a choice, whose definitions replace its name. */
        GROUP,
        /** Inside the action's body. */
        SETTLED
    }

    private static final Map<String, Kind> KINDS = Map.of("\\lor", Kind.DISJUNCTION, "$DisjList", Kind.DISJUNCTION,
            "$BoundedExists", Kind.EXISTS, "$IfThenElse", Kind.CONDITION, "$Case", Kind.CONDITION,
            "\\land", Kind.CONJUNCTION, "$ConjList", Kind.CONJUNCTION, "$SquareAct", Kind.SUBSCRIPTED,
            "$AngleAct", Kind.SUBSCRIPTED, "$Nop", Kind.PASSAGE);

    final SemanticNode node;
    final Kind kind;
    /** Null for the root. */
    final ActionTree parent;
    /** What a step through here is called, unless a node below gives another name. */
    final String name;
    /** Whether this is the call that {@link #name} comes from. */
    final boolean givesName;
    /** What a call enters, or null. */
    final OpDefNode definition;
    /** That definition as the root module would write it, as in {@code Net!Send}, or null. */
    final String called;
    final StaticScope scope;

    private final Stage stage;
    private final List<String> wholeActions;
    private List<ActionTree> parts;
    private Map<SemanticNode, ActionTree> partsByNode;
    private ActionTree leadingConjunct;
    private boolean leadsToChoice;

    private ActionTree(
            ActionTree parent, SemanticNode node, StaticScope scope, Stage stage, String name, List<String> whole) {
        this.parent = parent;
        this.node = node;
        this.scope = scope;
        wholeActions = whole;
        definition = scope.definitionAt(node);
        called = definition == null ? null : scope.nameAt(node);
        boolean isPassage = node instanceof LetInNode || node instanceof LabelNode || node instanceof SubstInNode
                || scope.argumentAt(node) != null;
        kind = definition != null ? Kind.CALL : isPassage ? Kind.PASSAGE : KINDS.getOrDefault(operator(), Kind.LEAF);
        boolean isBody = kind == Kind.CONJUNCTION || kind == Kind.CONDITION;
        this.stage = isBody && !isOpen(stage) ? Stage.SETTLED : stage;
        givesName = kind == Kind.CALL && stage != Stage.SETTLED
                && (whole.contains(called) || (stage != Stage.NAMED && !isWrapper() && !called.endsWith("LAMBDA")));
        this.name = givesName ? called : name;
    }

    /** Of a loaded model. Each of {@code wholeActions} names its steps even though it is a choice of others. */
    static ActionTree of(ITool tool, List<String> wholeActions) {
        Action next = tool.getNextStateSpec();
        return of(next.getOpDef(), next.pred, tool::lookup, wholeActions);
    }

    /** Of a definition as SANY gives it, which no cfg has changed. */
    static ActionTree of(OpDefNode relation) {
        return of(relation, relation.getBody(), symbol -> symbol, List.of());
    }

    private static ActionTree of(
            OpDefNode relation, SemanticNode body, Function<SymbolNode, Object> meaning, List<String> whole) {
        String name = relation == null ? "Next" : relation.getName().toString();
        Stage stage = whole.contains(name) ? Stage.SETTLED : Stage.RELATION;
        return new ActionTree(null, body, StaticScope.within(name, relation, meaning), stage, name, whole);
    }

    /** Whether {@link #name} is that of every step through here. */
    boolean isSettled() {
        return stage == Stage.SETTLED || kind == Kind.LEAF;
    }

    boolean isChoice() {
        return kind == Kind.DISJUNCTION || kind == Kind.EXISTS;
    }

    /** Whether it is about a step, be that only through an action that was passed in or that a cfg put in its place. */
    boolean isAction() {
        return scope.isAction(node) || (definition != null && definition.getLevel() >= ACTION_LEVEL);
    }

    /** Whether it calls a definition from within that definition. A walk that evaluates nothing must stop here. */
    boolean isRecursion() {
        for (ActionTree above = parent; definition != null && above != null; above = above.parent) {
            if (above.definition == definition && definition.getInRecursive()) {
                return true;
            }
        }
        return false;
    }

    /** Whether it is more than guards and UNCHANGED. */
    boolean changesState() {
        return kind == Kind.CONJUNCTION ? parts().stream().anyMatch(ActionTree::changesState)
                : isAction() && !operator().equals("UNCHANGED");
    }

    /** The node for one of {@link Formula#parts}. What the tree has no node for keeps this one's name. */
    ActionTree below(SemanticNode part) {
        parts();
        ActionTree known = partsByNode.get(part);
        return known != null ? known : part(part, scope, Stage.SETTLED);
    }

    /** Of a conjunction that is not settled: the conjunct that gives the name, or null if none does. */
    ActionTree leadingConjunct() {
        parts();
        return leadingConjunct;
    }

    /** The nodes at which the name of some step is settled, in the order written. Several may have one name. */
    List<ActionTree> actions() {
        List<ActionTree> found = new ArrayList<>();
        addActions(found);
        return found;
    }

    private void addActions(List<ActionTree> found) {
        if (!isAction() || isRecursion()) {
            return;
        }
        if (!isSettled() && kind != Kind.CONJUNCTION) {
            parts().forEach(part -> part.addActions(found));
        } else if (!isSettled() && leadingConjunct() != null) {
            leadingConjunct.addActions(found);
        } else if (changesState() || isNamedAfterItself()) {
            found.add(this);
        }
    }

    /** An alternative that only stutters, and has no definition, does not make an action of its group. */
    private boolean isNamedAfterItself() {
        return parent != null && (parent.givesName || (!parent.isChoice() && parent.isNamedAfterItself()));
    }

    /** The definitions on the way here, the innermost first. */
    List<String> calls() {
        List<String> calls = new ArrayList<>();
        for (ActionTree each = this; each != null; each = each.parent) {
            if (each.called != null) {
                calls.add(each.called);
            }
        }
        return calls;
    }

    /** The names of the actions that neither are, nor lie within, a definition that {@code isLeftOut}. */
    Set<String> namesOutside(Predicate<String> isLeftOut) {
        Set<String> names = new TreeSet<>();
        for (ActionTree action : actions()) {
            if (!isLeftOut.test(action.name) && action.calls().stream().noneMatch(isLeftOut)) {
                names.add(action.name);
            }
        }
        return names;
    }

    List<ActionTree> parts() {
        if (parts == null) {
            parts = makeParts();
            partsByNode = new IdentityHashMap<>(parts.size());
            parts.forEach(part -> partsByNode.put(part.node, part));
        }
        return parts;
    }

    private List<ActionTree> makeParts() {
        Stage afterChoice = stage == Stage.RELATION ? Stage.UNNAMED : stage == Stage.NAMED ? Stage.GROUP : stage;
        List<ActionTree> made = new ArrayList<>();
        switch (kind) {
            case DISJUNCTION:
            case EXISTS:
                Arrays.stream(operands()).forEach(operand -> made.add(part(operand, scope, afterChoice)));
                return made;
            case CONDITION:
                boolean isCase = operator().equals("$Case");
                for (int index = isCase ? 0 : 1; index < operands().length; index++) {
                    SemanticNode arm = operands()[index];
                    made.add(part(isCase ? ((OpApplNode) arm).getArgs()[1] : arm, scope, afterChoice));
                }
                return made;
            case CONJUNCTION:
                leadingConjunct = isSettled() ? null : conjunctThatNames();
                for (SemanticNode conjunct : operands()) {
                    boolean leads = leadingConjunct != null && leadingConjunct.node == conjunct;
                    made.add(leads ? leadingConjunct : part(conjunct, scope, Stage.SETTLED));
                }
                return made;
            case CALL:
                Stage inside = !givesName ? stage : wholeActions.contains(called) ? Stage.SETTLED
                        : stage == Stage.RELATION ? stage : Stage.NAMED;
                return List.of(part(definition.getBody(), scope.entering((OpApplNode) node), inside));
            case LEAF:
                return made;
            default:
                return List.of(passedTo());
        }
    }

    private ActionTree passedTo() {
        StaticScope.Argument argument = scope.argumentAt(node);
        if (argument != null) {
            return part(argument.node, argument.scope, stage);
        }
        if (node instanceof SubstInNode) {
            return part(((SubstInNode) node).getBody(), scope.substituting((SubstInNode) node), stage);
        }
        return part(node instanceof LetInNode ? ((LetInNode) node).getBody()
                : node instanceof LabelNode ? ((LabelNode) node).getBody() : operands()[0], scope, stage);
    }

    /** The first that leads to a choice. Or else, in {@code \/ Send(m) /\ UNCHANGED x}, the first that is defined. */
    private ActionTree conjunctThatNames() {
        ActionTree defined = null;
        int changing = 0;
        for (SemanticNode conjunct : operands()) {
            ActionTree written = part(conjunct, scope, stage);
            if (!written.isAction()) {
                continue;
            }
            ActionTree meant = written;
            boolean isNamed = false;
            while ((meant.kind == Kind.CALL || meant.kind == Kind.PASSAGE) && !meant.isRecursion()) {
                isNamed |= meant.givesName;
                meant = meant.parts().get(0);
            }
            boolean leadsOn = meant.kind == Kind.CONJUNCTION && meant.leadingConjunct() != null;
            if (meant.isChoice() || (meant.kind == Kind.CONDITION && meant == written)
                    || (leadsOn && (meant.leadsToChoice || stage == Stage.UNNAMED))) {
                leadsToChoice = true;
                return written;
            }
            defined = defined == null && (isNamed || leadsOn) ? written : defined;
            changing += written.changesState() ? 1 : 0;
        }
        // A relation with no choice is itself the action, unless it only adds guards and UNCHANGED to another.
        return stage == Stage.UNNAMED || (scope.depth <= 1 && changing == 1) ? defined : null;
    }

    private ActionTree part(SemanticNode part, StaticScope within, Stage at) {
        return new ActionTree(this, part, within, at, name, wholeActions);
    }

    private static boolean isOpen(Stage stage) {
        return stage == Stage.RELATION || stage == Stage.UNNAMED;
    }

    /** It is given an action, as in {@code Atomically(Send(m))}, and leaves the name to that. */
    private boolean isWrapper() {
        for (ExprOrOpArgNode argument : operands()) {
            if (argument.getLevel() >= ACTION_LEVEL && scope.definitionAt(argument) != null) {
                return true;
            }
        }
        return false;
    }

    ExprOrOpArgNode[] operands() {
        return ((OpApplNode) node).getArgs();
    }

    private String operator() {
        return node instanceof OpApplNode ? ((OpApplNode) node).getOperator().getName().toString() : "";
    }
}
