package formal.repairs;

import tlc2.value.impl.BoolValue;
import tlc2.value.impl.KSubsetValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.SubsetValue;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueEnumeration;
import tlc2.value.impl.ValueVec;

/** TLC 1.8 compares CommunityModules' {@code kSubset(k, S)} as if it were {@code SUBSET S}. */
public final class SizedSubsets {
    private SizedSubsets() {}

    public static boolean equals(SubsetValue set, Object other) {
        return isMistaken(set, other) ? listed(set).equals(listed(other)) : set.unrepairedEquals(other);
    }

    public static int compareTo(SubsetValue set, Object other) {
        return isMistaken(set, other) ? listed(set).compareTo(listed(other)) : set.unrepairedCompareTo(other);
    }

    public static int compareListed(KSubsetValue set, Object other) {
        return listed(set).compareTo(other instanceof SubsetValue ? listed(other) : other);
    }

    public static Value isSubsetEq(SubsetValue set, Value other) {
        if (!isMistaken(set, other)) {
            return set.unrepairedIsSubsetEq(other);
        }
        ValueEnumeration elements = set.elements();
        for (Value element = elements.nextElement(); element != null; element = elements.nextElement()) {
            if (!other.member(element)) {
                return BoolValue.ValFalse;
            }
        }
        return BoolValue.ValTrue;
    }

    private static boolean isMistaken(SubsetValue set, Object other) {
        return other instanceof KSubsetValue || (set instanceof KSubsetValue && other instanceof SubsetValue);
    }

    private static SetEnumValue listed(Object set) {
        ValueVec list = new ValueVec();
        ValueEnumeration elements = ((SubsetValue) set).elements();
        for (Value element = elements.nextElement(); element != null; element = elements.nextElement()) {
            list.addElement(element);
        }
        return new SetEnumValue(list, false);
    }
}
