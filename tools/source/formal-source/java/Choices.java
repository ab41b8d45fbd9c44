package formal.tlc;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;

/** The named actions that an action chooses among, through disjunctions, quantifiers, guards and branches. */
final class Choices {
    static final int ACTION_LEVEL = 2;

    final Set<String> names = new LinkedHashSet<>();
    /** Whether it also changes the state in a way that has no name. */
    boolean hasOwnSteps;
    private final Set<OpDefNode> localDefinitions = Collections.newSetFromMap(new IdentityHashMap<>());

    Choices(OpDefNode action) {
        add(action.getBody());
    }

    private static String operator(LevelNode node) {
        return node instanceof OpApplNode ? ((OpApplNode) node).getOperator().getName().toString() : "";
    }

    private static boolean changesState(LevelNode node) {
        return node != null && node.getLevel() >= ACTION_LEVEL && !operator(node).equals("UNCHANGED");
    }

    private void add(LevelNode node) {
        if (!changesState(node)) {
            return;
        }
        if (node instanceof LetInNode) {
            localDefinitions.addAll(List.of(((LetInNode) node).getLets()));
            add(((LetInNode) node).getBody());
        } else if (node instanceof LabelNode) {
            add(((LabelNode) node).getBody());
        } else if (node instanceof OpApplNode) {
            addApplication((OpApplNode) node);
        } else {
            hasOwnSteps = true;
        }
    }

    private void addApplication(OpApplNode node) {
        List<ExprOrOpArgNode> parts =
                Arrays.stream(node.getArgs()).filter(Choices::changesState).collect(Collectors.toList());
        switch (operator(node)) {
            case "\\lor":
            case "$DisjList":
            case "$BoundedExists":
            case "$UnboundedExists":
            case "$IfThenElse":
            case "$Case":
            case "$Pair":
            case "$SquareAct":
            case "$AngleAct":
                parts.forEach(this::add);
                return;
            case "\\land":
            case "$ConjList":
                if (parts.size() > 1) {
                    hasOwnSteps = true;
                } else {
                    parts.forEach(this::add);
                }
                return;
            default:
                OpDefNode definition = node.getOperator() instanceof OpDefNode ? (OpDefNode) node.getOperator() : null;
                if (definition == null || definition.getBody() == null || !parts.isEmpty()) {
                    hasOwnSteps = true;
                } else if (localDefinitions.remove(definition)) {
                    add(definition.getBody());
                    localDefinitions.add(definition);
                } else {
                    names.add(operator(node));
                }
        }
    }
}
