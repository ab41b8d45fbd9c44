package tlc2.tool.liveness;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.util.Vect;

/**
 * Looks for a liveness violation among the steps of one sampled behaviour. TLC's simulator marks each state with what
 * holds in the one before, and loses its way when a state comes round again, so it both invents and misses violations.
 * Here it gets only a lasso that is one, which it checks again and prints.
 */
final class SampledLasso {
    /** A distinct state, with what holds in it and on each step that leaves it. */
    private static final class State {
        TLCState values;
        long fingerprint;
        boolean[] checks;
        final Map<State, boolean[]> steps = new LinkedHashMap<>();
        /** By the tableau's nodes. Null where the state contradicts one. */
        final Map<TBGraphNode, Node> nodes = new HashMap<>();
    }

    /** A state, with what the negated property still demands. That is null if there is no tableau. */
    private static final class Node {
        State state;
        TBGraphNode demands;
        final List<Edge> edges = new ArrayList<>();
        int order;
        int component;
    }

    private static final class Edge {
        Node from;
        Node to;
        boolean[] checks;
    }

    private final ITool tool;
    private final OrderOfSolution problem;
    private final List<Node> nodes = new ArrayList<>();
    /** Its edges lead to the initial nodes. */
    private final Node origin = new Node();
    private final Deque<Node> open = new ArrayDeque<>();
    private int visited;

    private SampledLasso(ITool tool, OrderOfSolution problem) {
        this.tool = tool;
        this.problem = problem;
    }

    /** The lasso's first node, or nothing. */
    static Vect<BEGraphNode> find(LiveCheck1 checker, ITool tool, OrderOfSolution problem) {
        SampledLasso search = new SampledLasso(tool, problem);
        search.connect(search.distinctStates(checker.stateTrace));
        Vect<BEGraphNode> found = new Vect<>(1);
        for (PossibleErrorModel model : problem.getPems()) {
            List<Edge> cycle = search.cycle(model);
            if (cycle != null) {
                found.addElement(search.asGraph(cycle));
                break;
            }
        }
        return found;
    }

    /** Returns the first. */
    private State distinctStates(StateVec behaviour) {
        Map<Long, State> states = new HashMap<>();
        State first = null;
        State previous = null;
        for (int index = 0; index < behaviour.size(); index++) {
            TLCState values = behaviour.elementAt(index);
            long fingerprint = values.fingerPrint();
            State state = states.get(fingerprint);
            if (state == null) {
                state = new State();
                state.values = values;
                state.fingerprint = fingerprint;
                state.checks = problem.checkState(tool, values);
                state.steps.put(state, problem.checkAction(tool, values, values));
                states.put(fingerprint, state);
            }
            if (previous == null) {
                first = state;
            } else if (!previous.steps.containsKey(state)) {
                previous.steps.put(state, problem.checkAction(tool, behaviour.elementAt(index - 1), values));
            }
            previous = state;
        }
        return first;
    }

    private void connect(State first) {
        TBGraph tableau = problem.getTableau();
        for (int index = 0; index < (tableau == null ? 1 : tableau.getInitCnt()); index++) {
            link(origin, first, tableau == null ? null : tableau.getNode(index), null);
        }
        for (int done = 0; done < nodes.size(); done++) {
            Node node = nodes.get(done);
            for (Map.Entry<State, boolean[]> step : node.state.steps.entrySet()) {
                for (int index = 0; index < (tableau == null ? 1 : node.demands.nextSize()); index++) {
                    link(node, step.getKey(), tableau == null ? null : node.demands.nextAt(index), step.getValue());
                }
            }
        }
    }

    private void link(Node from, State state, TBGraphNode demands, boolean[] checks) {
        if (!state.nodes.containsKey(demands)) {
            Node node = demands == null || demands.isConsistent(state.values, tool) ? new Node() : null;
            state.nodes.put(demands, node);
            if (node != null) {
                node.state = state;
                node.demands = demands;
                nodes.add(node);
            }
        }
        Edge edge = new Edge();
        edge.from = from;
        edge.to = state.nodes.get(demands);
        edge.checks = checks;
        if (edge.to != null) {
            from.edges.add(edge);
        }
    }

    private static boolean mayRepeat(Edge edge, PossibleErrorModel model) {
        for (int check : model.EAAction) {
            if (!edge.checks[check]) {
                return false;
            }
        }
        return true;
    }

