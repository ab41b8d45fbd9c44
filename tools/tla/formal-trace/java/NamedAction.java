package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.TLCState;
import tlc2.tool.ToolGlobals;
import tlc2.value.impl.Value;

/**
 * The steps that the next-state relation takes by way of one action.
 *
 * <p>It follows the relation down to each call of the action, and lets TLC evaluate only that call and the conjuncts
 * around it. The relation so decides which arguments are allowed, and gives them their types.
 */
final class NamedAction {
    /** One way to the action. */
    static final class Route {
        /** Together, they make the step. */
        final List<Formula> conjuncts;
        /** The conjunct that is the call or, unless {@code isCall}, has it somewhere inside. */
        final Formula end;
        final boolean isCall;
        /** Where {@code end} is in the relation. Null if the action is not in it. */
        final ActionTree place;

        private Route(Around around, Formula end, boolean isCall, ActionTree place) {
            conjuncts = new ArrayList<>(around.before);
            conjuncts.add(end);
            conjuncts.addAll(around.after);
            this.end = end;
            this.isCall = isCall;
            this.place = place;
        }
    }

    private static final class Around {
        static final Around NOTHING = new Around(List.of(), List.of());

        final List<Formula> before;
        final List<Formula> after;

        Around(List<Formula> before, List<Formula> after) {
            this.before = before;
            this.after = after;
        }
    }

    final String name;
    final OpDefNode definition;
    /** Otherwise it is called directly, and the relation must allow each step that it makes. */
    final boolean isInRelation;
    final Mentions mentions;
    private final Machine machine;
    private final Relation relation;
    private final Arguments witnesses;

    NamedAction(Machine machine, Relation relation, String name) {
        this.machine = machine;
        this.relation = relation;
        this.name = name;
        mentions = Mentions.ofAction(machine.tool, name);
        witnesses = new Arguments(machine.tool, mentions, this::isMeantBy);
        OpDefNode inRoot = machine.definition(name);
        boolean hasKnownInstance = inRoot != null || !name.contains("!");
        isInRelation = hasKnownInstance && mentions.isIn(relation.whole(TLCState.Empty).node);
        definition = inRoot != null ? inRoot : isInRelation ? mentions.example : null;
        if (definition == null || (!isInRelation && definition.getLevel() != ActionTree.ACTION_LEVEL)) {
            List<String> candidates = machine.definitionsAt(ActionTree.ACTION_LEVEL);
            candidates.addAll(relation.actionsOutside(Set.of()));
            throw new Refusal(name, "the model has no action " + name + ".", candidates);
        }
    }

    /** A name without an instance means the action in any instance. */
    boolean isMeantBy(String qualified) {
        int start = qualified.length() - name.length();
        return qualified.endsWith(name) && (start == 0 || qualified.charAt(start - 1) == '!');
    }

    /** With null for {@code arguments}, any will do. */
    List<Move> moves(TLCState from, Recorded[] arguments) {
        List<Move> moves = new ArrayList<>(1);
        for (Route route : routes(from, arguments, null)) {
            for (TLCState to : machine.successors(from, route.conjuncts)) {
                if (!isInRelation) {
                    Move move = relation.allowed(from, to, null);
                    if (move != null) {
                        moves.add(move);
                    }
                } else if (route.isCall || isTaken(route.end.between(from, to), arguments)) {
                    moves.add(new Move(to, route.isCall ? route.place.name : name, null));
                }
            }
        }
        return moves;
    }

    /** Adds to {@code falseGuards}, unless it is null, the guards on the way that closed a route. */
    List<Route> routes(TLCState from, Recorded[] arguments, List<Formula> falseGuards) {
        List<Route> routes = new ArrayList<>(1);
        if (isInRelation) {
            follow(relation.whole(from), relation.tree, Around.NOTHING, arguments, routes, falseGuards);
        } else {
            Value[] values = arguments == null ? new Value[0] : Recorded.toValues(arguments);
            routes.add(new Route(Around.NOTHING, machine.call(definition, from, values), true, null));
        }
        return routes;
    }

