package formal.repairs;

import tlc2.module.Sequences;
import tlc2.value.impl.Enumerable;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.SetOfFcnsValue;
import tlc2.value.impl.SetOfRcdsValue;
import tlc2.value.impl.SetOfTuplesValue;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.UserValue;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueEnumeration;

/** TLC judges a set of functions, records, tuples or sequences by its parts, though one empty part settles it. */
public final class FunctionSets {
    private FunctionSets() {}

    public static boolean equals(SetOfFcnsValue set, Object other) {
        if (other instanceof SetOfFcnsValue) {
            Value left = settled(set);
            Value right = settled((SetOfFcnsValue) other);
            if (left != null || right != null) {
                return left != null && right != null && left.size() == right.size();
            }
        }
        return set.unrepairedEquals(other);
    }

    public static int size(SetOfFcnsValue set) {
        Value settled = hasInfinitePart(set) ? settled(set) : null;
        return settled == null ? set.unrepairedSize() : settled.size();
    }

    public static ValueEnumeration elements(SetOfFcnsValue set) {
        SetEnumValue settled = hasInfinitePart(set) ? settled(set) : null;
        return settled == null ? set.unrepairedElements() : settled.elements();
    }

    public static boolean isFinite(SetOfFcnsValue set) {
        return set.unrepairedIsFinite() || settled(set) != null || (set.range.isFinite() && set.range.size() == 1);
    }

    public static boolean isFinite(SetOfRcdsValue set) {
        return set.unrepairedIsFinite() || isEmpty(set);
    }

    public static boolean isFinite(SetOfTuplesValue set) {
        return set.unrepairedIsFinite() || isEmpty(set);
    }

    public static boolean isFinite(Sequences set) {
        return set.unrepairedIsFinite() || isEmpty(set.range);
    }

    private static boolean hasInfinitePart(SetOfFcnsValue set) {
        return !(set.domain instanceof Enumerable && set.range instanceof Enumerable);
    }

    /** Null unless an empty part leaves it one function or none. */
    private static SetEnumValue settled(SetOfFcnsValue set) {
        if (isEmpty(set.domain)) {
            return new SetEnumValue(new Value[] {TupleValue.EmptyTuple}, true);
        }
        return isEmpty(set.range) ? new SetEnumValue(new Value[0], true) : null;
    }

    /** Fails where TLC cannot tell. */
    private static boolean isEmpty(Value set) {
        if (set instanceof SetOfFcnsValue) {
            return !isEmpty(((SetOfFcnsValue) set).domain) && isEmpty(((SetOfFcnsValue) set).range);
        } else if (set instanceof SetOfRcdsValue) {
            return isAnyEmpty(((SetOfRcdsValue) set).values);
        } else if (set instanceof SetOfTuplesValue) {
            return isAnyEmpty(((SetOfTuplesValue) set).sets);
        }
        // Nat, Int, STRING and Seq(S) all have elements.
        return !(set instanceof UserValue) && set.isEmpty();
    }

    private static boolean isAnyEmpty(Value[] sets) {
        for (Value set : sets) {
            if (isEmpty(set)) {
                return true;
            }
        }
        return false;
    }
}
