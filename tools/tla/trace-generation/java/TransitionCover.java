package formal.tlc;

import formal.tlc.TransitionGraph.Edge;
import formal.tlc.TransitionGraph.Node;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.Set;
import tlc2.tool.TLCState;

/**
 * Few traces that take every transition. Each goes by a shortest path to the shallowest state that has a transition
 * left, then takes new transitions for as long as it finds one nearby.
 */
final class TransitionCover {
    /** Without {@code length}, traces end here, so that shards can share them. A deep model gets more. */
    private static final int USUAL_LENGTH = 1000;
    /** How many transitions to look at for a way on. It keeps the whole cover linear in the graph's size. */
    private static final int MAX_LOOKED_AT = 8192;

    private final Machine machine;
    private final TraceFiles files;
    private final TransitionGraph graph;
    /** By node: how many of its edges, in order, have been taken. */
    private final int[] taken;
    /** By node: whether all that it leads to has been taken. */
    private final boolean[] isSpent;
    private final int[] lastSearch;
    private final Edge[] reachedBy;
    private int searches;
    /** With a view, the state that the trace is really in. */
    private TLCState actual;

    TransitionCover(Machine machine, TraceFiles files) {
        this.machine = machine;
        this.files = files;
        graph = new TransitionGraph(machine, true, (node, state) -> true);
        while (graph.expandWithin(TraceSettings.LENGTH)) {
            continue;
        }
        taken = new int[graph.nodes.size()];
        isSpent = new boolean[taken.length];
        lastSearch = new int[taken.length];
        reachedBy = new Edge[taken.length];
    }

    void write(Event outcome) throws IOException {
        files.meta.put("transitions", String.valueOf(graph.edgeCount()));
        boolean goesOn = graph.goesOn();
        if (goesOn) {
            files.meta.put("max_depth", String.valueOf(TraceSettings.LENGTH));
        }
        outcome.with("goes_on", goesOn);
        Random random = new Random(TraceSettings.SEED);
        for (Node node : graph.nodes) {
            if (node.edges.size() > 1) {
                Collections.shuffle(node.edges, random);
                // A trace may never come back for a loop that it passes by.
                node.edges.sort(Comparator.comparing(edge -> edge.to != node));
            }
        }
        int depth = graph.nodes.get(taken.length - 1).depth;
        int length = TraceSettings.LENGTH == TraceSettings.UNLIMITED ? Math.max(USUAL_LENGTH, 4 * depth)
                : TraceSettings.LENGTH;
        for (Node node : graph.nodes) {
            if (node.depth == 0 && node.edges.isEmpty()) {
                TransitionGraph.write(files, new ArrayDeque<>(), node);
            }
            while (hasUntaken(node)) {
                writeTrace(node, length);
            }
        }
        if (files.count() > TraceSettings.COUNT) {
            throw new Refusal("too_many_traces", files.count());
        }
    }

    private boolean hasUntaken(Node node) {
        return taken[node.id] < node.edges.size();
    }

    private void writeTrace(Node first, int length) throws IOException {
        Deque<Edge> path = TransitionGraph.shortestPathTo(first);
        Node at = path.isEmpty() ? first : path.getFirst().from;
        files.begin(at.text);
        actual = at.state;
        int takenBefore = taken[first.id];
        while (path != null && follow(path)) {
            at = path.isEmpty() ? at : path.getLast().to;
            Edge untaken = at.edges.get(taken[at.id]);
            if (!take(untaken)) {
                break;
            }
            taken[at.id]++;
            at = untaken.to;
            path = wayOn(at, length - files.steps() - 1);
        }
        files.end();
        if (taken[first.id] == takenBefore) {
            throw new Refusal("unrepeatable", "");
        }
    }

    private boolean follow(Deque<Edge> path) throws IOException {
        for (Edge edge : path) {
            if (!take(edge)) {
                return false;
            }
        }
        return true;
    }

    /**
     * A node stands for all states with its view, so the step is taken again from the actual state. That keeps each
     * trace a behaviour of the model. It fails where the view hides something that the step depends on.
     */
    private boolean take(Edge edge) throws IOException {
        if (!machine.hasView()) {
            files.step(edge.call, edge.to.text, edge.id);
            return true;
        }
        // From this state, another part of the relation may be the one that makes the same call.
        return takeAmong(machine.transitions(actual, edge.origin), edge)
                || takeAmong(machine.transitions(actual), edge);
    }

    private boolean takeAmong(Set<Machine.Transition> transitions, Edge edge) throws IOException {
        for (Machine.Transition transition : transitions) {
            boolean isKnown = transition.fingerprint == edge.to.fingerprint;
            if (transition.call.equals(edge.call) && (isKnown || machine.viewOf(transition) == edge.to.view)) {
                actual = transition.to;
                files.step(edge.call, isKnown ? edge.to.text : machine.text(actual), edge.id);
                return true;
            }
        }
        return false;
    }

    /** A shortest path of at most {@code steps} to a state with a transition left, or null. */
    private Deque<Edge> wayOn(Node start, int steps) {
        if (steps < 0 || hasUntaken(start)) {
            return steps < 0 ? null : new ArrayDeque<>(0);
        }
        List<Node> seen = new ArrayList<>(List.of(start));
        lastSearch[start.id] = ++searches;
        int lookedAt = 0;
        int distance = 0;
        int endOfLevel = 0;
        for (int index = 0; index < seen.size(); index++) {
            if (index == endOfLevel) {
                distance++;
                endOfLevel = seen.size();
            }
            lookedAt += seen.get(index).edges.size();
            if (distance > steps || (lookedAt > MAX_LOOKED_AT && index > 0)) {
                return null;
            }
            for (Edge edge : seen.get(index).edges) {
                if (lastSearch[edge.to.id] != searches && !isSpent[edge.to.id]) {
                    lastSearch[edge.to.id] = searches;
                    reachedBy[edge.to.id] = edge;
                    if (hasUntaken(edge.to)) {
                        return pathBetween(start, edge.to);
                    }
                    seen.add(edge.to);
                }
            }
        }
        seen.forEach(node -> isSpent[node.id] = true);
        return null;
    }

    private Deque<Edge> pathBetween(Node start, Node end) {
        Deque<Edge> path = new ArrayDeque<>();
        for (Node node = end; node != start; node = reachedBy[node.id].from) {
            path.addFirst(reachedBy[node.id]);
        }
        return path;
    }
}
