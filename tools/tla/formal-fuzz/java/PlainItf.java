package formal.tlc;

import tlc2.value.IValue;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.ModelValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;

/** A value as ITF, in whatever order TLC holds it. The Rust side sorts it, without TLC's comparisons. */
final class PlainItf {
    private PlainItf() {}

    static String of(IValue value) {
        StringBuilder out = new StringBuilder();
        write(out, (Value) value);
        return out.toString();
    }

    private static void write(StringBuilder out, Value value) {
        if (value instanceof IntValue) {
            out.append(((IntValue) value).val);
        } else if (value instanceof BoolValue) {
            out.append(((BoolValue) value).val);
        } else if (value instanceof StringValue || value instanceof ModelValue) {
            string(out, value instanceof StringValue ? ((StringValue) value).val.toString() : value.toString());
        } else if (value instanceof TupleValue) {
            items(out, ((TupleValue) value).elems);
        } else {
            compound(out, value);
        }
    }

    private static void compound(StringBuilder out, Value value) {
        FcnRcdValue function = (FcnRcdValue) value.toFcnRcd();
        SetEnumValue set = function == null ? (SetEnumValue) value.toSetEnum() : null;
        if (function != null) {
            out.append("{\"#map\":[");
            for (int index = 0; index < function.values.length; index++) {
                Value key = function.intv == null ? function.domain[index] : IntValue.gen(function.intv.low + index);
                items(out.append(index == 0 ? "" : ","), key, function.values[index]);
            }
            out.append(']');
        } else if (set != null) {
            items(out.append("{\"#set\":"), set.elems.toArray());
        } else {
            string(out.append("{\"#unserializable\":"), value.toString());
        }
        out.append('}');
    }

    private static void items(StringBuilder out, Value... items) {
        out.append('[');
        for (int index = 0; index < items.length; index++) {
            write(out.append(index == 0 ? "" : ","), items[index]);
        }
        out.append(']');
    }

    private static void string(StringBuilder out, String text) {
        out.append('"');
        for (char each : text.toCharArray()) {
            out.append(each < ' ' || each == '"' || each == '\\' ? String.format("\\u%04x", (int) each) : each);
        }
        out.append('"');
    }
}
