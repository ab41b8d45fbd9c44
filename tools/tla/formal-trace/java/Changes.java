package formal.tlc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.FormalParamNode;
import tlc2.tool.TLCState;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.RecordValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;

/**
 * What differs between two states, as far as that bears on a formula which could be evaluated in the first.
 *
 * <p>Such a formula read no entry that the first state lacks. So while all that it did read is the same, new entries
 * are nothing to it.
 */
final class Changes {
    /** With more changed entries than this, a function counts as changed throughout. */
    private static final int MAX_ENTRIES = 32;

    /** The values of a bound name for which a formula may have changed. */
    static final class Affected {
        boolean isAll;
        final List<Value> keys = new ArrayList<>();
        /** Every number from here on is affected too. */
        long from = Long.MAX_VALUE;

        boolean has(Value value) {
            return isAll || value instanceof IntValue && ((IntValue) value).val >= from
                    || keys.stream().anyMatch(key -> mayBeEqual(key, value));
        }
    }

    /** How a function differs from an earlier one. */
    private static final class Difference {
        Value earlier;
        boolean isThroughout;
        boolean hasSameDomain;
        /** Each has an earlier key, its value then, and its value now or null. */
        final List<Value[]> entries = new ArrayList<>();
    }

    final TLCState earlier;
    /** The values of the names that are bound around the formula. */
    final Map<FormalParamNode, Value> bound = new HashMap<>();
    private final TLCState now;
    private final Map<Value, Difference> differences = new IdentityHashMap<>();

    Changes(TLCState earlier, TLCState now) {
        this.earlier = earlier;
        this.now = now;
    }

    /** For {@code name}, which is not yet bound. Without one, only {@link Affected#isAll} can be set. */
    Affected affecting(Reads reads, FormalParamNode name) {
        Affected affected = new Affected();
        affected.isAll = reads.isOpaque;
        for (int index = 0; index < reads.all.size() && !affected.isAll; index++) {
            Reads.Read read = reads.all.get(index);
            add(read, 0, (Value) earlier.lookup(read.variable), (Value) now.lookup(read.variable), name, affected);
        }
        return affected;
    }

    private void add(Reads.Read read, int depth, Value before, Value after, FormalParamNode name, Affected affected) {
        if (isSame(before, after)) {
            return;
        }
        boolean isEnd = depth == read.keys.size();
        Difference difference = isEnd && read.extent == Reads.Extent.WHOLE ? null : between(before, after);
        if (difference == null || difference.isThroughout || isEnd) {
            affected.isAll |= difference == null || difference.isThroughout || !difference.hasSameDomain;
            return;
        }
        Object written = read.keys.get(depth);
        Value key = written instanceof Value ? (Value) written : bound.get(written);
        boolean isByName = name != null && written == name;
        for (Value[] entry : difference.entries) {
            if (read.extent == Reads.Extent.PREFIX && depth + 1 == read.keys.size()) {
                if (isByName && entry[0] instanceof IntValue) {
                    affected.from = Math.min(affected.from, ((IntValue) entry[0]).val);
                } else {
                    affected.isAll |= !(key instanceof IntValue && entry[0] instanceof IntValue)
                            || ((IntValue) entry[0]).val <= ((IntValue) key).val;
                }
            } else if (isByName) {
                Affected within = new Affected();
                add(read, depth + 1, entry[1], entry[2], null, within);
                if (within.isAll) {
                    affected.keys.add(entry[0]);
                }
            } else if (key == null || mayBeEqual(key, entry[0])) {
                add(read, depth + 1, entry[1], entry[2], name, affected);
            }
        }
    }

    /** A step keeps the very objects that it does not change, so there is no need to look inside one. */
    private static boolean isSame(Value one, Value other) {
        return one == other || other != null && one.getClass() == other.getClass() && isSimple(one)
                && one.equals(other);
    }

    private static boolean isSimple(Value value) {
        return value instanceof IntValue || value instanceof StringValue || value instanceof BoolValue;
    }

    private static boolean mayBeEqual(Value one, Value other) {
        try {
            return one.equals(other);
        } catch (RuntimeException incomparable) {
            return true;
        }
    }

    private static FcnRcdValue asFunction(Value value) {
        boolean isListed = value instanceof TupleValue || value instanceof RecordValue || value instanceof FcnRcdValue;
        return isListed ? (FcnRcdValue) value.toFcnRcd().normalize() : null;
    }

    /** Null unless both are functions. */
    private Difference between(Value before, Value after) {
        Difference known = differences.get(after);
        if (known != null && known.earlier == before) {
            return known;
        }
        FcnRcdValue first = asFunction(before);
        FcnRcdValue second = asFunction(after);
        if (first == null || second == null) {
            return null;
        }
        Difference difference = new Difference();
        difference.earlier = before;
        try {
            compare(first, second, difference);
        } catch (RuntimeException keysOfDifferentTypes) {
            difference.isThroughout = true;
        }
        differences.put(after, difference);
        return difference;
    }

    private static void compare(FcnRcdValue first, FcnRcdValue second, Difference difference) {
        difference.hasSameDomain = first.values.length == second.values.length;
        boolean areAligned = first.intv != null && second.intv != null && first.intv.low == second.intv.low;
        for (int index = 0, other = 0; index < first.values.length && !difference.isThroughout; index++) {
            int order = -1;
            while (other < second.values.length
                    && (order = areAligned ? 0 : keyAt(first, index).compareTo(keyAt(second, other))) > 0) {
                other++;
            }
            Value now = order == 0 ? second.values[other++] : null;
            difference.hasSameDomain &= now != null;
            if (!isSame(first.values[index], now)) {
                difference.entries.add(new Value[] {keyAt(first, index), first.values[index], now});
                difference.isThroughout = difference.entries.size() > MAX_ENTRIES;
            }
        }
    }

    private static Value keyAt(FcnRcdValue function, int index) {
        return function.intv == null ? function.domain[index] : IntValue.gen(function.intv.low + index);
    }
}
