package formal.tlc;

import java.util.List;

/** What the Rust side asks of a search, as system properties. */
final class Settings {
    /** Definitions that some reachable state must satisfy. */
    static final List<String> REACHABLE = names("formal.reachable");
    static final List<String> MUST_FIRE = names("formal.mustFire");
    static final List<String> PROPERTIES = names("formal.properties");
    /** The most steps to explore, or 0 for no limit. */
    static final int MAX_DEPTH = Integer.getInteger("formal.maxDepth", 0);
    /** The most states to explore, or 0 for no limit. */
    static final long MAX_STATES = Long.getLong("formal.maxStates", 0);
    /** The most states to draw, or 0 for no graph. */
    static final int GRAPH_STATES = Integer.getInteger("formal.graphStates", 0);
    /** An integer variable whose greatest value is wanted, or nothing. */
    static final String WATCHED = System.getProperty("formal.watched", "");
    static final long PARENT_PID = Long.getLong("formal.parent", 0);

    private Settings() {}

    static List<String> names(String property) {
        String text = System.getProperty(property, "");
        return text.isEmpty() ? List.of() : List.of(text.split(","));
    }
}
