package formal.tlc;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.ITool;

/** Tells, without evaluating it, whether a formula may take its step by way of some operator. */
final class Mentions {
    /** A step takes nothing that is under these. */
    private static final Set<String> OPAQUE = Set.of("ENABLED", "\\lnot");

    private final ITool tool;
    private final Predicate<String> isWanted;
    /** By node number. A search's workers share it. */
    private final Map<Integer, Boolean> answers = new ConcurrentHashMap<>();
    /** A definition that has a wanted name, once one has been met. */
    OpDefNode example;

    Mentions(ITool tool, Predicate<String> isWanted) {
        this.tool = tool;
        this.isWanted = isWanted;
    }

    /** Of an action, in any instance: a name gets its prefix only on the way down. */
    static Mentions ofAction(ITool tool, String name) {
        String unqualified = name.substring(name.lastIndexOf('!') + 1);
        return new Mentions(tool, other -> other.equals(unqualified) || other.endsWith("!" + unqualified));
    }

    boolean isIn(SemanticNode node) {
        return node != null && answers.computeIfAbsent(
                node.getUid(), unused -> search(node, Collections.newSetFromMap(new IdentityHashMap<>())));
    }

    /** What the node applies, or passes as an argument. Null if it does neither. */
    static SymbolNode operatorOf(SemanticNode node) {
        return node instanceof OpApplNode ? ((OpApplNode) node).getOperator()
                : node instanceof OpArgNode ? ((OpArgNode) node).getOp() : null;
    }

    private boolean search(SemanticNode node, Set<SemanticNode> visited) {
        if (node == null || !visited.add(node)) {
            return false;
        }
        SymbolNode operator = operatorOf(node);
        if (operator != null && OPAQUE.contains(operator.getName().toString())) {
            return false;
        }
        Object meaning = operator == null ? null : tool.lookup(operator);
        if (meaning instanceof OpDefNode) {
            if (isWanted.test(operator.getName().toString())) {
                example = (OpDefNode) meaning;
                return true;
            }
            if (search(((OpDefNode) meaning).getBody(), visited)) {
                return true;
            }
        }
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            if (search(children[index], visited)) {
                return true;
            }
        }
        return false;
    }
}