    /** What some step of a cycle must do. */
    private List<Predicate<Edge>> duties(PossibleErrorModel model) {
        List<Predicate<Edge>> duties = new ArrayList<>();
        for (int check : model.AEAction) {
            duties.add(edge -> edge.checks[check]);
        }
        for (int check : model.AEState) {
            duties.add(edge -> edge.from.state.checks[check]);
        }
        for (LNEven promise : problem.getPromises()) {
            duties.add(edge -> edge.from.demands.getPar().isFulfilling(promise));
        }
        return duties;
    }

    /** Null if no cycle fits the model. */
    private List<Edge> cycle(PossibleErrorModel model) {
        for (Node node : nodes) {
            node.order = 0;
            node.component = 0;
        }
        Map<Integer, List<Edge>> components = new LinkedHashMap<>();
        Predicate<Edge> isInner = edge -> edge.from.component == edge.to.component && mayRepeat(edge, model);
        for (Node node : nodes) {
            if (node.order == 0) {
                numberComponents(node, model);
            }
            node.edges.stream().filter(isInner)
                    .forEach(edge -> components.computeIfAbsent(node.component, key -> new ArrayList<>()).add(edge));
        }
        List<Predicate<Edge>> duties = duties(model);
        for (List<Edge> edges : components.values()) {
            if (duties.stream().allMatch(duty -> edges.stream().anyMatch(duty))) {
                return tour(edges.get(0).from, isInner, duties);
            }
        }
        return null;
    }

    /** Tarjan's algorithm. Returns the earliest open node that this one reaches. */
    private int numberComponents(Node node, PossibleErrorModel model) {
        node.order = ++visited;
        open.push(node);
        int earliest = node.order;
        for (Edge edge : node.edges) {
            if (edge.to.component == 0 && mayRepeat(edge, model)) {
                earliest = Math.min(earliest, edge.to.order == 0 ? numberComponents(edge.to, model) : edge.to.order);
            }
        }
        while (earliest == node.order && node.component == 0) {
            open.pop().component = node.order;
        }
        return earliest;
    }

    private static List<Edge> tour(Node start, Predicate<Edge> isInner, List<Predicate<Edge>> duties) {
        List<Edge> cycle = new ArrayList<>();
        Node here = start;
        for (Predicate<Edge> duty : duties) {
            if (cycle.stream().noneMatch(duty)) {
                cycle.addAll(shortestPath(here, isInner, duty));
                here = cycle.get(cycle.size() - 1).to;
            }
        }
        if (cycle.isEmpty() || here != start) {
            cycle.addAll(shortestPath(here, isInner, edge -> edge.to == start));
        }
        // TLC prints a cycle that ends with a stuttering step as nothing but stuttering.
        int last = cycle.size() - 1;
        while (last > 0 && cycle.get(last).from.state == cycle.get(last).to.state) {
            last--;
        }
        Collections.rotate(cycle, cycle.size() - 1 - last);
        return cycle;
    }

    private static List<Edge> shortestPath(Node start, Predicate<Edge> isAllowed, Predicate<Edge> isLast) {
        Map<Node, Edge> arrivals = new HashMap<>();
        for (Deque<Node> queue = new ArrayDeque<>(List.of(start));;) {
            for (Edge edge : queue.remove().edges) {
                if (isAllowed.test(edge) && isLast.test(edge)) {
                    Deque<Edge> path = new ArrayDeque<>(List.of(edge));
                    while (path.peek().from != start) {
                        path.push(arrivals.get(path.peek().from));
                    }
                    return new ArrayList<>(path);
                }
                if (isAllowed.test(edge) && arrivals.putIfAbsent(edge.to, edge) == null) {
                    queue.add(edge.to);
                }
            }
        }
    }

    private BEGraphNode asGraph(List<Edge> cycle) {
        List<Edge> lasso = shortestPath(origin, edge -> true, edge -> edge.to == cycle.get(0).from);
        lasso.remove(0);
        int loopStart = lasso.size();
        lasso.addAll(cycle);
        List<BEGraphNode> graph = new ArrayList<>();
        for (Edge edge : lasso) {
            long fingerprint = edge.from.state.fingerprint;
            BEGraphNode node = edge.from.demands == null ? new BEGraphNode(fingerprint)
                    : new BTGraphNode(fingerprint, edge.from.demands.getIndex());
            node.setCheckState(edge.from.state.checks);
            graph.add(node);
        }
        for (int index = 0; index < graph.size(); index++) {
            graph.get(index).addTransition(graph.get(index + 1 < graph.size() ? index + 1 : loopStart),
                    problem.getCheckState().length, problem.getCheckAction().length, lasso.get(index).checks);
        }
        return graph.get(0);
    }
}
