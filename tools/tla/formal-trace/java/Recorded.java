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
    /** In the order of their codes in a {@link PackedLog}. The last three become others as they are read. */
    enum Kind { BOOLEAN, INTEGER, TEXT, ARRAY, SET, OBJECT, MAP, ANY, WORD, PART, ID, RANKED }

    private static final Kind[] KINDS = Kind.values();
    private static Map<String, Value> modelValues;

    Kind kind;
    int number;
    String text;
    /** Those of an object are texts. */
    Recorded[] keys;
    /** A word has one: the number or the Boolean that it may stand for. */
    Recorded[] items;
    /** Whether an object or a map has only some entries. */
    boolean isPart;
    /** What the log has, if this is an id or a rank. */
    private String original;

    /** {@code trace} may be null, if there can be neither ids nor ranks. */
    Recorded(ByteBuffer in, TraceFile trace) {
        kind = KINDS[in.get()];
        if (kind == Kind.PART) {
            isPart = true;
            kind = KINDS[in.get()];
        }
        if (kind == Kind.BOOLEAN || kind == Kind.INTEGER) {
            number = in.getInt();
        } else if (kind == Kind.TEXT || kind == Kind.WORD) {
            text = readText(in);
            items = kind == Kind.WORD ? new Recorded[] {new Recorded(in, trace)} : null;
        } else if (kind == Kind.RANKED) {
            kind = Kind.INTEGER;
            number = trace.ranks[in.getInt()];
            original = readText(in);
        } else if (kind == Kind.ID) {
            Value[] set = trace.members[in.getInt()];
            original = readText(in);
            Value member = set[in.getInt()];
            text = Comparison.nameOf(member);
            kind = text == null ? Kind.INTEGER : Kind.TEXT;
            number = text == null ? ((IntValue) member).val : 0;
        } else if (kind != Kind.ANY) {
            items = new Recorded[in.getInt()];
            keys = kind == Kind.OBJECT || kind == Kind.MAP ? new Recorded[items.length] : null;
            for (int index = 0; index < items.length; index++) {
                if (keys != null) {
                    keys[index] = new Recorded(in, trace);
                }
                items[index] = new Recorded(in, trace);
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
            case WORD:
                return items[0].toValue();
            case ANY:
                throw new IllegalStateException(
                        "An argument is unknown, and the next-state relation does not offer it.");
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
                return original == null ? toValue().toString() : original + " as " + toValue();
            case WORD:
                return text;
            case ANY:
                return "_";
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
