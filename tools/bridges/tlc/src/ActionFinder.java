package formal.tlc;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;

/** Tells whether the next-state relation takes a step by way of one named action, at any depth. */
final class ActionFinder {
    final String name;
    private final ITool tool;
    private final String unqualifiedName;
    /** By node number. Only the parts of the relation that can lead to the action are evaluated. */
    private final Map<Integer, Boolean> leadsToAction = new ConcurrentHashMap<>();

    ActionFinder(ITool tool, String name) {
        this.tool = tool;
        this.name = name;
        this.unqualifiedName = unqualified(name);
    }

    private static String unqualified(String name) {
        return name.substring(name.lastIndexOf('!') + 1);
    }

    boolean occursIn(TLCState from, TLCState to) {
        OpDefNode relation = tool.getNextStateSpec().getOpDef();
        return (relation != null && relation.getName().toString().equals(name))
                || occursIn(Formula.next(tool, from, to), false);
    }

    private boolean occursIn(Formula formula, boolean wasPassedIn) {
        if (!(wasPassedIn || mentions(formula.node)) || !formula.holds()) {
            return false;
        }
        boolean isPassedIn = wasPassedIn;
        if (formula.definition() != null) {
            if (formula.name().equals(name)) {
                return true;
            }
            for (SemanticNode argument : ((OpApplNode) formula.node).getArgs()) {
                isPassedIn |= mentions(argument);
            }
        }
        for (Formula part : formula.parts()) {
            if (occursIn(part, isPassedIn)) {
                return true;
            }
        }
        return false;
    }

    private boolean mentions(SemanticNode node) {
        return leadsToAction.computeIfAbsent(
                node.getUid(), unused -> mentions(node, Collections.newSetFromMap(new IdentityHashMap<>())));
    }

    private boolean mentions(SemanticNode node, Set<SemanticNode> visited) {
        if (node == null || !visited.add(node)) {
            return false;
        }
        SymbolNode operator = node instanceof OpApplNode ? ((OpApplNode) node).getOperator()
                : node instanceof OpArgNode ? ((OpArgNode) node).getOp() : null;
        if (operator != null) {
            Object definition = tool.lookup(operator);
            if (unqualified(operator.getName().toString()).equals(unqualifiedName)
                    || (definition instanceof OpDefNode && mentions(((OpDefNode) definition).getBody(), visited))) {
                return true;
            }
        }
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            if (mentions(children[index], visited)) {
                return true;
            }
        }
        return false;
    }
}
