//! The caveats of trace checks.

caveats! {
    /// A log has a field that may hold arguments or state, and that the check does not read.
    Doubt "unread_field" UnreadField { field: String, content: String }
        => "The field `{field}` is not read, and may hold {content}.",
        fix "Say where the arguments and the state are, with `fields` or `events`.";
    /// A trace leaves something open. It fits one way, and violates an invariant, a property or an assertion another way.
    Doubt "violating_reading" ViolatingReading { trace: String, violation: String }
        => "Read another way, {trace} violates {violation}, and the real run may be that one.",
        fix "Record more of the arguments, the state or the order.";
    /// A trace fits one way, and TLC cannot evaluate the model on another.
    Doubt "unevaluated_reading" UnevaluatedReading { trace: String }
        => "Read another way, {trace} cannot be evaluated, and the real run may be that one.",
        fix "Guard the expression that fails, or record more of the arguments, the state or the order.";
    /// A trace fits, but has too many other readings to tell whether one of them violates something.
    Doubt "untried_readings" UntriedReadings { trace: String }
        => "Some ways to read {trace} were not tried, and one may violate something.",
        fix "Record more, bound hidden actions with `constraints`, or raise `max_states`.";
    /// A trace fits a model that has nothing to violate, and the search did not try all its other readings.
    Bound "some_readings" SomeReadings
        => "Not every other way to read the events was tried.";
    /// A trace shows nothing of other executions.
    Bound "recorded_executions" RecordedExecutions
        => "This shows nothing of executions that were not recorded.";
    /// No trace took some actions of the model.
    Bound "actions_not_traced" ActionsNotTraced { actions: String }
        => "No trace took these actions: {actions}.";
    /// Events lack the arguments of their actions, so any that fit would do.
    Bound "arguments_not_recorded" ArgumentsNotRecorded { actions: String }
        => "The search chose arguments for {actions}.";
    /// A finite trace cannot settle liveness, and has no search for a postcondition to speak of.
    Bound "beyond_a_trace" BeyondATrace { properties: String }
        => "Not checked in full, since a finite trace cannot settle them: {properties}.";
    /// With `trust_initial_state`, a trace may start in a state that the model cannot reach.
    Bound "trusted_initial_state" TrustedInitialState
        => "Each trace's initial state was taken on trust, and not compared with Init.";
    /// A mapping only describes its step, so any step of the model that meets the description would do.
    Bound "open_mapping" OpenMapping { place: String }
        => "For some events, the mapping at {place} gives a variable no value, so any step that it describes would do.";
    /// With `partition_by`, nothing that relates two keys is checked.
    Bound "keys_checked_apart" KeysCheckedApart { field: String }
        => "Each `{field}` was checked apart from the others.";
    /// With `ranks`, the model sees the order of some numbers and not their size.
    Bound "ranked_numbers" RankedNumbers { fields: String }
        => "Only the order of the numbers in {fields} was checked.";
    /// The model may tell the members of a set apart, and there were too many ways to give a log's ids to them.
    Bound "ids_in_order" IdsInOrder { sets: String }
        => "Ids were given to {sets} in the order in which they came, and in no other way.";
    /// The `binding_id` of a trace that TlaLink recorded cannot be computed here.
    Bound "recording_of_unknown_code" RecordingOfUnknownCode
        => "TlaLink's `binding_id` cannot be computed here, so nothing shows that today's code recorded the trace.";
    /// A `trace_spec` decides by itself what fits.
    Bound "own_trace_spec" OwnTraceSpec
        => "The check is only as strict as that spec.";
}
