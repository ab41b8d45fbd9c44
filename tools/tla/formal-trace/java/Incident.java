package formal.tlc;

import java.util.Map;
import java.util.TreeMap;

/** A violation in one reading of a trace, or a failure to evaluate it. */
final class Incident {
    /** {@link Visit#NO_EVENT} for an initial state or a hidden step. */
    final int event;
    /** The state before it. Null in an initial state. */
    final Visit at;
    /** As in {@code expect}, or {@code error}. */
    final String kind;
    /** What it violates, or TLC's message. */
    private final String text;

    Incident(int event, Visit at, Obligations.Part violated) {
        this.event = event;
        this.at = at;
        kind = violated.kind;
        text = violated.name;
    }

    Incident(int event, Visit at, Throwable failure) {
        this.event = event;
        this.at = at;
        kind = Failure.isAssertion(failure) ? "assertion" : "error";
        text = Failure.describe(failure);
    }

    static Map<String, Object> describe(Incident incident) {
        if (incident == null) {
            return null;
        }
        Map<String, Object> description = new TreeMap<>(Map.of("kind", incident.kind, "text", incident.text));
        description.put("event", incident.event == Visit.NO_EVENT ? null : incident.event);
        return description;
    }
}
