package pex.values;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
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
                String text = String.valueOf(variable);
                key.append(text.length()).append(':').append(text);
            }
        }
        return key.toString();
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
