package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.TLCState;
import tlc2.tool.ToolGlobals;

/** Finds the conjunct that keeps a formula from holding: among its alternatives, in the one that gets furthest. */
final class Blame {
    private static final int MAX_FORMULAS = 200_000;
    /** A whole step of a composition counts for more than any conjuncts. */
    private static final int STEP = 1000;

    /** The conjuncts that are still to be met. */
    private static final class Goals {
        final Formula first;
        /** The calls that lead to it, the innermost first. */
        final Goals calls;
        final Goals rest;

        Goals(Formula first, Goals calls, Goals rest) {
            this.first = first;
            this.calls = calls;
            this.rest = rest;
        }
    }

    /** How many conjuncts held before the culprit, or -1 if none was found. */
    int progress = -1;
    private final Machine machine;
    private final Mapping mapping;
    private final Set<SemanticNode> equallyFar = Collections.newSetFromMap(new IdentityHashMap<>());
    private Goals culprit;
    private Formula culpritWithStates;
    private Throwable failure;
    private int formulas;

    /** {@code mapping} may be null. */
    Blame(Machine machine, Mapping mapping) {
        this.machine = machine;
        this.mapping = mapping;
    }

    /** {@code to} is {@link TLCState#Empty} unless the next state is known. */
    void examine(List<Formula> conjuncts, TLCState from, TLCState to) {
        explore(prepend(conjuncts, null, null), from, to, List.of(), 0);
    }

    boolean hasFailedToEvaluate() {
        return failure != null;
    }

    private static Goals prepend(List<Formula> conjuncts, Goals calls, Goals rest) {
        Goals goals = rest;
        for (int index = conjuncts.size() - 1; index >= 0; index--) {
            goals = new Goals(conjuncts.get(index), calls, goals);
        }
        return goals;
    }

    private void explore(Goals goals, TLCState from, TLCState to, List<Formula> assignments, int held) {
        if (goals == null || formulas++ > MAX_FORMULAS) {
            return;
        }
        Formula formula = goals.first.between(from, to);
        int opcode = formula.opcode();
        try {
            if (opcode == ToolGlobals.OPCODE_cdot && mapping != null) {
                exploreComposition(goals, formula, from, held);
            } else if (formula.isConjunction() || opcode == ToolGlobals.OPCODE_bf
                    || opcode == ToolGlobals.OPCODE_implies) {
                explore(prepend(formula.parts(), goals.calls, goals.rest), from, to, assignments, held);
            } else if (isAtom(formula) || formula.parts().isEmpty()) {
                exploreAtom(goals, formula, from, to, assignments, held);
            } else {
                Goals calls = formula.definition() == null ? goals.calls : new Goals(formula, null, goals.calls);
                for (Formula part : formula.parts()) {
                    explore(new Goals(part, calls, goals.rest), from, to, assignments, held);
                }
            }
        } catch (RuntimeException | StackOverflowError thrown) {
            if (failure == null) {
                failure = thrown;
                culprit = goals;
                culpritWithStates = formula;
                progress = Integer.MAX_VALUE / 2;
            }
        }
    }

    /** Of a guard that has alternatives, no single one is to blame. */
    private static boolean isAtom(Formula formula) {
        return formula.opcode() == ToolGlobals.OPCODE_sa || (formula.isChoice() && Machine.isStateLevel(formula));
    }

    private void exploreAtom(Goals goals, Formula atom, TLCState from, TLCState to, List<Formula> earlier, int held) {
        List<Formula> assignments = earlier;
        List<TLCState> states;
        if (Machine.isStateLevel(atom) && atom.opcode() > 0 || (earlier.isEmpty() && to.allAssigned())) {
            states = atom.isTrue() ? List.of(to) : List.of();
        } else {
            assignments = new ArrayList<>(earlier);
            assignments.add(atom);
            states = machine.partialSuccessors(from, assignments);
        }
        if (!states.isEmpty()) {
            explore(goals.rest, from, states.get(0), assignments, held + 1);
        } else if (held > progress) {
            progress = held;
            culprit = goals;
            culpritWithStates = atom;
            equallyFar.clear();
        } else if (held == progress && atom.node != culprit.first.node) {
            equallyFar.add(atom.node);
        }
    }

    private void exploreComposition(Goals goals, Formula composed, TLCState from, int held) {
        List<Move> wholes = mapping.moves(composed, from);
        for (Move whole : wholes) {
            explore(goals.rest, from, whole.to, List.of(), held + 2 * STEP);
        }
        if (wholes.isEmpty()) {
            Formula first = Mapping.operand(composed, 0);
            explore(new Goals(first, goals.calls, null), from, TLCState.Empty, List.of(), held);
            for (Move move : mapping.moves(first, from)) {
                Goals second = new Goals(Mapping.operand(composed, 1), goals.calls, null);
                explore(second, move.to, TLCState.Empty, List.of(), held + STEP);
            }
        }
    }

    /** Null if nothing was found. */
    Map<String, Object> describe() {
        if (culprit == null) {
            return null;
        }
        List<String> calls = new ArrayList<>();
        for (Goals call = culprit.calls; call != null; call = call.rest) {
            calls.add(0, Culprit.call(call.first));
        }
        Map<String, Object> description = Culprit.describe(culpritWithStates, calls);
        description.put("equally_far", failure == null ? equallyFar.size() : 0);
        return description;
    }
}
