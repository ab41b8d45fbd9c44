package pex.values;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.stream.IntStream;
import pex.runtime.machine.PMachine;

/**
 * Takes the place of PEx's class of this name. That one joins a machine's variables with nothing between them, so the
 * search takes (1, 23) for (12, 3), and can report a model with a bug as correct.
 */
public final class ComputeHash {
    private ComputeHash() {}

    public static void Initialize() {}

    public static String getExactString(SortedSet<PMachine> machines) {
        StringBuilder key = new StringBuilder();
        for (PMachine machine : machines) {
            key.append(machine);
            for (Object variable : machine.getLocalVarValues()) {
                append(key, variable);
            }
        }
        return key.toString();
    }

    /** A value's own text leaves its strings unquoted, so each part is written with its kind and its length. */
    private static void append(StringBuilder key, Object value) {
        List<?> parts = partsOf(value);
        if (parts == null) {
            String text = String.valueOf(value);
            key.append(value instanceof PString ? '"' : ' ').append(text.length()).append(':').append(text);
        } else {
            key.append(value.getClass().getSimpleName()).append(parts.size()).append('(');
            parts.forEach(part -> append(key, part));
        }
    }

    private static List<?> partsOf(Object value) {
        if (value instanceof PMap map) {
            return List.of(map.getKeys(), map.getValues());
        } else if (value instanceof PSeq sequence) {
            return sequence.toList();
        } else if (value instanceof PSet set) {
            return set.toList();
        } else if (value instanceof PTuple tuple) {
            return IntStream.range(0, tuple.getArity()).mapToObj(tuple::getField).toList();
        } else if (value instanceof PNamedTuple tuple) {
            return List.of(List.copyOf(tuple.getValues().keySet()), new ArrayList<>(tuple.getValues().values()));
        } else if (value instanceof PMessage message) {
            return Arrays.asList(message.getEvent(), message.getTarget(), message.getPayload());
        }
        return value instanceof List<?> list ? list : null;
    }

    public static HashCode getHashCode(SortedSet<PMachine> machines, HashFunction function) {
        return function.hashString(getExactString(machines), StandardCharsets.UTF_8);
    }

    public static int getHashCode(SortedSet<PMachine> machines) {
        return getExactString(machines).hashCode();
    }

    public static int getHashCode(Collection<PValue<?>> values) {
        return inAnyOrder(values);
    }

    public static int getHashCode(List<String> names) {
        return inAnyOrder(names);
    }

    public static int getHashCode(PMachine machine, PValue<?>... values) {
        return Objects.hashCode(machine) + inAnyOrder(Arrays.asList(values));
    }

    private static int inAnyOrder(Collection<?> items) {
        int sum = 0;
        for (Object item : items) {
            sum += Objects.hashCode(item);
        }
        return sum;
    }
}
