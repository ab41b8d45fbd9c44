package formal.tlc;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tlc2.util.SetOfLong;

/**
 * The states that a search has been in, each with the events that it had consumed.
 *
 * <p>A visit that has used up more of the optional events than an earlier one can do nothing that the earlier one could
 * not, so it is not new.
 */
final class Visited {
    private final SetOfLong withoutOptional = new SetOfLong(1 << 6);
    private final Map<Long, List<BitSet>> withOptional = new HashMap<>();

    boolean contains(long key, BitSet optional) {
        if (withoutOptional.contains(key)) {
            return true;
        }
        for (BitSet earlier : optional.isEmpty() ? List.<BitSet>of() : withOptional.getOrDefault(key, List.of())) {
            if (isWithin(earlier, optional)) {
                return true;
            }
        }
        return false;
    }

    /** Whether it was new. */
    boolean add(long key, BitSet optional) {
        if (optional.isEmpty()) {
            return !withoutOptional.put(key);
        }
        if (contains(key, optional)) {
            return false;
        }
        List<BitSet> earlier = withOptional.computeIfAbsent(key, unused -> new ArrayList<>(1));
        earlier.removeIf(larger -> isWithin(optional, larger));
        return earlier.add(optional);
    }

    private static boolean isWithin(BitSet part, BitSet whole) {
        int bit = part.nextSetBit(0);
        while (bit >= 0 && whole.get(bit)) {
            bit = part.nextSetBit(bit + 1);
        }
        return bit < 0;
    }
}
