package formal.tlc;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.StringJoiner;

/** One event of a trace. */
final class Occurrence {
    final int number;
    final Shape shape;
    /** Null when the search must find them. A mapped event has one: itself. */
    final Recorded[] arguments;
    /** By observation, and null for one that has no argument. */
    final Recorded[] subjects;
    final Recorded[] observed;

    Occurrence(int number, Shape shape, TraceFile trace) {
        ByteBuffer in = trace.log.bytes;
        this.number = number;
        this.shape = shape;
        arguments = shape.argumentCount < 0 ? null : new Recorded[shape.argumentCount];
        for (int index = 0; index < shape.argumentCount; index++) {
            arguments[index] = new Recorded(in, trace);
        }
        subjects = new Recorded[shape.observations.length];
        observed = new Recorded[shape.observations.length];
        for (int index = 0; index < observed.length; index++) {
            subjects[index] = shape.observations[index].hasArgument ? new Recorded(in, trace) : null;
            observed[index] = new Recorded(in, trace);
        }
    }

    /** Whether the target or the log says that it is not known. */
    boolean hasUnknownArgument() {
        return arguments != null && Arrays.stream(arguments).anyMatch(argument -> argument.kind == Recorded.Kind.ANY);
    }

    /** The same for two events of a trace only if they say the same. */
    String identity() {
        StringJoiner parts = new StringJoiner(" ").add(Integer.toString(shape.number));
        for (Recorded[] values : Arrays.asList(arguments, subjects, observed)) {
            parts.add(Arrays.toString(values));
        }
        return parts.toString();
    }

    @Override
    public String toString() {
        if (shape.kind == Shape.Kind.MAPPED) {
            return shape.action.isEmpty() ? "an event" : shape.action;
        }
        if (arguments == null || arguments.length == 0) {
            return shape.action.isEmpty() ? "a step" : shape.action;
        }
        StringJoiner call = new StringJoiner(", ", shape.action + "(", ")");
        for (Recorded argument : arguments) {
            call.add(argument.toString());
        }
        return call.toString();
    }
}
