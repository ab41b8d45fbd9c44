package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.TLCState;
import tlc2.tool.ToolGlobals;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.Value;

/**
 * A user's action over a raw event.
 *
 * <p>Each step that it makes must be the model's, so a mapping cannot add behaviours. It composes steps with
 * {@code \cdot}, which is evaluated here because TLC 1.7 cannot, and because each step must be checked.
 */
final class Mapping {
    /** The most steps that one event may stand for. It ends a recursion that makes no progress. */
    private static final int MAX_STEPS = 1000;

    final Mentions composition;
    /** The last step that the mapping made and the model does not allow. */
    TLCState forbidden;
    /** The place of the first formula that gave some variable no value, and yet fitted a step of the model. */
    String leftOpen;
    private final Machine machine;
    private final Relation relation;
    private final OpDefNode action;
    private int composed;

    Mapping(Machine machine, Relation relation, String name) {
        this.machine = machine;
        this.relation = relation;
        action = machine.definition(name);
        if (action == null) {
            String message = "the mapping defines no " + name + "(event). Define it, or set `mapping_action`.";
            throw new Refusal(name, message, machine.definitionsAt(ActionTree.ACTION_LEVEL));
        }
        if (action.getArity() < 1 || action.getArity() > 2) {
            throw new Refusal(name, name + " must take the event, or the event and its index in TraceEvents.");
        }
        composition = new Mentions(machine.tool, "\\cdot"::equals);
    }

    Formula of(Occurrence event, TLCState from) {
        Value raw = event.arguments[0].toValue();
        return action.getArity() == 1 ? machine.call(action, from, raw)
                : machine.call(action, from, raw, IntValue.gen(event.number + 1));
    }

    List<Move> moves(Formula formula, TLCState from) {
        List<Move> moves = new ArrayList<>(1);
        composed = 0;
        addMoves(formula.between(from, TLCState.Empty), from, null, moves);
        return moves;
    }

    static Formula operand(Formula composed, int index) {
        return composed.part(((OpApplNode) composed.node).getArgs()[index], composed.context);
    }

    private void addMoves(Formula formula, TLCState from, Move earlier, List<Move> moves) {
        if (!composition.isIn(formula.node)) {
            addSteps(formula, from, earlier, moves);
        } else if (formula.opcode() == ToolGlobals.OPCODE_cdot) {
            if (++composed > MAX_STEPS) {
                throw new IllegalStateException("The mapping composes over " + MAX_STEPS + " steps for one event.");
            }
            List<Move> firsts = new ArrayList<>();
            addMoves(operand(formula, 0), from, earlier, firsts);
            for (Move first : firsts) {
                addMoves(operand(formula, 1).between(first.to, TLCState.Empty), first.to, first, moves);
            }
            composed--;
        } else if (formula.isConjunction()) {
            addConjoined(formula.parts(), from, earlier, moves);
        } else {
            int opcode = formula.opcode();
            boolean isFollowed = formula.isChoice() || opcode <= 0 || opcode == ToolGlobals.OPCODE_ite
                    || opcode == ToolGlobals.OPCODE_case;
            List<Formula> parts = isFollowed ? formula.parts() : List.of();
            if (parts.isEmpty() && !formula.isChoice()) {
                throw new IllegalStateException(formula.node + (opcode == ToolGlobals.OPCODE_case
                        ? ": no condition of this CASE is true."
                        : ": \\cdot may be only under /\\, \\/, \\E, IF, CASE, LET and definitions."));
            }
            for (Formula part : parts) {
                addMoves(part, from, earlier, moves);
            }
        }
    }

    /** One conjunct makes the steps. The others are about the first and the last state. */
    private void addConjoined(List<Formula> conjuncts, TLCState from, Move earlier, List<Move> moves) {
        List<Formula> others = new ArrayList<>();
        Formula composing = null;
        for (Formula conjunct : conjuncts) {
            if (composing == null && composition.isIn(conjunct.node)) {
                composing = conjunct;
            } else if (composing != null || !Machine.isStateLevel(conjunct)) {
                others.add(conjunct);
            } else if (!conjunct.isTrue()) {
                return;
            }
        }
        List<Move> candidates = new ArrayList<>();
        addMoves(composing, from, earlier, candidates);
        for (Move move : candidates) {
            if (others.stream().allMatch(other -> other.between(from, move.to).isTrue())) {
                moves.add(move);
            }
        }
    }

    private void addSteps(Formula formula, TLCState from, Move earlier, List<Move> moves) {
        for (TLCState to : successors(formula, from)) {
            Move move = relation.allowed(from, to, earlier, formula);
            if (move == null) {
                forbidden = to;
            } else {
                moves.add(move);
            }
        }
    }

    private List<TLCState> successors(Formula formula, TLCState from) {
        try {
            return machine.successors(from, List.of(formula));
        } catch (RuntimeException failure) {
            if (Failure.isAssertion(failure)) {
                throw failure;
            }
            // A mapping may only describe the step, as in Len(log') = 3. The model then supplies the candidates.
            List<TLCState> candidates = candidates(from);
            candidates.removeIf(to -> !formula.between(from, to).isTrue());
            if (leftOpen == null && !candidates.isEmpty()) {
                leftOpen = formula.node.getLocation().toString();
            }
            return candidates;
        }
    }

    List<TLCState> candidates(TLCState from) {
        List<TLCState> candidates = relation.successors(from);
        candidates.add(from);
        return candidates;
    }
}
