package formal.tlc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tlc2.tool.TLCState;

/** The next-state relation, and the names of its steps. */
final class Relation {
    final ActionTree tree;
    private final Machine machine;
    private final StepNames names;
    private final Map<String, Mentions> byAction = new HashMap<>();

    Relation(Machine machine) {
        this.machine = machine;
        names = new StepNames(machine.tool);
        tree = names.tree;
    }

    Formula whole(TLCState from) {
        return Formula.next(machine.tool, from, TLCState.Empty);
    }

    /** The actions that are neither among {@code taken}, nor in a group that is. */
    Set<String> actionsOutside(Set<String> taken) {
        return tree.namesOutside(name -> taken.contains(name)
                || taken.contains(name.substring(name.lastIndexOf('!') + 1)));
    }

    /** {@code earlier} and then this step, or null if it is neither a step of the relation nor stuttering. */
    Move allowed(TLCState from, TLCState to, Move earlier) {
        if (from.fingerPrint() == to.fingerPrint()) {
            return new Move(from, null, earlier);
        }
        String action = actionOf(from, to);
        return action == null ? null : new Move(to, action, earlier);
    }

    /** The same, for a step that {@code maker} has made. */
    Move allowed(TLCState from, TLCState to, Move earlier, Formula maker) {
        try {
            Clue clue = from.fingerPrint() == to.fingerPrint() ? null : Clue.in(maker.between(from, to), this::called);
            Branch way = clue == null ? null : names.find(from, to, clue::partsOf);
            return way != null ? new Move(to, way.name(), earlier) : allowed(from, to, earlier);
        } catch (RuntimeException misled) {
            return allowed(from, to, earlier);
        }
    }

    private Mentions called(String action) {
        Mentions mentions = byAction.computeIfAbsent(action, unused -> Mentions.ofAction(machine.tool, action));
        return mentions.isIn(tree.node) ? mentions : null;
    }

    /** Null if the relation does not allow the step. */
    String actionOf(TLCState from, TLCState to) {
        try {
            Branch way = names.find(from, to);
            return way == null ? null : way.name();
        } catch (RuntimeException incomparable) {
            // Testing another action against this step may compare values of different types. Generating does not.
            for (TLCState successor : successors(from)) {
                if (successor.fingerPrint() == to.fingerPrint()) {
                    return tree.name;
                }
            }
            return null;
        }
    }

    List<TLCState> successors(TLCState from) {
        return machine.successors(from, List.of(whole(from)));
    }
}
