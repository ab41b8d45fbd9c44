package formal.tlc;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.tool.ToolGlobals;
import tlc2.util.Context;

/** Looks for a state in which the left side of each {@code P ~> Q} or {@code [](P => <>Q)} holds. */
final class LeadsTo {
    private static final int TEMPORAL = 3;
    /** Ends the expansion of a recursive definition. */
    private static final int MAX_DEPTH = 200;

    private final ITool tool;
    /** For each property and left side that has not held yet: that side under each binding of its quantifiers. */
    private final Map<Map.Entry<String, Integer>, List<Action>> waiting = new ConcurrentHashMap<>();

    LeadsTo(ITool tool, TLCState any) {
        this.tool = tool;
        for (String property : Settings.PROPERTIES) {
            try {
                find(property, Formula.of(tool, any, any, Search.definition(tool, property), Context.Empty), false, 0);
            } catch (RuntimeException cannotTell) {
                waiting.keySet().removeIf(key -> key.getKey().equals(property));
            }
        }
    }

    private void find(String property, Formula formula, boolean isUnderAlways, int depth) {
        int opcode = formula.opcode();
        boolean isImplication = opcode == ToolGlobals.OPCODE_implies;
        if (depth > MAX_DEPTH || (formula.node instanceof OpApplNode && level(formula, -1) < TEMPORAL && depth == 0)) {
            return;
        }
        if (opcode == ToolGlobals.OPCODE_leadto || (isImplication && isUnderAlways && level(formula, 1) == TEMPORAL)) {
            if (level(formula, 0) < 2) {
                SemanticNode left = operand(formula, 0).node;
                waiting.computeIfAbsent(Map.entry(property, left.getUid()), key -> new ArrayList<>())
                        .add(new Action(left, formula.context));
            }
        } else if (opcode == ToolGlobals.OPCODE_box || isImplication) {
            find(property, operand(formula, isImplication ? 1 : 0), !isImplication, depth + 1);
        } else if (!(formula.node instanceof OpApplNode) || opcode == 0 || level(formula, -1) == TEMPORAL) {
            formula.parts().forEach(part -> find(property, part, isUnderAlways, depth + 1));
        }
    }

    private static Formula operand(Formula formula, int index) {
        return formula.part(((OpApplNode) formula.node).getArgs()[index], formula.context);
    }

    /** Of an operand, or with -1 of the whole. */
    private static int level(Formula formula, int index) {
        OpApplNode node = (OpApplNode) formula.node;
        return index < 0 ? node.getLevel() : node.getArgs()[index].getLevel();
    }

    void state(TLCState state) {
        if (!waiting.isEmpty()) {
            waiting.values().removeIf(sides -> sides.stream().anyMatch(side -> mayHold(side, state)));
        }
    }

    private boolean mayHold(Action side, TLCState state) {
        try {
            return tool.isValid(side, state);
        } catch (RuntimeException cannotTell) {
            return true;
        }
    }

    Collection<List<Action>> awaited() {
        return waiting.values();
    }

    List<String> idleProperties() {
        return waiting.keySet().stream().map(Map.Entry::getKey).distinct().sorted().collect(Collectors.toList());
    }
}
