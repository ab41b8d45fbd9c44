package formal.tlc;

import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;

/** What a model may read of its trace. TLC evaluates constants once, so each of these needs a JVM of its own. */
public final class TraceConstants {
    static PackedLog log;
    /** Its first trace. */
    static TraceFile trace;
    private static Value header;
    private static Value events;

    private TraceConstants() {}

    public static Value constant(int index) {
        return log.constants.items[index].toValue();
    }

    public static Value header() {
        header = header == null ? log.header.toValue() : header;
        return header;
    }

    public static Value events() {
        if (events == null) {
            Value[] all = new Value[trace.size];
            for (int index = 0; index < all.length; index++) {
                all[index] = trace.event(index).arguments[0].toValue();
            }
            events = new TupleValue(all);
        }
        return events;
    }
}
