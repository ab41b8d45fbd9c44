package formal.repairs;

import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.Value;

/** TLC orders a function on an interval against another by subtracting their keys, which can overflow. */
public final class FunctionOrder {
    private static final int FAR = 1 << 30;

    private FunctionOrder() {}

    public static int compareToInterval(FcnRcdValue left, FcnRcdValue right) {
        return isFar(left) || isFar(right) ? byListedKeys(left, right) : left.unrepairedCompareToInterval(right);
    }

    public static int compareOtherInterval(FcnRcdValue left, FcnRcdValue right) {
        boolean mayOverflow = right.intv != null && (isFar(left) || isFar(right));
        return mayOverflow ? byListedKeys(left, right) : left.unrepairedCompareOtherInterval(right);
    }

    private static int byListedKeys(FcnRcdValue left, FcnRcdValue right) {
        return listed(left).unrepairedCompareOtherInterval(listed(right));
    }

    private static FcnRcdValue listed(FcnRcdValue function) {
        return new FcnRcdValue(function.getDomainAsValues(), function.values, true);
    }

    /** Its keys are sorted by now. */
    private static boolean isFar(FcnRcdValue function) {
        if (function.intv != null) {
            return function.intv.low <= -FAR || function.intv.high >= FAR;
        }
        Value[] keys = function.domain;
        return keys.length > 0 && (isFar(keys[0]) || isFar(keys[keys.length - 1]));
    }

    private static boolean isFar(Value key) {
        return key instanceof IntValue && Math.abs((long) ((IntValue) key).val) >= FAR;
    }
}
