package formal.tlc;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What the Rust side asks for. The tlc crate's settings.rs writes it. An extension reads its own by name. */
final class Settings {
    /** Definitions that some reachable state must satisfy. */
    static final List<String> REACHABLE = list("reachable");
    static final List<String> MUST_FIRE = list("mustFire");
    static final List<String> PROPERTIES = list("properties");
    /** The most steps to explore, or 0 for no limit. */
    static final int MAX_DEPTH = integer("maxDepth", 0);
    /** The most states to explore, or 0 for no limit. */
    static final long MAX_STATES = number("maxStates", 0);
    /** The most states to draw, or 0 for no graph. */
    static final int GRAPH_STATES = integer("graphStates", 0);
    /** An integer variable whose greatest value is wanted, or nothing. */
    static final String WATCHED = text("watched");
    static final long PARENT_PID = number("parent", 0);
    private static final long START_NANOS = System.nanoTime();
    /** How long to search, or 0 for no limit. */
    private static volatile long durationMillis = number("millis", 0);

    private Settings() {}

    static long elapsedMillis() {
        return (System.nanoTime() - START_NANOS) / 1_000_000;
    }

    static boolean isTimeUp(long spareMillis) {
        return durationMillis > 0 && elapsedMillis() >= durationMillis + spareMillis;
    }

    /** Null if there is no limit. */
    static Long millisLeft() {
        return durationMillis == 0 ? null : (Long) Math.max(durationMillis - elapsedMillis(), 0);
    }

    /** For the replay of a failure that was found in time. */
    static void liftDuration() {
        durationMillis = 0;
    }

    static List<String> list(String name) {
        List<String> values = new ArrayList<>();
        String text = System.getProperty("formal." + name, "");
        for (String value : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            values.add(value.contains("%") ? URLDecoder.decode(value, StandardCharsets.UTF_8) : value);
        }
        return values;
    }

    /** Empty if it is absent. */
    static String text(String name) {
        return String.join(",", list(name));
    }

    static boolean flag(String name) {
        return text(name).equals("true");
    }

    static long number(String name, long otherwise) {
        return text(name).isEmpty() ? otherwise : Long.parseLong(text(name));
    }

    static int integer(String name, int otherwise) {
        return (int) Math.min(number(name, otherwise), Integer.MAX_VALUE);
    }
}
