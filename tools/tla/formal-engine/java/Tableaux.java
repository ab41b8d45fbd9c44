package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.liveness.LiveExprNode;
import tlc2.tool.liveness.OrderOfSolution;
import tlc2.tool.liveness.TBGraph;
import tlc2.tool.liveness.TBGraphNode;
import tlc2.util.Context;
import tlc2.util.Vect;
import tlc2.value.impl.BoolValue;

/** Hands the engine the tableaux that TLC has made of the temporal formulas, so it needs no temporal logic itself. */
final class Tableaux {
    final Checks states = new Checks();
    final Checks steps = new Checks();
    final List<String> written = new ArrayList<>();
    private final Export export;
    private final Map<Object, Integer> leaves = new IdentityHashMap<>();
    private final Map<List<Object>, Integer> formulas = new HashMap<>();

    /** The formulas to evaluate on each state, or on each step. The tableaux repeat many. */
    final class Checks {
        final List<LiveExprNode> nodes = new ArrayList<>();
        final List<Integer> terms = new ArrayList<>();

        private int numberOf(LiveExprNode node) throws ReflectiveOperationException {
            int term = term(node);
            if (!terms.contains(term)) {
                terms.add(term);
                nodes.add(node);
            }
            return terms.indexOf(term);
        }

        private List<Integer> numbersOf(LiveExprNode[] all, Object indices) throws ReflectiveOperationException {
            List<Integer> numbers = new ArrayList<>();
            for (int index : (int[]) indices) {
                numbers.add(numberOf(all[index]));
            }
            return numbers;
        }
    }

    Tableaux(Export export) {
        this.export = export;
    }

    void addAll(List<OrderOfSolution> solutions) throws ReflectiveOperationException {
        for (OrderOfSolution solution : solutions) {
            List<String> cycles = new ArrayList<>();
            for (Object cycle : solution.getPems()) {
                cycles.add(Export.object(Map.of(
                        "always", steps.numbersOf(solution.getCheckAction(), Reflection.get(cycle, "EAAction")),
                        "steps", steps.numbersOf(solution.getCheckAction(), Reflection.get(cycle, "AEAction")),
                        "states", states.numbersOf(solution.getCheckState(), Reflection.get(cycle, "AEState")))));
            }
            written.add(Export.object(Map.of("particles", particlesOf(solution), "cycles", cycles)));
        }
    }

    private static String particle(boolean isInitial, List<Integer> holds, List<Integer> next, List<Object> kept) {
        return Export.object(Map.of("is_initial", isInitial, "requires", holds, "successors", next, "fulfils", kept));
    }

    private List<String> particlesOf(OrderOfSolution solution) throws ReflectiveOperationException {
        TBGraph tableau = solution.getTableau();
        if (tableau == null) {
            return List.of(particle(true, List.of(), List.of(0), List.of()));
        }
        List<String> particles = new ArrayList<>();
        for (int index = 0; index < tableau.size(); index++) {
            TBGraphNode node = tableau.getNode(index);
            List<Integer> requires = new ArrayList<>();
            for (LiveExprNode predicate : (LiveExprNode[]) Reflection.get(node, "statePreds")) {
                requires.add(states.numberOf(predicate));
            }
            List<Integer> successors = new ArrayList<>();
            while (successors.size() < node.nextSize()) {
                successors.add(node.nextAt(successors.size()).getIndex());
            }
            List<Object> fulfils = new ArrayList<>();
            for (Object promise : solution.getPromises()) {
                fulfils.add(Reflection.call(node.getPar().getClass(), node.getPar(), "isFulfilling", promise));
            }
            particles.add(particle(index < tableau.getInitCnt(), requires, successors, fulfils));
        }
        return particles;
    }

    private int apply(String operator, Integer... operands) {
        List<Object> key = List.of(operator, List.of(operands));
        if (!formulas.containsKey(key)) {
            formulas.put(key, export.apply(operator, Arrays.asList(operands)));
        }
        return formulas.get(key);
    }

    private int term(LiveExprNode node) throws ReflectiveOperationException {
        String kind = node.getClass().getSimpleName();
        if (kind.equals("LNNeg")) {
            return apply("\\lnot", term((LiveExprNode) Reflection.get(node, "body")));
        } else if (kind.equals("LNConj") || kind.equals("LNDisj")) {
            boolean isAll = kind.equals("LNConj");
            Vect<?> operands = (Vect<?>) Reflection.get(node, isAll ? "conjs" : "disjs");
            Integer[] parts = new Integer[operands.size()];
            for (int index = 0; index < parts.length; index++) {
                parts[index] = term((LiveExprNode) operands.elementAt(index));
            }
            return apply(isAll ? "$ConjList" : "$DisjList", parts);
        }
        if (!leaves.containsKey(node)) {
            leaves.put(node, leaf(node, kind));
        }
        return leaves.get(node);
    }

    private int leaf(LiveExprNode node, String kind) throws ReflectiveOperationException {
        if (kind.equals("LNBool")) {
            return export.value((Boolean) Reflection.get(node, "b") ? BoolValue.ValTrue : BoolValue.ValFalse, null);
        }
        boolean isEnabled = kind.equals("LNStateEnabled");
        SemanticNode body = (SemanticNode) Reflection.get(node, isEnabled ? "pred" : "body");
        Object subscript = kind.equals("LNStateAST") ? null : Reflection.get(node, "subscript");
        int term = export.term(body);
        if (subscript != null) {
            int variables = export.term((SemanticNode) subscript);
            boolean isBox = (Boolean) Reflection.get(node, "isBox");
            if (isEnabled && isBox) {
                return export.value(BoolValue.ValTrue, null);
            }
            // Of a known step, TLC asks first whether it stutters.
            term = isEnabled ? apply("$AngleAct", term, variables)
                    : isBox ? apply("$DisjList", apply("UNCHANGED", variables), term)
                    : apply("$ConjList", apply("\\lnot", apply("UNCHANGED", variables)), term);
        }
        return export.closed(isEnabled ? apply("ENABLED", term) : term, (Context) Reflection.get(node, "con"), body);
    }
}
