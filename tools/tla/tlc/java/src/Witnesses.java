package formal.tlc;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.util.Context;

/** Looks for a state for each {@code reachable} predicate, and a step for each {@code must_fire} action. */
final class Witnesses {
    private final ITool tool;
    private final Map<String, Action> unreached = new ConcurrentHashMap<>();
    private final List<ActionFinder> unfired = new CopyOnWriteArrayList<>();
    private final List<String> reached = new CopyOnWriteArrayList<>();

    Witnesses(ITool tool) {
        this.tool = tool;
        for (String name : Settings.REACHABLE) {
            unreached.put(name, new Action(Search.definition(tool, name), Context.Empty));
        }
        for (String name : Settings.MUST_FIRE) {
            unfired.add(new ActionFinder(tool, name));
        }
    }

    void state(TLCState state) {
        if (unreached.isEmpty()) {
            return;
        }
        for (Map.Entry<String, Action> predicate : unreached.entrySet()) {
            String name = predicate.getKey();
            try {
                if (tool.isValid(predicate.getValue(), state) && unreached.remove(name) != null) {
                    reached.add(name);
                }
            } catch (RuntimeException error) {
                unreached.remove(name);
                new Event("predicate_failed").with("name", name).with("cause", String.valueOf(error.getMessage()))
                        .with("state", state.toString()).print();
            }
        }
    }

    void step(TLCState from, TLCState to) {
        state(to);
        if (unfired.isEmpty()) {
            return;
        }
        for (ActionFinder action : unfired) {
            if (action.occursIn(from, to)) {
                unfired.remove(action);
            }
        }
    }

    boolean areMissing() {
        return !unreached.isEmpty() || !unfired.isEmpty();
    }

    Collection<Action> unreached() {
        return unreached.values();
    }

    List<String> reached() {
        return reached;
    }

    List<String> fired() {
        List<String> fired = new ArrayList<>(Settings.MUST_FIRE);
        for (ActionFinder action : unfired) {
            fired.remove(action.name);
        }
        return fired;
    }
}
