package formal.tlc;

import java.util.List;

/** What the Rust side asks of a trace check, as system properties. */
final class TraceSettings {
    static final List<String> HIDDEN_ACTIONS = Settings.names("formal.hiddenActions");
    static final List<String> CONSTRAINTS = Settings.names("formal.constraints");
    /** The mapping's action, or nothing. */
    static final String MAPPING = System.getProperty("formal.mapping", "");
    /** A predicate that narrows the initial states, or nothing. */
    static final String MAPPED_INIT = System.getProperty("formal.mappedInit", "");
    static final boolean TRUSTS_INITIAL_STATE = Boolean.getBoolean("formal.trustsInitialState");
    /** The most states to visit, beyond one for each event. */
    static final long MAX_STATES = Long.getLong("formal.maxStates");
    /** The most steps in a row that consume no event. */
    static final int MAX_HIDDEN_STEPS = Integer.getInteger("formal.maxHiddenSteps");

    private TraceSettings() {}
}
