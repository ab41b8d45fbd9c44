package formal.tlc;

import java.nio.file.Path;
import java.util.List;

/** What the Rust side asks of a generation. */
final class TraceSettings {
    static final int UNLIMITED = Integer.MAX_VALUE;

    static final String ROOT = Settings.text("root");
    static final Path DIRECTORY = Path.of(Settings.text("directory"));
    static final String STRATEGY = Settings.text("strategy");
    /** The most steps in one trace. */
    static final int LENGTH = Settings.integer("length", UNLIMITED);
    static final int COUNT = Settings.integer("count", UNLIMITED);
    static final long SEED = Settings.number("seed", 0);
    static final int MAX_TRANSITIONS = Settings.integer("maxTransitions", UNLIMITED);
    static final long MAX_BYTES = Settings.number("maxBytes", Long.MAX_VALUE);
    /** For {@code #meta}: each key, and then its value. */
    static final List<String> META = Settings.list("meta");
    /** A definition, or nothing. */
    static final String VIEW = Settings.text("view");
    /** The definitions to reach, or the invariant. */
    static final List<String> PREDICATES = Settings.list("predicates");
    /** The same, as the user wrote them. */
    static final List<String> PREDICATE_NAMES = Settings.list("predicateNames");
    /** The definitions that name a step even if they are a choice of others. */
    static final List<String> ACTIONS = Settings.list("actions");
    static final List<String> PARAMETER_VARIABLES = Settings.list("parameterVariables");
    /** Whether an invariant that holds gives one longest behaviour. */
    static final boolean WANTS_EXAMPLE = Settings.flag("wantsExample");

    private TraceSettings() {}
}
