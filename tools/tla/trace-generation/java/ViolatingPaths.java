package formal.tlc;

import formal.tlc.TransitionGraph.Edge;
import formal.tlc.TransitionGraph.Node;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import tla2sany.semantic.ExprNode;

/** The shortest paths that end in their first violation of an invariant. No two look alike through the view. */
final class ViolatingPaths {
    private static final int FAR = Integer.MAX_VALUE / 2;

    private final TraceFiles files;
    private final Set<Node> violations = new LinkedHashSet<>();
    private final TransitionGraph graph;
    /** By node: the steps to the nearest violation. */
    private int[] distance;
    private int bundles;

    /** The paths that look alike so far: one for each state in which they end. */
    private final class Bundle {
        private final int number = bundles++;
        private final Bundle parent;
        private final int steps;
        private final Map<Node, Edge> ends = new LinkedHashMap<>();
        private int leastLength = FAR;

        Bundle(Bundle parent) {
            this.parent = parent;
            this.steps = parent == null ? 0 : parent.steps + 1;
        }

        void add(Node end, Edge lastStep) {
            ends.putIfAbsent(end, lastStep);
            leastLength = Math.min(leastLength, steps + distance[end.id]);
        }

        Node violation() {
            return ends.keySet().stream().filter(violations::contains).findFirst().orElse(null);
        }
    }

    ViolatingPaths(Machine machine, TraceFiles files) {
        this.files = files;
        ExprNode invariant = machine.stateFunction(TraceSettings.PREDICATES.get(0));
        graph = new TransitionGraph(machine, false, (node, state) -> {
            boolean holds = machine.holds(invariant, state);
            if (!holds) {
                violations.add(node);
            }
            return holds;
        });
    }

    void write(Event outcome) throws IOException {
        List<Bundle> found = search(outcome);
        if (found.isEmpty() && !TraceSettings.WANTS_EXAMPLE) {
            throw new Refusal(graph.goesOn() ? "violation_too_far" : "invariant_holds",
                    TraceSettings.PREDICATE_NAMES.get(0));
        } else if (found.isEmpty()) {
            outcome.with("example_length", writeExample());
        }
        files.meta.put("description", "A path that violates " + TraceSettings.PREDICATE_NAMES.get(0));
        for (Bundle bundle : found) {
            Deque<Edge> path = new ArrayDeque<>();
            Node at = bundle.violation();
            for (Bundle each = bundle; each.parent != null; each = each.parent) {
                path.addFirst(each.ends.get(at));
                at = path.getFirst().from;
            }
            TransitionGraph.write(files, path, bundle.violation());
        }
    }

    /** Goes no deeper than it must to have enough paths. */
    private List<Bundle> search(Event outcome) {
        List<Bundle> found = shortestWithin(0);
        for (int depth = 1; found.size() < TraceSettings.COUNT && depth <= TraceSettings.LENGTH; depth++) {
            try {
                while (graph.expandWithin(depth)) {
                    continue;
                }
            } catch (Refusal refusal) {
                if (found.isEmpty() || !refusal.reason.equals("too_many_transitions")) {
                    throw refusal;
                }
                outcome.with("stopped_at_depth", depth - 1);
                break;
            }
            if (graph.isComplete()) {
                return shortestWithin(TraceSettings.LENGTH);
            }
            found = shortestWithin(depth);
        }
        return found;
    }

    private void measureDistances() {
        List<List<Node>> sources = new ArrayList<>();
        graph.nodes.forEach(node -> sources.add(new ArrayList<>(0)));
        graph.nodes.forEach(node -> node.edges.forEach(edge -> sources.get(edge.to.id).add(node)));
        distance = new int[sources.size()];
        Arrays.fill(distance, FAR);
        violations.forEach(node -> distance[node.id] = 0);
        Deque<Node> queue = new ArrayDeque<>(violations);
        for (Node node = queue.poll(); node != null; node = queue.poll()) {
            for (Node source : sources.get(node.id)) {
                if (distance[source.id] == FAR) {
                    distance[source.id] = distance[node.id] + 1;
                    queue.add(source);
                }
            }
        }
    }

    /** Best first. The distances are exact, so each bundle that is taken up leads to a result. */
    private List<Bundle> shortestWithin(int length) {
        List<Bundle> found = new ArrayList<>();
        if (violations.isEmpty()) {
            return found;
        }
        measureDistances();
        PriorityQueue<Bundle> queue = new PriorityQueue<>(Comparator.<Bundle>comparingInt(each -> each.leastLength)
                .thenComparingInt(each -> -each.steps).thenComparingInt(each -> each.number));
        Map<Long, Bundle> byView = new LinkedHashMap<>();
        graph.nodes.stream().takeWhile(node -> node.depth == 0)
                .forEach(node -> byView.computeIfAbsent(node.view, view -> new Bundle(null)).add(node, null));
        while (found.size() < TraceSettings.COUNT) {
            byView.values().stream().filter(each -> each.leastLength <= Math.min(length, FAR - 1)).forEach(queue::add);
            byView.clear();
            Bundle bundle = queue.poll();
            if (bundle == null) {
                break;
            }
            if (bundle.violation() != null) {
                found.add(bundle);
            }
            bundle.ends.keySet().forEach(end -> end.edges.forEach(
                    edge -> byView.computeIfAbsent(edge.to.view, view -> new Bundle(bundle)).add(edge.to, edge)));
        }
        return found;
    }

    /** Writes a behaviour that is as long as any, up to the limit, and returns its steps. */
    private int writeExample() throws IOException {
        int[] longest = new int[graph.nodes.size()];
        for (boolean hasGrown = true; hasGrown;) {
            hasGrown = false;
            for (Node node : graph.nodes) {
                for (Edge edge : node.edges) {
                    int steps = Math.min(longest[edge.to.id] + 1, TraceSettings.LENGTH);
                    hasGrown |= steps > longest[node.id];
                    longest[node.id] = Math.max(longest[node.id], steps);
                }
            }
        }
        Node at = graph.nodes.stream().takeWhile(node -> node.depth == 0)
                .max(Comparator.comparingInt(node -> longest[node.id])).orElseThrow();
        Deque<Edge> path = new ArrayDeque<>();
        for (int left = longest[at.id]; left > 0; left--) {
            int afterwards = left - 1;
            path.add(at.edges.stream().filter(edge -> longest[edge.to.id] >= afterwards)
                    .min(Comparator.comparing(edge -> edge.to == edge.from)).orElseThrow());
            at = path.getLast().to;
        }
        TransitionGraph.write(files, path, at);
        return path.size();
    }
}
