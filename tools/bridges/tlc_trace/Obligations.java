package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.Action;
import tlc2.tool.TLCState;

/** The cfg's invariants and properties, as far as a finite behaviour can violate them. */
final class Obligations {
    /** What TLC made of an invariant, or of one conjunct of a property. */
    static final class Part {
        /** As in {@code expect}. */
        final String kind;
        final String name;
        final Action formula;

        private Part(String kind, String name, Action formula) {
            this.kind = kind;
            this.name = name;
            this.formula = formula;
        }
    }

    /** The properties that have a part which only an endless behaviour can violate. */
    final Set<String> unchecked = new LinkedHashSet<>();
    private final Machine machine;
    /** By property, all that its definition is made of. */
    private final Map<String, Set<Object>> contents = new LinkedHashMap<>();
    private final List<Part> initially = new ArrayList<>();
    private final List<Part> inStates = new ArrayList<>();
    private final List<Part> inSteps = new ArrayList<>();

    Obligations(Machine machine) {
        this.machine = machine;
        for (String property : Settings.PROPERTIES) {
            contents.put(property, Collections.newSetFromMap(new IdentityHashMap<>()));
            gather(machine.definition(property).getBody(), contents.get(property));
        }
        List<String> listed = Settings.names("formal.invariants");
        Action[] invariants = machine.tool.getInvariants();
        for (int index = 0; index < invariants.length; index++) {
            String name = machine.tool.getInvNames()[index];
            inStates.add(listed.contains(name) ? new Part("invariant", name, invariants[index])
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

    private void gather(SemanticNode node, Set<Object> found) {
        if (node == null || !found.add(node)) {
            return;
        }
        if (node instanceof SubstInNode) {
            found.add(((SubstInNode) node).getSubsts());
        }
        Object meaning = node instanceof OpApplNode ? machine.tool.lookup(((OpApplNode) node).getOperator()) : null;
        if (meaning instanceof OpDefNode) {
            gather(((OpDefNode) meaning).getBody(), found);
        }
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            gather(children[index], found);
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
        Part violated = violatedIn(state);
        return violated != null ? violated : firstFalse(initially, state, TLCState.Empty);
    }

    Part violatedIn(TLCState state) {
        return firstFalse(inStates, state, TLCState.Empty);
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
        violated = violated != null ? violated : violatedIn(move.earlier.to);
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
