package formal.tlc;

import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.Enumerable;
import tlc2.value.impl.FcnLambdaValue;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.ModelValue;
import tlc2.value.impl.RecordValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;

/** Compares a model's value with a recorded one. The model's type says how to read the JSON. */
final class Comparison {
    private Comparison() {}

    static boolean matches(Value model, Recorded recorded) {
        switch (recorded.kind) {
            case BOOLEAN:
                return model instanceof BoolValue && ((BoolValue) model).val == (recorded.number != 0);
            case INTEGER:
                return model instanceof IntValue && ((IntValue) model).val == recorded.number;
            case TEXT:
                return recorded.text.equals(nameOf(model));
            case WORD:
                return recorded.text.equals(nameOf(model)) || matches(model, recorded.items[0]);
            case ANY:
                return true;
            default:
                break;
        }
        if (model instanceof Enumerable) {
            return recorded.keys == null && model.isFinite()
                    && pair(elementsOf(model), recorded.items, false, Comparison::matches) != null;
        }
        Value[][] entries = entriesOf(model, recorded);
        for (int index = 0; entries != null && index < entries.length; index++) {
            if (!matches(entries[index][1], recorded.items[index])) {
                return false;
            }
        }
        return entries != null;
    }

    /** Adds the innermost parts that differ. */
    static void addDifferences(String path, Value model, Recorded recorded, List<Map<String, String>> differences) {
        if (matches(model, recorded)) {
            return;
        }
        Value[][] entries = recorded.items == null || recorded.kind == Recorded.Kind.WORD ? null
                : entriesOf(model, recorded);
        if (entries == null) {
            differences.add(Map.of("path", path, "model", model.toString(), "recorded", recorded.toString()));
            return;
        }
        for (int index = 0; index < entries.length; index++) {
            Value key = entries[index][0];
            String selector = model instanceof RecordValue ? "." + nameOf(key) : "[" + key + "]";
            addDifferences(path + selector, entries[index][1], recorded.items[index], differences);
        }
    }

    /** Null unless it is a string or a model value. */
    static String nameOf(Value value) {
        if (value instanceof StringValue) {
            return ((StringValue) value).val.toString();
        }
        return value instanceof ModelValue ? ((ModelValue) value).val.toString() : null;
    }

    /** False too for a value that cannot be compared with the members. */
    static boolean isMember(Value value, Value set) {
        try {
            return set.member(value);
        } catch (RuntimeException incomparable) {
            return false;
        }
    }

    static Value[] elementsOf(Value finiteSet) {
        SetEnumValue set = (SetEnumValue) finiteSet.toSetEnum();
        set.normalize();
        Value[] elements = new Value[set.elems.size()];
        for (int index = 0; index < elements.length; index++) {
            elements[index] = set.elems.elementAt(index);
        }
        return elements;
    }

    /** The model's key and value for each recorded item, or null unless both are functions with the same domain. */
    private static Value[][] entriesOf(Value model, Recorded recorded) {
        boolean isFunction = model instanceof FcnRcdValue || model instanceof TupleValue
                || model instanceof RecordValue || model instanceof FcnLambdaValue;
        if (!isFunction || recorded.kind == Recorded.Kind.SET) {
            return null;
        }
        FcnRcdValue function = (FcnRcdValue) model.toFcnRcd();
        function.normalize();
        Value[] domain = function.intv == null ? function.domain : elementsOf(function.intv);
        if (domain.length != recorded.items.length && !recorded.isPart) {
            return null;
        }
        BiPredicate<Value, Recorded> same =
                recorded.kind == Recorded.Kind.MAP ? Comparison::matches : Comparison::isKey;
        int[] places = recorded.kind == Recorded.Kind.ARRAY ? asArray(domain)
                : pair(domain, recorded.keys, recorded.isPart, same);
        if (places == null) {
            return null;
        }
        Value[][] entries = new Value[places.length][];
        for (int index = 0; index < places.length; index++) {
            entries[index] = new Value[] {domain[places[index]], function.values[places[index]]};
        }
        return entries;
    }

    /** An array is a function on 1..n, or on 0..n-1. */
    private static int[] asArray(Value[] domain) {
        int[] places = new int[domain.length];
        int first = domain.length > 0 && domain[0] instanceof IntValue && ((IntValue) domain[0]).val == 0 ? 0 : 1;
        for (int index = 0; index < places.length; index++) {
            if (!(domain[index] instanceof IntValue) || ((IntValue) domain[index]).val != first + index) {
                return null;
            }
            places[index] = index;
        }
        return places;
    }

    /** JSON writes every key as a string. */
    private static boolean isKey(Value model, Recorded key) {
        if (model instanceof IntValue) {
            return key.text.equals(Integer.toString(((IntValue) model).val));
        }
        return key.text.equals(model instanceof BoolValue ? Boolean.toString(((BoolValue) model).val) : nameOf(model));
    }

    /**
     * For each recorded value, the place of a model value of its own. Null if any is left over, but for the model's of
     * a part.
     */
    private static int[] pair(Value[] model, Recorded[] recorded, boolean isPart, BiPredicate<Value, Recorded> isPair) {
        if (isPart ? model.length < recorded.length : model.length != recorded.length) {
            return null;
        }
        int[] places = new int[recorded.length];
        boolean[] isTaken = new boolean[model.length];
        // Going on from the last pair makes this linear when the two orders agree.
        int place = 0;
        for (int index = 0; index < places.length; index++) {
            for (int tried = 0; isTaken[place] || !isPair.test(model[place], recorded[index]); tried++) {
                if (tried == model.length) {
                    return null;
                }
                place = (place + 1) % model.length;
            }
            isTaken[place] = true;
            places[index] = place;
        }
        return places;
    }
}
