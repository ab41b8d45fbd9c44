package formal.repairs;

import tlc2.module.Integers;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.IntervalValue;
import tlc2.value.impl.Reducible;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueEnumeration;

/** Division below zero, intervals that are empty, and intervals that end at the greatest integer. */
public final class Numbers {
    private Numbers() {}

    /** That of Naturals rounds toward zero between -1 and 0. */
    public static IntValue quotient(IntValue dividend, IntValue divisor) {
        return Integers.Divide(dividend, divisor);
    }

    /** TLC tells functions on empty intervals apart by their bounds, so every empty interval gets the same. */
    public static IntervalValue interval(IntValue low, IntValue high) {
        return high.val < low.val ? new IntervalValue(1, 0) : new IntervalValue(low.val, high.val);
    }

    /** TLC counts on while it is not past the end, and no integer is past this one. */
    private static boolean wraps(IntervalValue interval) {
        return interval.high == Integer.MAX_VALUE;
    }

    public static ValueEnumeration elements(IntervalValue interval) {
        return wraps(interval) ? new UpToGreatest(interval.low) : interval.unrepairedElements();
    }

    public static long fingerPrint(IntervalValue interval, long start) {
        return wraps(interval) ? interval.toSetEnum().fingerPrint(start) : interval.unrepairedFingerPrint(start);
    }

    public static Value diff(IntervalValue interval, Value other) {
        return wraps(interval) ? ((Reducible) interval.toSetEnum()).diff(other) : interval.unrepairedDiff(other);
    }

    public static Value cap(IntervalValue interval, Value other) {
        return wraps(interval) ? ((Reducible) interval.toSetEnum()).cap(other) : interval.unrepairedCap(other);
    }

    public static Value cup(IntervalValue interval, Value other) {
        boolean isListed = wraps(interval) && other instanceof Reducible;
        return isListed ? ((Reducible) interval.toSetEnum()).cup(other) : interval.unrepairedCup(other);
    }

    private static final class UpToGreatest implements ValueEnumeration {
        private final int low;
        private long next;

        UpToGreatest(int low) {
            this.low = low;
            this.next = low;
        }

        @Override
        public void reset() {
            next = low;
        }

        @Override
        public Value nextElement() {
            return next > Integer.MAX_VALUE ? null : IntValue.gen((int) next++);
        }
    }
}
