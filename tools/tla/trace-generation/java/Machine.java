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
import tlc2.tool.Action;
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
    final Set<String> variables = new TreeSet<>();

    private final Tool tool;
    private final Branch relation;
    private final InnerChoices innerChoices;
    private final Function<TLCState, IValue> view;
    private final boolean namesItsOwnSteps;

    static final class Transition {
        final Call call;
        final TLCState to;
        final long fingerprint;

        Transition(Call call, TLCState to, long fingerprint) {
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
        TraceSettings.ACTIONS.forEach(this::definition);
        Action next = tool.getNextStateSpec();
        String name = next.getOpDef() == null ? "Next" : next.getOpDef().getName().toString();
        relation = new Branch(tool, next.pred, next.con, Naming.ofRelation(name, TraceSettings.ACTIONS), true);
        innerChoices = new InnerChoices(tool);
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
                initial.add(new Transition(Call.INIT, state, state.fingerPrint()));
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
        Set<Transition> transitions = new LinkedHashSet<>();
        // For TLCGet("level").
        IdThread.setCurrentState(from);
        collect(relation, from, transitions);
        if (!namesItsOwnSteps) {
            Map<Call, Transition> byCall = new HashMap<>();
            for (Transition transition : transitions) {
                if (byCall.put(transition.call, transition) != null) {
                    ambiguousActions.add(transition.call.name);
                }
            }
        }
        return transitions;
    }

    private void collect(Branch branch, TLCState from, Set<Transition> transitions) {
        try {
            List<Branch> alternatives = branch.alternatives(from, TLCState.Empty);
            if (alternatives == null) {
                take(branch, from, transitions);
                return;
            }
            for (Branch alternative : alternatives) {
                collect(alternative, from, transitions);
            }
        } catch (Refusal located) {
            throw located;
        } catch (RuntimeException error) {
            throw Refusal.evaluating(error, whereItFails(branch, from), from);
        }
    }

    private void take(Branch branch, TLCState from, Set<Transition> transitions) {
        StateVec successors = tool.getNextStates(branch.action(), from);
        for (int index = 0; index < successors.size(); index++) {
            TLCState to = successors.elementAt(index);
            requireComplete(to, "This action");
            to.setPredecessor(from);
            if (!tool.isInModel(to) || !tool.isInActions(from, to)) {
                continue;
            }
            long fingerprint = to.fingerPrint();
            if (!innerChoices.mayOccurIn(branch)) {
                transitions.add(new Transition(branch.naming.call(tool, from, to, branch.isFixed), to, fingerprint));
                continue;
            }
            for (Naming way : innerChoices.ways(branch, from, to)) {
                transitions.add(new Transition(way.call(tool, from, to, false), to, fingerprint));
            }
        }
    }

    private String whereItFails(Branch branch, TLCState from) {
        CallStackTool recording = new CallStackTool(tool);
        try {
            recording.getNextStates(branch.action(), from);
            return branch.node.getLocation().toString();
        } catch (RuntimeException again) {
            return branch.node.getLocation() + "\n" + recording;
        }
    }
}
