package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.TLCState;

/** What the model can do in a state: for an event, or unseen. */
final class Steps {
    final Machine machine;
    final Relation relation;
    final Observables observables;
    final Obligations obligations;
    /** Null without one. */
    final Mapping mapping;
    final List<NamedAction> hidden = new ArrayList<>();
    private final List<OpDefNode> constraints = new ArrayList<>();
    private final Map<String, NamedAction> actions = new HashMap<>();
    private Footprints footprints;

    Steps(Machine machine) {
        this.machine = machine;
        relation = new Relation(machine);
        observables = new Observables(machine);
        obligations = new Obligations(machine);
        mapping = TraceSettings.MAPPING.isEmpty() ? null : new Mapping(machine, relation, TraceSettings.MAPPING);
        for (String name : TraceSettings.HIDDEN_ACTIONS) {
            try {
                hidden.add(action(name));
            } catch (Refusal unknown) {
                throw new Refusal(name, "`hidden_actions`: " + unknown.getMessage(), unknown.candidates);
            }
        }
        TraceSettings.CONSTRAINTS.forEach(name -> constraints.add(machine.definition(name)));
    }

    Footprints footprints() {
        footprints = footprints != null ? footprints : new Footprints(this);
        return footprints;
    }

    NamedAction action(String name) {
        return actions.computeIfAbsent(name, unused -> new NamedAction(machine, relation, name));
    }

    /** Refuses names and numbers of arguments that the model does not have. */
    void require(Shape shape) {
        for (Shape.Observation observation : shape.observations) {
            observables.require(observation.name, observation.hasArgument ? 1 : 0);
        }
        if (shape.kind != Shape.Kind.ACTION) {
            return;
        }
        NamedAction action = action(shape.action);
        int arity = action.definition.getArity();
        if (shape.argumentCount >= 0 && shape.argumentCount != arity) {
            throw new Refusal(shape.action, shape.action + " takes " + arity + (arity == 1 ? " argument" : " arguments")
                    + ", and this event has " + shape.argumentCount + ". Give all of them, or leave out `args`.");
        }
        if (shape.argumentCount < 0 && arity > 0 && !action.isInRelation) {
            throw new Refusal(shape.action, notInRelation(action) + " Give the event `args`.");
        }
    }

    void requireHiddenActionsFor(TraceFile trace) {
        for (NamedAction action : hidden) {
            if (!action.isInRelation && action.definition.getArity() > trace.log.identities.items.length) {
                throw new Refusal(action.name, "`hidden_actions`: " + notInRelation(action));
            }
        }
    }

    private static String notInRelation(NamedAction action) {
        return "the next-state relation never calls " + action.name + ", so its arguments cannot be found.";
    }

    /** The moves that fit all that the event says. */
    List<Move> fitting(Occurrence event, TLCState from) {
        if (!observables.agree(event, true, from)) {
            return List.of();
        }
        List<Move> moves = enabled(event, from);
        moves.removeIf(move -> !observables.agree(event, false, move.to));
        if (event.shape.kind == Shape.Kind.ANY_STEP) {
            moves.replaceAll(move -> relation.allowed(from, move.to, null));
        }
        for (int index = 1; index < moves.size() && !event.shape.hasHadChoice; index++) {
            event.shape.hasHadChoice = moves.get(index).to.fingerPrint() != moves.get(0).to.fingerPrint()
                    && !event.hasUnknownArgument();
        }
        return moves;
    }

    /** The moves of the event's action, whatever it says of the states. */
    List<Move> enabled(Occurrence event, TLCState from) {
        if (event.shape.kind == Shape.Kind.ACTION) {
            return action(event.shape.action).moves(from, event.arguments);
        }
        if (event.shape.kind == Shape.Kind.MAPPED) {
            return mapping.moves(mapping.of(event, from), from);
        }
        List<Move> moves = new ArrayList<>();
        if (event.shape.kind == Shape.Kind.ANY_STEP) {
            relation.successors(from).forEach(to -> moves.add(new Move(to, null, null)));
        }
        moves.add(new Move(from, null, null));
        return moves;
    }

    List<Move> hiddenMoves(NamedAction action, TLCState from, TraceFile trace) {
        List<Move> moves = new ArrayList<>();
        if (action.isInRelation) {
            moves.addAll(action.moves(from, null));
        } else {
            addForIdentities(action, from, trace.log.identities.items, new Recorded[0], moves);
        }
        for (OpDefNode constraint : constraints) {
            moves.removeIf(move -> !(constraint.getLevel() == ActionTree.ACTION_LEVEL
                    ? machine.call(constraint, from).between(from, move.to)
                    : machine.call(constraint, move.to)).isTrue());
        }
        return moves;
    }

    private static void addForIdentities(
            NamedAction action, TLCState from, Recorded[] identities, Recorded[] chosen, List<Move> moves) {
        if (chosen.length == action.definition.getArity()) {
            moves.addAll(action.moves(from, chosen));
            return;
        }
        for (Recorded identity : identities[chosen.length].items) {
            Recorded[] longer = Arrays.copyOf(chosen, chosen.length + 1);
            longer[chosen.length] = identity;
            addForIdentities(action, from, identities, longer, moves);
        }
    }
}
