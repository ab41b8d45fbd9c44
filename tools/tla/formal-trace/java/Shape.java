package formal.tlc;

import java.nio.ByteBuffer;

/** What many events have in common: all but their values. */
final class Shape {
    /** In the order of their codes in a {@link TraceFile}. */
    enum Kind { ACTION, ANY_STEP, NO_STEP, MAPPED }

    /** A variable or an operator whose value the event gives. */
    static final class Observation {
        final String name;
        final boolean isBefore;
        final boolean hasArgument;

        private Observation(ByteBuffer in) {
            name = Recorded.readText(in);
            isBefore = in.get() != 0;
            hasArgument = in.get() != 0;
        }
    }

    final Kind kind;
    final String action;
    /** Negative when the search must find them. */
    final int argumentCount;
    final Observation[] observations;

    Shape(ByteBuffer in) {
        kind = Kind.values()[in.get()];
        action = Recorded.readText(in);
        argumentCount = in.getInt();
        observations = new Observation[in.getInt()];
        for (int index = 0; index < observations.length; index++) {
            observations[index] = new Observation(in);
        }
    }
}
