package formal.tlc;

import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;
import tla2sany.semantic.OpDeclNode;
import tlc2.tool.TLCState;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.Enumerable;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.IntervalValue;
import tlc2.value.impl.ModelValue;
import tlc2.value.impl.RecordValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;

/** TLC's values as the engine has them: the numbers of its wire.rs, and the digests of its digests.rs. */
final class Wire {
    static final long GOLDEN = 0x9e3779b97f4a7c15L;
    private static final int INTEGER = 0;
    private static final int BOOLEAN = 1;
    private static final int TEXT = 2;
    private static final int MODEL_VALUE = 3;
    private static final int SET = 4;
    private static final int FUNCTION = 5;
    private static final int MAX_LISTED_RANGE = 4096;

    /** The engine makes no string of its own, so each that it sends back is here. */
    private final Map<Integer, Value> texts = new HashMap<>();
    private final Map<Integer, Value> modelValues = new HashMap<>();

    /** Whether all of it is written out, unlike {@code SUBSET S}. */
    static boolean isExplicit(Value value) {
        if (value instanceof IntervalValue) {
            return (long) ((IntervalValue) value).high - ((IntervalValue) value).low < MAX_LISTED_RANGE;
        } else if (value instanceof SetEnumValue) {
            return areExplicit(((SetEnumValue) value).elems.toArray());
        } else if (value instanceof TupleValue || value instanceof RecordValue || value instanceof FcnRcdValue) {
            FcnRcdValue function = (FcnRcdValue) value.toFcnRcd();
            return areExplicit(function.values) && (function.intv != null || areExplicit(function.domain));
        }
        return value instanceof IntValue || value instanceof BoolValue || value instanceof StringValue
                || value instanceof ModelValue;
    }

    private static boolean areExplicit(Value[] values) {
        for (Value value : values) {
            if (!isExplicit(value)) {
                return false;
            }
        }
        return true;
    }

    /** A JSON array. Throws if the value cannot be written out. */
    String write(Value value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        out.setCharAt(0, '[');
        return out.append(']').toString();
    }

    private void write(Value value, StringBuilder out) {
        out.append(',');
        if (value instanceof IntValue) {
            out.append(INTEGER).append(',').append(((IntValue) value).val);
        } else if (value instanceof BoolValue) {
            out.append(BOOLEAN).append(((BoolValue) value).val ? ",1" : ",0");
        } else if (value instanceof StringValue) {
            texts.put(((StringValue) value).val.getTok(), value);
            out.append(TEXT).append(',').append(((StringValue) value).val.getTok());
        } else if (value instanceof ModelValue) {
            ModelValue model = (ModelValue) value;
            modelValues.put(model.val.getTok(), value);
            out.append(MODEL_VALUE).append(',').append(model.val.getTok()).append(',').append((int) model.type);
        } else if (value instanceof Enumerable) {
            Value[] elements = elementsOf(value);
            out.append(SET).append(',').append(elements.length);
            for (Value element : elements) {
                write(element, out);
            }
        } else {
            FcnRcdValue function = (FcnRcdValue) value.toFcnRcd();
            out.append(FUNCTION).append(',').append(function.values.length);
            for (int index = 0; index < function.values.length; index++) {
                write(keyOf(function, index), out);
                write(function.values[index], out);
            }
        }
    }

    private static Value[] elementsOf(Value set) {
        return ((SetEnumValue) set.toSetEnum().normalize()).elems.toArray();
    }

    private static Value keyOf(FcnRcdValue function, int index) {
        return function.intv == null ? function.domain[index] : IntValue.gen(function.intv.low + index);
    }

    Value read(StringTokenizer numbers) {
        int kind = Integer.parseInt(numbers.nextToken());
        int number = Integer.parseInt(numbers.nextToken());
        if (kind == INTEGER) {
            return IntValue.gen(number);
        } else if (kind == BOOLEAN) {
            return number == 1 ? BoolValue.ValTrue : BoolValue.ValFalse;
        } else if (kind == TEXT) {
            return texts.get(number);
        } else if (kind == MODEL_VALUE) {
            numbers.nextToken();
            return modelValues.get(number);
        }
        Value[] keys = new Value[number];
        Value[] items = new Value[number];
        boolean isSequence = true;
        for (int index = 0; index < number; index++) {
            keys[index] = read(numbers);
            items[index] = kind == SET ? null : read(numbers);
            isSequence &= keys[index] instanceof IntValue && ((IntValue) keys[index]).val == index + 1;
        }
        // TLC is left to sort them, so that it relies on nothing of the engine's.
        return kind == SET ? new SetEnumValue(keys, false)
                : isSequence ? new TupleValue(items) : new FcnRcdValue(keys, items, false);
    }

    TLCState readState(StringTokenizer numbers) {
        TLCState state = TLCState.Empty.createEmpty();
        for (OpDeclNode variable : state.getVars()) {
            state.bind(variable.getName(), read(numbers));
        }
        state.deepNormalize();
        return state;
    }

    static long mix(long input) {
        long bits = (input ^ input >>> 30) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
        return bits ^ bits >>> 31;
    }

    static long digest(TLCState state) {
        long total = 0;
        long place = 0;
        for (OpDeclNode variable : state.getVars()) {
            total += digest((Value) state.lookup(variable.getName())) * (mix(++place) | 1);
        }
        return mix(total);
    }

    private static long digest(Value value) {
        long sum = 0;
        if (value instanceof IntValue) {
            return tagged(INTEGER, ((IntValue) value).val);
        } else if (value instanceof BoolValue) {
            return tagged(BOOLEAN, ((BoolValue) value).val ? 1 : 0);
        } else if (value instanceof StringValue) {
            return tagged(TEXT, ((StringValue) value).val.getTok());
        } else if (value instanceof ModelValue) {
            return tagged(MODEL_VALUE, ((ModelValue) value).val.getTok());
        } else if (value instanceof Enumerable) {
            for (Value element : elementsOf(value)) {
                sum += digest(element);
            }
            return tagged(SET, sum);
        }
        FcnRcdValue function = (FcnRcdValue) value.toFcnRcd();
        for (int index = 0; index < function.values.length; index++) {
            sum += mix(digest(keyOf(function, index)) * GOLDEN + digest(function.values[index]));
        }
        return tagged(FUNCTION, sum);
    }

    private static long tagged(int kind, long bits) {
        return mix(bits + (kind + 1) * GOLDEN);
    }
}