    private void follow(
            Formula formula, ActionTree place, Around outer, Recorded[] arguments, List<Route> routes,
            List<Formula> guards) {
        if (!mentions.isIn(formula.node)) {
            return;
        }
        Around around = outer;
        List<Formula> parts = null;
        try {
            if (formula.definition() != null) {
                if (isMeantBy(formula.name())) {
                    if (arguments == null || hasArguments(formula, arguments)) {
                        routes.add(new Route(around, formula, true, place));
                    }
                    return;
                }
                parts = takesActions((OpApplNode) formula.node) ? null : formula.parts();
            } else if (formula.isConjunction()) {
                List<Formula> conjuncts = formula.parts();
                int leading = onlyOneThatLeadsOn(conjuncts);
                if (leading >= 0) {
                    around = past(conjuncts, leading, outer, guards);
                    parts = around == null ? List.of() : List.of(conjuncts.get(leading));
                }
            } else if (formula.opcode() == ToolGlobals.OPCODE_be && arguments != null) {
                parts = witnesses.bodiesOf(formula, arguments);
            } else if (formula.isChoice() || formula.opcode() == -1 || formula.opcode() == ToolGlobals.OPCODE_ite) {
                parts = formula.parts();
            }
        } catch (RuntimeException needsTheNextState) {
            // TLC evaluates the conjuncts in their own order, and meets the error too if it is a real one.
            around = outer;
        }
        if (parts == null) {
            routes.add(new Route(around, formula, false, place));
            return;
        }
        for (Formula part : parts) {
            follow(part, place.below(part.node), around, arguments, routes, guards);
        }
    }

    boolean takesActions(OpApplNode call) {
        for (ExprOrOpArgNode argument : call.getArgs()) {
            if (argument.getLevel() > Machine.STATE_LEVEL || mentions.isIn(argument)) {
                return true;
            }
        }
        return false;
    }

    private int onlyOneThatLeadsOn(List<Formula> conjuncts) {
        int leading = -1;
        for (int index = 0; index < conjuncts.size(); index++) {
            if (mentions.isIn(conjuncts.get(index).node)) {
                if (leading >= 0) {
                    return -1;
                }
                leading = index;
            }
        }
        return leading;
    }

    /** Null if a guard before the leading conjunct is false. */
    private static Around past(List<Formula> conjuncts, int leading, Around outer, List<Formula> falseGuards) {
        List<Formula> before = new ArrayList<>(outer.before);
        for (Formula conjunct : conjuncts.subList(0, leading)) {
            if (!Machine.isStateLevel(conjunct)) {
                before.add(conjunct);
            } else if (!conjunct.isTrue()) {
                if (falseGuards != null) {
                    falseGuards.add(conjunct);
                }
                return null;
            }
        }
        List<Formula> after = new ArrayList<>(conjuncts.subList(leading + 1, conjuncts.size()));
        after.addAll(outer.after);
        return new Around(before, after);
    }

    private static boolean hasArguments(Formula call, Recorded[] arguments) {
        ExprOrOpArgNode[] written = ((OpApplNode) call.node).getArgs();
        for (int index = 0; index < written.length && written.length == arguments.length; index++) {
            if (!Comparison.matches((Value) call.evaluate(written[index]), arguments[index])) {
                return false;
            }
        }
        return written.length == arguments.length;
    }

    /** For a formula that has both its states. */
    private boolean isTaken(Formula formula, Recorded[] arguments) {
        if (!formula.holds()) {
            return false;
        }
        if (formula.definition() != null && isMeantBy(formula.name())) {
            return arguments == null || hasArguments(formula, arguments);
        }
        for (Formula part : formula.parts()) {
            if (isTaken(part, arguments)) {
                return true;
            }
        }
        return false;
    }
}
