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
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.semantic.ThmOrAssumpDefNode;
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

        private Part(String kind, String name, Action formula) {
            this.kind = kind;
            this.name = name;
            this.formula = formula;
            reads = formula.con == Context.Empty ? variablesIn(formula.pred) : null;
        }

        private boolean isUnaffected(TLCState from, TLCState to) {
            for (int index = 0; reads != null && index < reads.size(); index++) {
                if (from.lookup(reads.get(index)) != to.lookup(reads.get(index))) {
                    return false;
                }
            }
            return reads != null;
        }
    }

    private static final Set<String> IMPURE = Set.of("TLCGet", "TLCSet", "RandomElement", "JavaTime");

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
        SymbolNode operator = node instanceof OpApplNode ? ((OpApplNode) node).getOperator()
                : node instanceof OpArgNode ? ((OpArgNode) node).getOp() : null;
        // Both as written and as replaced, since a Java override hides what the definition reads.
        for (Object meaning : operator == null ? List.of() : List.of(operator, machine.tool.lookup(operator))) {
            if (meaning instanceof OpDefNode || meaning instanceof ThmOrAssumpDefNode) {
                gather(meaning instanceof OpDefNode ? ((OpDefNode) meaning).getBody()
                        : ((ThmOrAssumpDefNode) meaning).getBody(), found);
            }
        }
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            gather(children[index], found);
        }
    }

    private List<UniqueString> variablesIn(SemanticNode formula) {
        Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>());
        gather(formula, parts);
        Set<SymbolNode> used = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Object part : parts) {
            if (part instanceof OpApplNode) {
                used.add(((OpApplNode) part).getOperator());
            }
        }
        if (used.stream().anyMatch(symbol -> IMPURE.contains(symbol.getName().toString()))) {
            return null;
        }
        List<UniqueString> variables = new ArrayList<>();
        for (SymbolNode variable : machine.root.getVariableDecls()) {
            // By name, which is how TLC finds the value of one that an instance does not substitute.
            if (used.stream().anyMatch(symbol -> symbol.getName().equals(variable.getName()))) {
                variables.add(variable.getName());
            }
        }
        return variables;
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

    /** All hold in {@code earlier}. Invariants can cost far more than a step, which leaves most of them as they were. */
    Part violatedIn(TLCState state, TLCState earlier) {
        for (Part part : inStates) {
            if (!part.isUnaffected(earlier, state) && !machine.tool.isValid(part.formula, state, TLCState.Empty)) {
                return part;
            }
        }
        return null;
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
