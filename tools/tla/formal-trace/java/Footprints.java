package formal.tlc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.Action;
import tlc2.util.Context;
import tlc2.value.impl.Value;

/**
 * What each event may read and write, by variable and by entry. Two events commute if neither writes what the other
 * uses.
 *
 * <p>An invariant is something to write to as well. Two events that the same instance of it can see do not commute,
 * since it might fail between them in one order only.
 */
final class Footprints {
    /** Every event reads it. One whose footprint is unknown writes it. */
    private static final String EVERYTHING = "";
    /** As a key, it stands for a function's domain, which only a write of the whole can change. */
    private static final String DOMAIN = "\0";

    static final class Use {
        /** A variable's name, or a part of an invariant. */
        final Object subject;
        /** Null for all entries. */
        final String key;
        final boolean isWrite;

        private Use(Object subject, String key, boolean isWrite) {
            this.subject = subject;
            this.key = key;
            this.isWrite = isWrite;
        }
    }

    /** One call of an action in the next-state relation, with all that is evaluated around it. */
    private static final class Call {
        final List<Reads> parts;
        /** What is passed for each argument, as in {@link Reads.Read#keys}. */
        final List<Object> arguments = new ArrayList<>();

        Call(List<Reads> parts) {
            this.parts = parts;
        }
    }

    private final Steps steps;
    private final List<Recheck.Instance> watchers = new ArrayList<>();
    /** By action. It has a null where the action is taken in a way that is not understood. */
    private final Map<String, List<Call>> calls = new HashMap<>();
    private final boolean isKnown;

    Footprints(Steps steps) {
        this.steps = steps;
        Action next = steps.machine.tool.getNextStateSpec();
        isKnown = steps.obligations.addInstances(watchers) && next.con == Context.Empty
                && new Contents(steps.machine).gather(next.pred).variables() != null;
    }

    List<Use> of(Occurrence event) {
        List<Use> uses = new ArrayList<>(List.of(new Use(EVERYTHING, null, false)));
        boolean isNamed = event.shape.kind == Shape.Kind.ACTION || event.shape.kind == Shape.Kind.NO_STEP;
        if (!isKnown || !isNamed || !addObserved(event, uses)
                || event.shape.kind == Shape.Kind.ACTION && !addStep(event, uses)) {
            return List.of(new Use(EVERYTHING, null, true));
        }
        return uses;
    }

    private boolean addObserved(Occurrence event, List<Use> uses) {
        for (int index = 0; index < event.observed.length; index++) {
            String name = event.shape.observations[index].name;
            Recorded value = event.observed[index];
            if (!steps.observables.variables.containsKey(name)) {
                return false;
            }
            for (Recorded key : value.isPart && value.keys != null ? value.keys : new Recorded[] {null}) {
                uses.add(new Use(name, key == null ? null : keyOf(key), false));
            }
        }
        return true;
    }

    private boolean addStep(Occurrence event, List<Use> uses) {
        for (Call call : calls.computeIfAbsent(event.shape.action, this::callsOf)) {
            if (call == null || call.parts.stream().anyMatch(part -> part.isOpaque)) {
                return false;
            }
            for (Reads part : call.parts) {
                part.all.forEach(read -> uses.add(new Use(read.variable.toString(), keyOf(read, call, event), false)));
                part.written.forEach(write -> addWrite(write, keyOf(write, call, event), uses));
            }
        }
        return true;
    }

    private void addWrite(Reads.Read write, String key, List<Use> uses) {
        uses.add(new Use(write.variable.toString(), key, true));
        for (Recheck.Instance watcher : watchers) {
            if (watcher.reads(write.variable)) {
                uses.add(new Use(watcher, watcher.readsOneEntryOf(write.variable) ? key : null, true));
            }
        }
    }

    private static String keyOf(Reads.Read read, Call call, Occurrence event) {
        if (read.keys.isEmpty()) {
            return read.extent == Reads.Extent.DOMAIN ? DOMAIN : null;
        }
        Object key = read.entry();
        if (key instanceof Value) {
            return Objects.requireNonNullElse(Comparison.nameOf((Value) key), key.toString()).toLowerCase(Locale.ROOT);
        }
        int place = key == null || event.arguments == null ? -1 : call.arguments.indexOf(key);
        return place < 0 ? null : keyOf(event.arguments[place]);
    }

    /** The same for all that could match one value of the model's. */
    private static String keyOf(Recorded key) {
        if (key.kind == Recorded.Kind.WORD) {
            return key.text.equalsIgnoreCase(keyOf(key.items[0])) ? keyOf(key.items[0]) : null;
        }
        boolean isSimple = key.items == null && key.kind != Recorded.Kind.ANY;
        return !isSimple ? null : (key.text != null ? key.text : key.toValue().toString()).toLowerCase(Locale.ROOT);
    }

    private List<Call> callsOf(String name) {
        List<Call> found = new ArrayList<>();
        addCalls(steps.action(name), steps.relation.tree, List.of(), found);
        if (found.isEmpty()) {
            found.add(null);
        }
        return found;
    }

    private void addCalls(NamedAction action, ActionTree place, List<Reads> outer, List<Call> found) {
        if (!action.mentions.isIn(place.node)) {
            return;
        }
        List<Reads> around = new ArrayList<>(outer);
        boolean isFollowed = place.kind != ActionTree.Kind.LEAF && place.kind != ActionTree.Kind.CONDITION
                && place.kind != ActionTree.Kind.SUBSCRIPTED && !place.isRecursion();
        if (place.kind == ActionTree.Kind.CALL && action.isMeantBy(place.called)) {
            around.add(new Reads(steps.machine, place.node, place.scope));
            Call call = new Call(around);
            for (ExprOrOpArgNode argument : place.operands()) {
                Object passed = Reads.keyOf(argument, place.scope);
                call.arguments.add(passed instanceof FormalParamNode ? passed : null);
            }
            found.add(call);
            return;
        } else if (place.kind == ActionTree.Kind.CALL) {
            isFollowed &= !action.takesActions((OpApplNode) place.node);
        } else if (place.kind == ActionTree.Kind.EXISTS) {
            for (SemanticNode set : ((OpApplNode) place.node).getBdedQuantBounds()) {
                around.add(new Reads(steps.machine, set, place.scope));
            }
        } else if (place.kind == ActionTree.Kind.CONJUNCTION) {
            around.add(new Reads(steps.machine, place.node, place.scope, action.mentions::isIn));
            isFollowed = place.parts().stream().filter(part -> action.mentions.isIn(part.node)).count() == 1;
        }
        if (isFollowed) {
            place.parts().forEach(part -> addCalls(action, part, around, found));
        } else {
            found.add(null);
        }
    }
}
