package formal.tlc;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.Action;
import tlc2.tool.TLCState;
import tlc2.util.Context;
import util.UniqueString;

/** The cfg's invariants and properties, as far as a finite behaviour can violate them. */
final class Obligations {
    /** What TLC made of an invariant, or of one conjunct of a property. */
    final class Part {
        /** As in {@code expect}. */
        final String kind;
        final String name;
        final Action formula;
        /** The variables that it reads, or null if its value may depend on more. */
        private final List<UniqueString> reads;
        private Recheck recheck;

        private Part(String kind, String name, Action formula) {
            this.kind = kind;
            this.name = name;
            this.formula = formula;
            reads = formula.con == Context.Empty ? new Contents(machine).gather(formula.pred).variables() : null;
        }

        private boolean isUnaffected(TLCState from, TLCState to) {
            for (int index = 0; reads != null && index < reads.size(); index++) {
                if (from.lookup(reads.get(index)) != to.lookup(reads.get(index))) {
                    return false;
                }
            }
            return reads != null;
        }

        private Recheck recheck() {
            recheck = recheck != null ? recheck : new Recheck(machine, formula.pred);
            return recheck;
        }

        private boolean stillHolds(TLCState state, Changes changes) {
            Formula now = Formula.of(machine.tool, state, TLCState.Empty, formula.pred, formula.con);
            return reads == null ? machine.tool.isValid(formula, state, TLCState.Empty)
                    : recheck().stillHolds(now, changes);
        }
    }

    /** The properties that have a part which only an endless behaviour can violate. */
    final Set<String> unchecked = new LinkedHashSet<>();
    private final Machine machine;
    /** By property, all that its definition is made of. */
    private final Map<String, Contents> contents = new LinkedHashMap<>();
    private final List<Part> initially = new ArrayList<>();
    private final List<Part> inStates = new ArrayList<>();
    private final List<Part> inSteps = new ArrayList<>();

    Obligations(Machine machine) {
        this.machine = machine;
        for (String property : Settings.PROPERTIES) {
            contents.put(property, new Contents(machine).gather(machine.definition(property).getBody()));
        }
        Action[] invariants = machine.tool.getInvariants();
        for (int index = 0; index < invariants.length; index++) {
            String name = machine.tool.getInvNames()[index];
            inStates.add(TraceSettings.INVARIANTS.contains(name) ? new Part("invariant", name, invariants[index])
                    : partOfProperty(invariants[index]));
        }
        for (Action formula : machine.tool.getImpliedActions()) {
            inSteps.add(partOfProperty(formula));
        }
        for (Action formula : machine.tool.getImpliedInits()) {
            if (TraceSettings.TRUSTS_INITIAL_STATE) {
                unchecked.addAll(ownersOf(formula));
            } else {
                initially.add(partOfProperty(formula));
            }
        }
        for (Action formula : machine.tool.getImpliedTemporals()) {
            unchecked.addAll(ownersOf(formula));
        }
    }

    /** TLC splits properties into parts, and forgets where each came from. In doubt, it may be any of them. */
    private List<String> ownersOf(Action formula) {
        List<String> owners = new ArrayList<>(contents.keySet());
        SemanticNode node = formula.pred;
        for (; node instanceof SubstInNode; node = ((SubstInNode) node).getBody()) {
            Object substitutions = ((SubstInNode) node).getSubsts();
            owners.removeIf(property -> !contents.get(property).contains(substitutions));
        }
        SemanticNode innermost = node;
        owners.removeIf(property -> !contents.get(property).contains(innermost));
        return owners.isEmpty() ? Settings.PROPERTIES : owners;
    }

    private Part partOfProperty(Action formula) {
        return new Part("property", String.join(" or ", ownersOf(formula)), formula);
    }

    /** Null if there is none. */
    Part violatedInitially(TLCState state) {
        Part violated = firstFalse(inStates, state, TLCState.Empty);
        return violated != null ? violated : firstFalse(initially, state, TLCState.Empty);
    }

    /** All hold in {@code earlier}. Invariants can cost far more than a step, which affects few of them. */
    Part violatedIn(TLCState state, TLCState earlier) {
        Changes changes = inStates.isEmpty() ? null : new Changes(earlier, state);
        for (Part part : inStates) {
            if (!part.isUnaffected(earlier, state) && !part.stillHolds(state, changes)) {
                return part;
            }
        }
        return null;
    }

    /** False if the order of any two steps may matter to some obligation. */
    boolean addInstances(List<Recheck.Instance> found) {
        return inSteps.isEmpty() && inStates.stream()
                .allMatch(part -> part.reads != null && part.recheck().addInstances(List.of(), found));
    }

    Part violatedBetween(TLCState from, TLCState to) {
        return firstFalse(inSteps, from, to);
    }

    /** In any step of the move, or in any state on the way. The state that it ends in is left to the caller. */
    Part violatedDuring(TLCState from, Move move) {
        if (move.earlier == null) {
            return violatedBetween(from, move.to);
        }
        Part violated = violatedDuring(from, move.earlier);
        violated = violated != null ? violated : violatedIn(move.earlier.to, from);
        return violated != null ? violated : violatedBetween(move.earlier.to, move.to);
    }

    private Part firstFalse(List<Part> parts, TLCState from, TLCState to) {
        for (Part part : parts) {
            if (!machine.tool.isValid(part.formula, from, to)) {
                return part;
            }
        }
        return null;
    }
}
