package formal.tlc;

import java.util.List;

/** What the Rust side asks of a trace check. */
final class TraceSettings {
    static final List<String> INVARIANTS = Settings.list("invariants");
    static final List<String> HIDDEN_ACTIONS = Settings.list("hiddenActions");
    static final List<String> CONSTRAINTS = Settings.list("constraints");
    /** The set of each entry of `ids`. */
    static final List<String> ID_SETS = Settings.list("idSets");
    /** The mapping's action, or nothing. */
    static final String MAPPING = Settings.text("mapping");
    /** A predicate that narrows the initial states, or nothing. */
    static final String MAPPED_INIT = Settings.text("mappedInit");
    static final boolean TRUSTS_INITIAL_STATE = Settings.flag("trustsInitialState");
    /** Whether a reading that is left untried fails the test. */
    static final boolean TRIES_EVERY_READING = Settings.flag("triesEveryReading");
    /** The most states to visit, beyond one for each event. */
    static final long MAX_STATES = Settings.MAX_STATES;
    /** The most steps in a row that consume no event. */
    static final int MAX_HIDDEN_STEPS = Settings.integer("maxHiddenSteps", 0);

    private TraceSettings() {}
}
