package formal.tlc;

import java.util.Arrays;
import tlc2.value.IValue;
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

/** TLC's values as ITF. */
enum Itf {
    /** Equal values get the same text, whichever of TLC's classes holds them. */
    CANONICAL,
    /** In whatever order TLC holds it, so that none of TLC's comparisons is relied on. */
    AS_HELD;

    static StringBuilder string(StringBuilder out, String text) {
        out.append('"');
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character == '"' || character == '\\') {
                out.append('\\').append(character);
            } else if (character < ' ') {
                out.append("\\u").append(Integer.toHexString(0x10000 | character), 1, 5);
            } else {
                out.append(character);
            }
        }
        return out.append('"');
    }

    String of(IValue value) {
        StringBuilder out = new StringBuilder();
        value(out, value);
        return out.toString();
    }

    void value(StringBuilder out, IValue value) {
        if (value instanceof IntValue) {
            out.append("{\"#bigint\":\"").append(((IntValue) value).val).append("\"}");
        } else if (value instanceof BoolValue) {
            out.append(((BoolValue) value).val);
        } else if (value instanceof StringValue) {
            string(out, ((StringValue) value).val.toString());
        } else if (value instanceof ModelValue) {
            string(out, ((ModelValue) value).val.toString());
        } else if (value instanceof TupleValue) {
            array(out, ((TupleValue) value).elems);
        } else if (value instanceof FcnRcdValue || value instanceof RecordValue || value instanceof FcnLambdaValue) {
            function(out, (FcnRcdValue) ordered(((Value) value).toFcnRcd()));
        } else if (value instanceof Enumerable && (this == AS_HELD || value.isFinite())) {
            SetEnumValue set = (SetEnumValue) ordered(((Value) value).toSetEnum());
            array(out.append("{\"#set\":"), set.elems.toArray());
            out.append('}');
        } else {
            string(out.append("{\"#unserializable\":"), value.toString()).append('}');
        }
    }

    private Value ordered(Value value) {
        return this == CANONICAL ? value.normalize() : value;
    }

    private void array(StringBuilder out, Value[] items) {
        out.append('[');
        for (int index = 0; index < items.length; index++) {
            value(out.append(index == 0 ? "" : ","), items[index]);
        }
        out.append(']');
    }

    private void function(StringBuilder out, FcnRcdValue function) {
        TupleValue sequence = this == CANONICAL ? (TupleValue) function.toTuple() : null;
        if (sequence != null || (this == CANONICAL && function.values.length == 0)) {
            array(out, sequence == null ? function.values : sequence.elems);
        } else if (this == CANONICAL && function.intv == null
                && Arrays.stream(function.domain).allMatch(Itf::isFieldName)) {
            for (int index = 0; index < function.values.length; index++) {
                value(out.append(index == 0 ? '{' : ','), function.domain[index]);
                value(out.append(':'), function.values[index]);
            }
            out.append('}');
        } else {
            out.append("{\"#map\":[");
            for (int index = 0; index < function.values.length; index++) {
                Value key = function.intv == null ? function.domain[index] : IntValue.gen(function.intv.low + index);
                array(out.append(index == 0 ? "" : ","), new Value[] {key, function.values[index]});
            }
            out.append("]}");
        }
    }

    /** ITF reserves the names that start with {@code #}. */
    private static boolean isFieldName(Value key) {
        return key instanceof StringValue && !((StringValue) key).val.toString().startsWith("#");
    }
}
