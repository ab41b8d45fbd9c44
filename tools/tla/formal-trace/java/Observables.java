package formal.tlc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.TLCState;
import tlc2.value.impl.Value;
import util.UniqueString;

/** The variables and state functions whose values a trace may give. */
final class Observables {
    final Map<String, UniqueString> variables = new HashMap<>();
    private final Map<String, OpDefNode> operators = new HashMap<>();
    private final Machine machine;

    Observables(Machine machine) {
        this.machine = machine;
        for (OpDeclNode variable : machine.root.getVariableDecls()) {
            variables.put(variable.getName().toString(), variable.getName());
        }
    }

    /** Must come before any other use of the name. */
    void require(String name, int arity) {
        if (variables.containsKey(name) && arity == 0) {
            return;
        }
        OpDefNode operator = machine.definition(name);
        if (operator == null || operator.getLevel() > Machine.STATE_LEVEL) {
            List<String> candidates = new ArrayList<>(variables.keySet());
            candidates.addAll(machine.definitionsAt(Machine.STATE_LEVEL));
            throw new Refusal(name, "the model has no variable or state function " + name + ".", candidates);
        }
        if (operator.getArity() != arity) {
            throw new Refusal(name, name + " takes arguments, so it has no value to compare.");
        }
        operators.put(name, operator);
    }

    /** {@code subject} is the operator's argument, or null. */
    Value valueOf(String name, Recorded subject, TLCState state) {
        UniqueString variable = variables.get(name);
        if (variable != null) {
            return (Value) state.lookup(variable);
        }
        OpDefNode operator = operators.get(name);
        // The cfg may have given a definition a value.
        Object assigned = operator.getArity() == 0 ? machine.tool.lookup(operator) : null;
        if (assigned instanceof Value) {
            return (Value) assigned;
        }
        Formula call = machine.call(operator, state, subject == null ? new Value[0] : new Value[] {subject.toValue()});
        return (Value) call.evaluate(call.node);
    }

    /** Whether the state is as the event says it is before the step, or after it. */
    boolean agree(Occurrence event, boolean isBefore, TLCState state) {
        for (int index = 0; index < event.observed.length; index++) {
            Shape.Observation observation = event.shape.observations[index];
            if (observation.isBefore == isBefore && !Comparison.matches(
                    valueOf(observation.name, event.subjects[index], state), event.observed[index])) {
                return false;
            }
        }
        return true;
    }

    List<Map<String, String>> differences(Occurrence event, boolean isBefore, TLCState state) {
        List<Map<String, String>> differences = new ArrayList<>();
        for (int index = 0; index < event.observed.length; index++) {
            Shape.Observation observation = event.shape.observations[index];
            Recorded subject = event.subjects[index];
            if (observation.isBefore == isBefore) {
                Comparison.addDifferences(observation.name + (subject == null ? "" : "(" + subject + ")"),
                        valueOf(observation.name, subject, state), event.observed[index], differences);
            }
        }
        return differences;
    }

    /** {@code recorded} is an object from name to value. */
    List<Map<String, String>> differences(Recorded recorded, TLCState state) {
        List<Map<String, String>> differences = new ArrayList<>();
        for (int index = 0; index < recorded.keys.length; index++) {
            String name = recorded.keys[index].text;
            Comparison.addDifferences(name, valueOf(name, null, state), recorded.items[index], differences);
        }
        return differences;
    }
}
