package formal.tlc;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.ModelValue;
import tlc2.value.impl.RecordValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;
import util.UniqueString;

/** A value as a trace has it. JSON has fewer types than TLA+, so it may stand for several; see {@link Comparison}. */
final class Recorded {
    /** In the order of their codes in a {@link TraceFile}. */
    enum Kind { BOOLEAN, INTEGER, TEXT, ARRAY, SET, OBJECT, MAP }

    private static final Kind[] KINDS = Kind.values();
    private static Map<String, Value> modelValues;

    final Kind kind;
    int number;
    String text;
    /** Those of an object are texts. */
    Recorded[] keys;
    Recorded[] items;

    Recorded(ByteBuffer in) {
        kind = KINDS[in.get()];
        if (kind == Kind.BOOLEAN || kind == Kind.INTEGER) {
            number = in.getInt();
        } else if (kind == Kind.TEXT) {
            text = readText(in);
        } else {
            items = new Recorded[in.getInt()];
            keys = kind == Kind.OBJECT || kind == Kind.MAP ? new Recorded[items.length] : null;
            for (int index = 0; index < items.length; index++) {
                if (keys != null) {
                    keys[index] = new Recorded(in);
                }
                items[index] = new Recorded(in);
            }
        }
    }

    static String readText(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private static Value modelValue(String name) {
        if (modelValues == null) {
            modelValues = new HashMap<>();
            for (ModelValue value : ModelValue.mvs) {
                modelValues.put(value.toString(), value);
            }
        }
        return modelValues.get(name);
    }

    /** The likeliest reading, where no value of the model's is at hand to say which is meant. */
    Value toValue() {
        switch (kind) {
            case BOOLEAN:
                return number == 0 ? BoolValue.ValFalse : BoolValue.ValTrue;
            case INTEGER:
                return IntValue.gen(number);
            case TEXT:
                return modelValue(text) == null ? new StringValue(text) : modelValue(text);
            case ARRAY:
                return new TupleValue(toValues(items));
            case SET:
                return new SetEnumValue(toValues(items), false);
            default:
                return kind == Kind.MAP || isKeyedByModelValues()
                        ? new FcnRcdValue(toValues(keys), toValues(items), false) : toRecord();
        }
    }

    private boolean isKeyedByModelValues() {
        for (Recorded key : keys) {
            if (modelValue(key.text) == null) {
                return false;
            }
        }
        return keys.length > 0;
    }

    private Value toRecord() {
        UniqueString[] names = new UniqueString[keys.length];
        for (int index = 0; index < keys.length; index++) {
            names[index] = UniqueString.uniqueStringOf(keys[index].text);
        }
        return new RecordValue(names, toValues(items), false);
    }

    static Value[] toValues(Recorded[] recorded) {
        Value[] values = new Value[recorded.length];
        for (int index = 0; index < values.length; index++) {
            values[index] = recorded[index].toValue();
        }
        return values;
    }

    /** In TLA+ notation. It makes no TLC value, since a set of mixed types could not be printed. */
    @Override
    public String toString() {
        switch (kind) {
            case BOOLEAN:
            case INTEGER:
            case TEXT:
                return toValue().toString();
            case ARRAY:
                return joined("<<", ", ", ">>");
            case SET:
                return joined("{", ", ", "}");
            case OBJECT:
                return joined("[", ", ", "]");
            default:
                return joined("(", " @@ ", ")");
        }
    }

    private String joined(String open, String separator, String close) {
        StringJoiner list = new StringJoiner(separator, open, close);
        for (int index = 0; index < items.length; index++) {
            String key = keys == null ? "" : kind == Kind.MAP ? keys[index] + " :> " : keys[index].text + " |-> ";
            list.add(key + items[index]);
        }
        return list.toString();
    }
}
