package formal.tlc;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.impl.FastTool;
import tlc2.util.Context;
import tlc2.util.FP64;
import tlc2.util.IdThread;
import tlc2.value.impl.Value;
import util.SimpleFilenameToStream;

/** Follows a path through a model as far as it can, and describes where that ends. */
public final class Explore {
    private static final int MAX_LISTED = 200;

    private final ITool tool;
    /** Null before an initial state is chosen. */
    private TLCState here;

    private Explore(ITool tool) {
        this.tool = tool;
    }

    public static void main(String[] args) {
        FP64.Init(0);
        try {
            String root = Settings.text("root");
            new Explore(new FastTool(root, root, new SimpleFilenameToStream())).answer();
        } catch (RuntimeException | StackOverflowError failure) {
            String cause = failure.getMessage() == null ? failure.toString() : failure.getMessage();
            new Event("failed").with("cause", cause).print();
        }
        System.exit(0);
    }

    private void answer() {
        List<String> path = Settings.list("path");
        for (int index = 0; index < path.size(); index++) {
            Map.Entry<TLCState, Action> next = successors().get(path.get(index));
            if (next == null) {
                break;
            } else if (index >= Settings.integer("known", 0)) {
                describe("passed", next).print();
            }
            here = next.getKey();
            IdThread.setCurrentState(here);
        }
        String expression = Settings.text("expression");
        if (!expression.isEmpty()) {
            TLCState state = here == null ? TLCState.Empty : here;
            Value value = (Value) tool.eval(Search.definition(tool, expression), Context.Empty, state);
            value.deepNormalize();
            new Event("value").with("text", value.toString()).print();
            return;
        }
        for (int index = 0; here != null && index < tool.getInvariants().length; index++) {
            if (!tool.isValid(tool.getInvariants()[index], here)) {
                new Event("violated").with("definition", tool.getInvNames()[index]).print();
            }
        }
        List<Map.Entry<TLCState, Action>> choices = new ArrayList<>(successors().values());
        choices.stream().limit(MAX_LISTED).forEach(choice -> describe("choice", choice).print());
        if (choices.isEmpty() && here != null) {
            Guards.thatStopEachAction(tool, here)
                    .forEach(guard -> new Event("guard").with("conjunct", guard.describe()).print());
        }
        new Event("choices").with("count", choices.size()).print();
    }

    /** By their digests, each with its action. That of an initial state means nothing. */
    private Map<String, Map.Entry<TLCState, Action>> successors() {
        Map<String, Map.Entry<TLCState, Action>> found = new LinkedHashMap<>();
        for (Action action : here == null ? new Action[] {tool.getNextStateSpec()} : tool.getActions()) {
            StateVec states = here == null ? tool.getInitStates() : tool.getNextStates(action, here);
            for (int index = 0; index < states.size(); index++) {
                TLCState state = states.elementAt(index);
                if (here != null) {
                    state.setPredecessor(here);
                }
                found.putIfAbsent(Counterexample.digestOf(state), Map.entry(state, action));
            }
        }
        return found;
    }

    private Event describe(String event, Map.Entry<TLCState, Action> step) {
        TLCState state = step.getKey();
        StepName name = here == null ? null : StepName.of(tool, here, state);
        return new Event(event).with("digest", Counterexample.digestOf(state))
                .with("action", here == null ? null : name == null ? step.getValue().getName().toString() : name.call)
                .with("state", Counterexample.textOf(state));
    }
}
