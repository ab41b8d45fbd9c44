package formal.tlc;

import java.nio.ByteBuffer;

/** What many events have in common: all but their values. */
final class Shape {
    /** In the order of their codes in a {@link PackedLog}. */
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

    final int number;
    final Kind kind;
    /** Whether it is a call that never returned, and so may have had no effect. */
    final boolean isOptional;
    final String action;
    /** Negative when the search must find them. */
    final int argumentCount;
    final Observation[] observations;
    /** Whether some such event left the search more than one step to choose from. */
    boolean hasHadChoice;

    Shape(int number, ByteBuffer in) {
        this.number = number;
        kind = Kind.values()[in.get()];
        isOptional = in.get() != 0;
        action = Recorded.readText(in);
        argumentCount = in.getInt();
        observations = new Observation[in.getInt()];
        for (int index = 0; index < observations.length; index++) {
            observations[index] = new Observation(in);
        }
    }
}
