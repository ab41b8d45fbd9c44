package formal.tlc;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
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
    private final Map<SemanticNode, Boolean> answers = new IdentityHashMap<>();
    /** A definition that has a wanted name, once one has been met. */
    OpDefNode example;

    Mentions(ITool tool, Predicate<String> isWanted) {
        this.tool = tool;
        this.isWanted = isWanted;
    }

    boolean isIn(SemanticNode node) {
        Boolean answer = answers.get(node);
        if (answer == null) {
            answer = search(node, Collections.newSetFromMap(new IdentityHashMap<>()));
            answers.put(node, answer);
        }
        return answer;
    }

    private boolean search(SemanticNode node, Set<SemanticNode> visited) {
        if (node == null || !visited.add(node)) {
            return false;
        }
        SymbolNode operator = node instanceof OpApplNode ? ((OpApplNode) node).getOperator()
                : node instanceof OpArgNode ? ((OpArgNode) node).getOp() : null;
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
