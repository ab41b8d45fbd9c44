package formal.tlc;

import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tla2sany.semantic.AssumeNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SymbolNode;

/** Lists which definitions each definition mentions, so that a check raises doubts only about what it can evaluate. */
final class Uses {
    private final Deque<OpDefNode> pending = new ArrayDeque<>();
    private final Set<Integer> met = new HashSet<>();

    static void print(ModuleNode root) {
        Uses uses = new Uses();
        Arrays.stream(root.getOpDefs()).forEach(uses::meet);
        for (AssumeNode assumption : root.getAssumptions()) {
            if (!assumption.getIsAxiom()) {
                new Event("assumption").with("uses", uses.in(assumption.getAssume())).print();
            }
        }
        while (!uses.pending.isEmpty()) {
            OpDefNode definition = uses.pending.pop();
            String module = definition.getSource().getLocation().source();
            String name = definition.getSource().getName().toString();
            new Event("definition").with("id", definition.getUid()).with("module", module).with("name", name)
                    .with("is_built_in", isBuiltIn(module, name)).with("uses", uses.in(definition.getBody())).print();
        }
    }

    private void meet(OpDefNode definition) {
        if (met.add(definition.getUid())) {
            pending.push(definition);
        }
    }

    private List<Integer> in(SemanticNode body) {
        Set<Integer> found = new TreeSet<>();
        Set<Integer> visited = new HashSet<>();
        List<SemanticNode> nodes = new ArrayList<>(Arrays.asList(body));
        while (!nodes.isEmpty()) {
            SemanticNode node = nodes.remove(nodes.size() - 1);
            if (node == null || !visited.add(node.getUid())) {
                continue;
            }
            SymbolNode operator = Mentions.operatorOf(node);
            if (operator instanceof OpDefNode && ((OpDefNode) operator).getBody() != null) {
                found.add(operator.getUid());
                meet((OpDefNode) operator);
            }
            if (node.getChildren() != null) {
                nodes.addAll(Arrays.asList(node.getChildren()));
            }
        }
        return new ArrayList<>(found);
    }

    /** TLC puts its own Java in the place of a definition by the names alone, whoever wrote the module. */
    private static boolean isBuiltIn(String module, String name) {
        for (String prefix : List.of("tlc2.module.", "tlc2.overrides.")) {
            try {
                Class<?> java = Class.forName(prefix + module, false, Uses.class.getClassLoader());
                // The Java name of an infix operator is another.
                return !name.matches("\\w+") || Arrays.stream(java.getMethods()).anyMatch(
                        method -> Modifier.isStatic(method.getModifiers()) && method.getName().equalsIgnoreCase(name));
            } catch (ClassNotFoundException | LinkageError hasNoJava) {
                continue;
            }
        }
        return false;
    }
}
