package formal.tlc;

import formal.tlc.TransitionGraph.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tla2sany.semantic.ExprNode;

/** A shortest path to each goal. */
final class GoalPaths {
    private GoalPaths() {}

    static void write(Machine machine, TraceFiles files) throws IOException {
        List<ExprNode> goals = new ArrayList<>();
        TraceSettings.PREDICATES.forEach(name -> goals.add(machine.stateFunction(name)));
        List<Node> reached = Arrays.asList(new Node[goals.size()]);
        TransitionGraph graph = new TransitionGraph(machine, true, (node, state) -> {
            for (int index = 0; index < goals.size(); index++) {
                if (reached.get(index) == null && machine.holds(goals.get(index), state)) {
                    reached.set(index, node);
                }
            }
            return true;
        });
        while (reached.contains(null)) {
            if (!graph.expandWithin(TraceSettings.LENGTH)) {
                String goal = TraceSettings.PREDICATE_NAMES.get(reached.indexOf(null));
                throw new Refusal(graph.goesOn() ? "goal_too_far" : "goal_unreachable", goal);
            }
        }
        for (int index = 0; index < goals.size(); index++) {
            files.meta.put("description", "A shortest path to " + TraceSettings.PREDICATE_NAMES.get(index));
            TransitionGraph.write(files, TransitionGraph.shortestPathTo(reached.get(index)), reached.get(index));
        }
    }
}
