package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.Action;
import tlc2.tool.IStateFunctor;
import tlc2.tool.TLCState;
import tlc2.util.Vect;

/** The states that a trace may start in. */
final class InitialStates {
    final List<TLCState> states = new ArrayList<>();
    /** Those that would do, but for what they violate. Null if there are none. */
    List<Visit> violating;
    /** When there are none, though the model has some: why the likeliest one will not do, and that state. */
    Reason reason;
    TLCState closest;
    private final Steps steps;
    private final Recorded recorded;

    /** {@code ofModel} is null if the initial predicate cannot be enumerated, or is not asked. */
    InitialStates(Steps steps, TraceFile trace, List<TLCState> ofModel) {
        this.steps = steps;
        recorded = trace.initialState();
        for (Recorded name : recorded.keys) {
            steps.observables.require(name.text, 0);
        }
        if (ofModel != null) {
            ofModel.forEach(this::consider);
            return;
        }
        TLCState given = givenState();
        Blame blame = new Blame(steps.machine, null);
        Vect<Action> predicates = steps.machine.tool.getInitStateSpec();
        for (int index = 0; index < predicates.size() && !TraceSettings.TRUSTS_INITIAL_STATE; index++) {
            Action predicate = predicates.elementAt(index);
            Formula formula = Formula.of(steps.machine.tool, given, TLCState.Empty, predicate.pred, predicate.con);
            if (!formula.isTrue()) {
                blame.examine(List.of(formula), given, TLCState.Empty);
                reject(given, Reason.disabled(blame));
                return;
            }
        }
        consider(given);
    }

    static List<TLCState> ofModel(Machine machine) {
        List<TLCState> states = new ArrayList<>();
        machine.tool.getInitStates(new IStateFunctor() {
            @Override
            public Object addElement(TLCState state) {
                Machine.requireComplete(state, "The initial predicate");
                if (states.size() > TraceSettings.MAX_STATES) {
                    throw new IllegalStateException("The model has more initial states than `max_states`.");
                }
                states.add(state);
                return null;
            }
        });
        return states;
    }

    static boolean givesEveryVariable(Steps steps, TraceFile trace) {
        long given = List.of(trace.initialState().keys).stream()
                .filter(name -> steps.observables.variables.containsKey(name.text)).count();
        return given == steps.observables.variables.size();
    }

    private TLCState givenState() {
        TLCState state = TLCState.Empty.createEmpty();
        for (int index = 0; index < recorded.keys.length; index++) {
            if (steps.observables.variables.containsKey(recorded.keys[index].text)) {
                state.bind(steps.observables.variables.get(recorded.keys[index].text), recorded.items[index].toValue());
            }
        }
        Machine.requireComplete(state, "`trust_initial_state` needs a whole state, and the trace's `init`");
        return state;
    }

    private void consider(TLCState state) {
        List<Map<String, String>> differences = steps.observables.differences(recorded, state);
        if (!differences.isEmpty()) {
            reject(state, Reason.differs(differences, true));
            return;
        }
        OpDefNode narrowing = steps.machine.definition(TraceSettings.MAPPED_INIT);
        if (narrowing != null && !steps.machine.call(narrowing, state).isTrue()) {
            // Explaining each of many would cost more than the search.
            if (reason == null || reason.rank < 0) {
                Blame blame = new Blame(steps.machine, null);
                blame.examine(List.of(steps.machine.call(narrowing, state)), state, TLCState.Empty);
                reject(state, Reason.disabled(blame));
            }
            return;
        }
        Obligations.Part violated = steps.obligations.violatedInitially(state);
        if (violated == null) {
            states.add(state);
            return;
        }
        violating = violating == null ? new ArrayList<>() : violating;
        violating.add(Visit.initial(state, new Incident(Visit.NO_EVENT, null, violated)));
        if (reason == null || !reason.isViolation()) {
            reject(state, Reason.violates(steps, violated, state, state));
        }
    }

    private void reject(TLCState state, Reason why) {
        if (reason == null || why.rank > reason.rank) {
            reason = why;
            closest = state;
        }
    }
}
