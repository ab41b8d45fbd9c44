package formal.tlc;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.impl.CallStackTool;
import tlc2.tool.impl.Tool;
import tlc2.util.Context;
import tlc2.util.FP64;
import tlc2.util.IdThread;
import tlc2.value.IBoolValue;
import tlc2.value.IValue;

/** A model as its initial states and each state's named transitions, within its constraints. */
final class Machine {
    /** The actions that lead from one state to several, with the same arguments. No driver can tell which is meant. */
    final Set<String> ambiguousActions = new TreeSet<>();
    final Set<String> actions;
    final Set<String> variables = new TreeSet<>();

    private final Tool tool;
    private final Alternative relation;
    private final InnerChoices innerChoices = new InnerChoices();
    private final Function<TLCState, IValue> view;
    private final boolean namesItsOwnSteps;

    static final class Transition {
        final Call call;
        final TLCState to;
        final long fingerprint;
        /** The least part of the next-state relation that has this step and is the same in every state. */
        final Alternative origin;

        Transition(Call call, TLCState to, long fingerprint, Alternative origin) {
            this.origin = origin;
            this.call = call;
            this.to = to;
            this.fingerprint = fingerprint;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Transition && ((Transition) other).fingerprint == fingerprint
                    && ((Transition) other).call.equals(call);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(fingerprint) ^ call.hashCode();
        }
    }

    Machine(Tool tool) {
        this.tool = tool;
        for (OpDeclNode variable : TLCState.Empty.getVars()) {
            variables.add(variable.getName().toString());
        }
        for (String name : TraceSettings.PARAMETER_VARIABLES) {
            if (!variables.contains(name)) {
                throw new Refusal("unknown_variable", name);
            }
        }
        ActionTree tree = ActionTree.of(tool, TraceSettings.ACTIONS);
        actions = tree.namesOutside(name -> false);
        for (String name : TraceSettings.ACTIONS) {
            if (!actions.contains(name)) {
                definition(name);
                throw new Refusal("names_no_step", name);
            }
        }
        relation = new Alternative(new Branch(tree, Formula.next(tool, TLCState.Empty, TLCState.Empty), null), true);
        view = TraceSettings.VIEW.isEmpty() ? null : viewNamed(TraceSettings.VIEW);
        namesItsOwnSteps = variables.contains("action_taken") || !TraceSettings.PARAMETER_VARIABLES.isEmpty();
    }

    private Function<TLCState, IValue> viewNamed(String name) {
        if (variables.contains(name)) {
            return state -> state.lookup(name);
        }
        ExprNode function = stateFunction(name);
        return state -> evaluate(function, state);
    }

    private OpDefNode definition(String name) {
        OpDefNode definition = tool.getSpecProcessor().getRootModule().getOpDef(name);
        if (definition == null) {
            throw new Refusal("unknown_definition", name);
        }
        return definition;
    }

    ExprNode stateFunction(String name) {
        if (definition(name).getArity() != 0 || definition(name).getLevel() > 1) {
            throw new Refusal("not_of_a_state", name);
        }
        return Search.definition(tool, name);
    }

    private IValue evaluate(ExprNode function, TLCState state) {
        try {
            return tool.eval(function, Context.Empty, state);
        } catch (RuntimeException error) {
            throw Refusal.evaluating(error, function.getLocation(), state);
        }
    }

    boolean holds(ExprNode predicate, TLCState state) {
        IValue value = evaluate(predicate, state);
        if (!(value instanceof IBoolValue)) {
            Throwable error = new IllegalArgumentException("Expected TRUE or FALSE, but found " + value);
            throw Refusal.evaluating(error, predicate.getLocation(), state);
        }
        return ((IBoolValue) value).getVal();
    }

    boolean hasView() {
        return view != null;
    }

    /** The fingerprint of the view of where a transition leads, or of the whole state if there is no view. */
    long viewOf(Transition transition) {
        return view == null ? transition.fingerprint : view.apply(transition.to).fingerPrint(FP64.New());
    }

    /** The state's members in ITF. */
    byte[] text(TLCState state) {
        StringBuilder out = new StringBuilder();
        for (String variable : variables) {
            Itf.CANONICAL.value(Itf.string(out.append(','), variable).append(':'), state.lookup(variable));
        }
        return out.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Each as a transition from nowhere. */
    List<Transition> initial() {
        Set<Transition> initial = new LinkedHashSet<>();
        IdThread.setCurrentState(TLCState.Empty);
        StateVec states = tool.getInitStates();
        for (int index = 0; index < states.size(); index++) {
            TLCState state = states.elementAt(index);
            requireComplete(state, "The initial predicate");
            if (tool.isInModel(state)) {
                initial.add(new Transition(Call.INIT, state, state.fingerPrint(), null));
            }
        }
        if (initial.isEmpty()) {
            throw new Refusal("no_initial_state", "");
        }
        return new ArrayList<>(initial);
    }

    private void requireComplete(TLCState state, String culprit) {
        if (!state.allAssigned()) {
            Set<String> names = new TreeSet<>();
            state.getUnassigned().forEach(variable -> names.add(variable.getName().toString()));
            throw new IllegalStateException(culprit + " gives no value to " + String.join(", ", names) + ".");
        }
    }

    Set<Transition> transitions(TLCState from) {
        return transitions(from, relation);
    }

    /** Only those of one transition's {@code origin}. */
    Set<Transition> transitions(TLCState from, Alternative origin) {
        Set<Transition> transitions = new LinkedHashSet<>();
        // For TLCGet("level").
        IdThread.setCurrentState(from);
        collect(origin, origin, from, transitions);
        if (!namesItsOwnSteps && transitions.size() > 1) {
            Map<Call, Transition> byCall = new HashMap<>();
            for (Transition transition : transitions) {
                if (byCall.put(transition.call, transition) != null) {
                    ambiguousActions.add(transition.call.name);
                }
            }
        }
        return transitions;
    }

    private void collect(Alternative alternative, Alternative origin, TLCState from, Set<Transition> transitions) {
        try {
            List<Alternative> parts = alternative.parts(from);
            if (parts == null) {
                take(alternative, origin, from, transitions);
                return;
            }
            for (Alternative part : parts) {
                collect(part, part.isFixed ? part : origin, from, transitions);
            }
        } catch (Refusal located) {
            throw located;
        } catch (RuntimeException error) {
            throw Refusal.evaluating(error, whereItFails(alternative, from), from);
        }
    }

    private void take(Alternative alternative, Alternative origin, TLCState from, Set<Transition> transitions) {
        StateVec successors = tool.getNextStates(alternative.action(), from);
        for (int index = 0; index < successors.size(); index++) {
            TLCState to = successors.elementAt(index);
            requireComplete(to, "This action");
            to.setPredecessor(from);
            if (!tool.isInModel(to) || !tool.isInActions(from, to)) {
                continue;
            }
            long fingerprint = to.fingerPrint();
            if (!innerChoices.mayOccurIn(alternative.branch.tree)) {
                transitions.add(new Transition(alternative.call(from, to), to, fingerprint, origin));
                continue;
            }
            for (Branch way : innerChoices.ways(alternative.branch.between(from, to))) {
                transitions.add(new Transition(Call.of(way, from, to), to, fingerprint, origin));
            }
        }
    }

    private String whereItFails(Alternative alternative, TLCState from) {
        CallStackTool recording = new CallStackTool(tool);
        try {
            recording.getNextStates(alternative.action(), from);
            return alternative.branch.tree.node.getLocation().toString();
        } catch (RuntimeException again) {
            return alternative.branch.tree.node.getLocation() + "\n" + recording;
        }
    }
}
