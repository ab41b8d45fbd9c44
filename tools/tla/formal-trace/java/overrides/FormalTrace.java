package tlc2.module;

import formal.tlc.TraceConstants;
import tlc2.value.impl.Value;

/** TLC finds these by the names of the module and its definitions. */
public final class FormalTrace {
    private FormalTrace() {}

    public static Value TraceHeader() {
        return TraceConstants.header();
    }

    public static Value TraceEvents() {
        return TraceConstants.events();
    }
}
