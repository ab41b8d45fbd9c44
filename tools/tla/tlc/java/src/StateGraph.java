package formal.tlc;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;

/** Prints the first states that a search finds, and the steps between them. */
final class StateGraph {
    private static final int MAX_EDGES = 20 * Settings.GRAPH_STATES;

    private final ITool tool;
    private final Map<Long, Integer> numberByFingerprint = new HashMap<>();
    private final Set<List<Object>> edges = new HashSet<>();
    private boolean isTruncated;

    StateGraph(ITool tool) {
        this.tool = tool;
    }

    synchronized void initial(TLCState state) {
        number(state, true);
    }

    synchronized void step(TLCState from, TLCState to, Action action) {
        Integer source = numberByFingerprint.get(from.fingerPrint());
        Integer target = source == null ? null : number(to, false);
        if (target == null || edges.size() == MAX_EDGES) {
            isTruncated = true;
            return;
        }
        StepName name = StepName.of(tool, from, to);
        String label = name == null ? action.getName().toString() : name.call;
        if (edges.add(List.of(source, target, label))) {
            new Event("graph_edge").with("from", source).with("to", target).with("action", label).print();
        }
    }

    synchronized void report() {
        new Event("graph_end").with("truncated", isTruncated).print();
    }

    private Integer number(TLCState state, boolean isInitial) {
        long fingerprint = state.fingerPrint();
        if (!numberByFingerprint.containsKey(fingerprint)) {
            if (numberByFingerprint.size() == Settings.GRAPH_STATES) {
                isTruncated = true;
                return null;
            }
            numberByFingerprint.put(fingerprint, numberByFingerprint.size());
            new Event("graph_state").with("initial", isInitial).with("text", Counterexample.textOf(state)).print();
        }
        return numberByFingerprint.get(fingerprint);
    }
}
