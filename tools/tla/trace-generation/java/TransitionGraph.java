package formal.tlc;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import tlc2.tool.TLCState;

/** The states and transitions that a breadth-first search has found so far. */
final class TransitionGraph {
    /** In the order found, so by depth. */
    final List<Node> nodes = new ArrayList<>();
    private final Machine machine;
    private final boolean mergesByView;
    private final BiPredicate<Node, TLCState> isToBeExpanded;
    private final Map<Long, Node> byKey = new HashMap<>();
    private final Map<Call, Call> calls = new HashMap<>();
    private int edges;
    private int expanded;

    static final class Node {
        final int id;
        final int depth;
        final long view;
        /** Of the first state found with that view, as is {@code text}. */
        final long fingerprint;
        final byte[] text;
        /** The last step of a shortest path, or null for an initial state. */
        Edge entry;
        List<Edge> edges = List.of();
        /** Kept for initial states, and for others until they are expanded. */
        TLCState state;

        private Node(int id, int depth, long view, long fingerprint, byte[] text) {
            this.id = id;
            this.depth = depth;
            this.view = view;
            this.fingerprint = fingerprint;
            this.text = text;
        }
    }

    static final class Edge {
        final int id;
        final Node from;
        final Call call;
        final Node to;
        final Alternative origin;

        private Edge(int id, Node from, Call call, Node to, Alternative origin) {
            this.id = id;
            this.from = from;
            this.call = call;
            this.to = to;
            this.origin = origin;
        }
    }

    /** {@code isToBeExpanded} sees each new state once. */
    TransitionGraph(Machine machine, boolean mergesByView, BiPredicate<Node, TLCState> isToBeExpanded) {
        this.machine = machine;
        this.mergesByView = mergesByView;
        this.isToBeExpanded = isToBeExpanded;
        for (Machine.Transition initial : machine.initial()) {
            nodeFor(initial, 0);
        }
    }

    private Node nodeFor(Machine.Transition transition, int depth) {
        long key = mergesByView ? machine.viewOf(transition) : transition.fingerprint;
        Node node = byKey.get(key);
        if (node == null) {
            node = new Node(nodes.size(), depth, machine.viewOf(transition), transition.fingerprint,
                    machine.text(transition.to));
            node.state = isToBeExpanded.test(node, transition.to) ? transition.to : null;
            byKey.put(key, node);
            nodes.add(node);
        }
        return node;
    }

    int edgeCount() {
        return edges;
    }

    /** Expands the next state, if there is one at a depth under {@code length}. */
    boolean expandWithin(int length) {
        if (isComplete() || nodes.get(expanded).depth >= length) {
            return false;
        }
        Node from = nodes.get(expanded++);
        if (from.state == null) {
            return true;
        }
        from.edges = new ArrayList<>();
        Set<List<Object>> alikeInView = mergesByView && machine.hasView() ? new HashSet<>() : null;
        for (Machine.Transition transition : machine.transitions(from.state)) {
            Node to = nodeFor(transition, from.depth + 1);
            if (alikeInView != null && !alikeInView.add(List.of(transition.call, to))) {
                continue;
            }
            if (edges == TraceSettings.MAX_TRANSITIONS) {
                throw new Refusal("too_many_transitions", from.depth);
            }
            Call call = calls.computeIfAbsent(transition.call, first -> first);
            Edge edge = new Edge(edges++, from, call, to, transition.origin);
            from.edges.add(edge);
            if (to.entry == null && to.depth > 0) {
                to.entry = edge;
            }
        }
        from.state = from.depth == 0 ? from.state : null;
        return true;
    }

    boolean isComplete() {
        return expanded == nodes.size();
    }

    /** Whether some state that was not expanded has a transition. */
    boolean goesOn() {
        try {
            return nodes.subList(expanded, nodes.size()).stream()
                    .anyMatch(node -> node.state != null && !machine.transitions(node.state).isEmpty());
        } catch (Refusal errorBeyondTheLimit) {
            return true;
        }
    }

    static Deque<Edge> shortestPathTo(Node node) {
        Deque<Edge> path = new ArrayDeque<>();
        for (Edge edge = node.entry; edge != null; edge = edge.from.entry) {
            path.addFirst(edge);
        }
        return path;
    }

    static void write(TraceFiles files, Deque<Edge> path, Node last) throws IOException {
        files.begin((path.isEmpty() ? last : path.getFirst().from).text);
        for (Edge edge : path) {
            files.step(edge.call, edge.to.text, TraceFiles.NO_TRANSITION);
        }
        files.end();
    }
}
