package formal.tlc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.BuiltInOPs;
import tlc2.tool.TLCState;
import tlc2.tool.ToolGlobals;

/**
 * The next-state relation, as a tree of named actions.
 *
 * <p>A definition that only chooses among other definitions is a group. Any other is an action.
 */
final class Relation {
    /** Every action that is no group. */
    final Set<String> actions;
    private final Machine machine;
    private final Formula body;
    private final String name;
    private final Map<OpDefNode, Boolean> groups = new IdentityHashMap<>();
    /** By alternative, how many formulas it took to rule it out last time. */
    private final Map<SemanticNode, Long> costsOfFailure = new IdentityHashMap<>();
    private long formulasTried;

    Relation(Machine machine) {
        this.machine = machine;
        Formula whole = whole(TLCState.Empty);
        OpDefNode named = machine.tool.getNextStateSpec().getOpDef();
        boolean isName = whole.definition() != null && whole.definition().getArity() == 0;
        name = isName ? whole.name() : named == null ? "Next" : named.getName().toString();
        body = isName ? whole.parts().get(0) : whole;
        actions = actionsOutside(Set.of());
    }

    Formula whole(TLCState from) {
        return Formula.next(machine.tool, from, TLCState.Empty);
    }

    /** The actions that are neither among {@code names}, nor in a group that is. */
    Set<String> actionsOutside(Set<String> names) {
        Set<String> found = new TreeSet<>();
        collect(body.node, "", names, found);
        return found;
    }

    private void collect(SemanticNode node, String prefix, Set<String> names, Set<String> found) {
        OpDefNode definition = definitionAt(node);
        if (definition == null) {
            choicesOf(node, true).forEach(choice -> collect(choice, prefix, names, found));
            return;
        }
        String qualified = prefix + ((OpApplNode) node).getOperator().getName();
        int instances = qualified.lastIndexOf('!') + 1;
        if (names.contains(qualified) || names.contains(qualified.substring(instances))) {
            return;
        }
        if (isGroup(definition)) {
            collect(definition.getBody(), qualified.substring(0, instances), names, found);
        } else if (definition.getLevel() == Machine.ACTION_LEVEL) {
            found.add(qualified);
        }
    }

    private OpDefNode definitionAt(SemanticNode node) {
        Object meaning = opcodeOf(node) == 0 ? machine.tool.lookup(((OpApplNode) node).getOperator()) : null;
        return meaning instanceof OpDefNode && ((OpDefNode) meaning).getBody() != null ? (OpDefNode) meaning : null;
    }

    private static int opcodeOf(SemanticNode node) {
        return node instanceof OpApplNode ? BuiltInOPs.getOpCode(((OpApplNode) node).getOperator().getName()) : -1;
    }

    private static boolean isDisjunction(SemanticNode node) {
        return opcodeOf(node) == ToolGlobals.OPCODE_dl || opcodeOf(node) == ToolGlobals.OPCODE_lor;
    }

    /** With {@code isTop}, also the choices under a guard that they have in common. */
    private static List<SemanticNode> choicesOf(SemanticNode node, boolean isTop) {
        if (node instanceof LetInNode || node instanceof SubstInNode) {
            return List.of(node instanceof LetInNode ? ((LetInNode) node).getBody() : ((SubstInNode) node).getBody());
        }
        int opcode = opcodeOf(node);
        if (opcode == ToolGlobals.OPCODE_be || isDisjunction(node)) {
            return List.of((SemanticNode[]) ((OpApplNode) node).getArgs());
        }
        List<SemanticNode> guarded = new ArrayList<>();
        if (isTop && (opcode == ToolGlobals.OPCODE_cl || opcode == ToolGlobals.OPCODE_land)) {
            for (SemanticNode conjunct : ((OpApplNode) node).getArgs()) {
                if (!choicesOf(conjunct, true).isEmpty()) {
                    guarded.add(conjunct);
                }
            }
        }
        return guarded;
    }

    private boolean isGroup(OpDefNode definition) {
        Boolean answer = groups.get(definition);
        if (answer == null) {
            answer = !definition.getInRecursive() && onlyChooses(definition.getBody(), false);
            groups.put(definition, answer);
        }
        return answer;
    }

    private boolean onlyChooses(SemanticNode node, boolean isAlternative) {
        OpDefNode definition = definitionAt(node);
        if (definition != null) {
            return isAlternative || isGroup(definition);
        }
        List<SemanticNode> choices = choicesOf(node, false);
        return !choices.isEmpty()
                && choices.stream().allMatch(choice -> onlyChooses(choice, isAlternative || isDisjunction(node)));
    }

    /** {@code earlier} and then this step, or null if it is neither a step of the relation nor stuttering. */
    Move allowed(TLCState from, TLCState to, Move earlier) {
        if (from.fingerPrint() == to.fingerPrint()) {
            return new Move(from, null, earlier);
        }
        String action = actionOf(from, to);
        return action == null ? null : new Move(to, action, earlier);
    }

    private String actionOf(TLCState from, TLCState to) {
        try {
            return actionIn(body.between(from, to));
        } catch (RuntimeException incomparable) {
            // Testing another action against this step may compare values of different types. Generating does not.
            for (TLCState successor : successors(from)) {
                if (successor.fingerPrint() == to.fingerPrint()) {
                    return name;
                }
            }
            return null;
        }
    }

    private String actionIn(Formula formula) {
        OpDefNode definition = formula.definition();
        formulasTried++;
        if (definition != null && !isGroup(definition)) {
            return formula.isTrue() ? formula.name() : null;
        }
        if (definition != null || !choicesOf(formula.node, false).isEmpty()) {
            return actionAmong(formula.parts(), isDisjunction(formula.node));
        }
        if (!formula.isTrue()) {
            return null;
        }
        for (SemanticNode choice : choicesOf(formula.node, true)) {
            String action = actionIn(formula.part(choice, formula.context));
            if (actions.contains(action == null ? "" : action)) {
                return action;
            }
        }
        return name;
    }

    /** One alternative with a large {@code \E} must not slow the steps of all that are written after it. */
    private String actionAmong(List<Formula> parts, boolean mayReorder) {
        if (mayReorder) {
            parts.sort(Comparator.comparing(part -> costsOfFailure.getOrDefault(part.node, 0L)));
        }
        for (Formula part : parts) {
            long before = formulasTried;
            String action = actionIn(part);
            if (action != null) {
                return action;
            }
            if (mayReorder) {
                costsOfFailure.put(part.node, formulasTried - before);
            }
        }
        return null;
    }

    List<TLCState> successors(TLCState from) {
        return machine.successors(from, List.of(whole(from)));
    }
}
