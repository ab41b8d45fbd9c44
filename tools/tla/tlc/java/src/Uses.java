package formal.tlc;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tla2sany.semantic.AssumeNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.impl.TLARegistry;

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
                Stream<String> methods = Arrays.stream(java.getMethods())
                        .filter(method -> Modifier.isStatic(method.getModifiers())).map(Method::getName);
                return name.matches("\\w+") ? methods.anyMatch(name::equalsIgnoreCase)
                        : !register(java) || methods.map(TLARegistry::mapName).anyMatch(name::equals);
            } catch (ClassNotFoundException | LinkageError hasNoJava) {
                continue;
            }
        }
        return false;
    }

    /** Has one of TLC's modules state which symbols its methods stand for. False if they cannot be known so. */
    private static boolean register(Class<?> java) {
        try {
            return java.getPackageName().equals("tlc2.module")
                    && Class.forName(java.getName(), true, java.getClassLoader()) != null;
        } catch (ClassNotFoundException | LinkageError cannotStart) {
            return false;
        }
    }
}
