package formal.tlc;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** An action with its arguments: all that a driver is told of a step. */
final class Call {
    static final Call INIT = new Call("init", Map.of());

    final String name;
    /** The members that a state gains, in the form that {@code quint run --mbt} gives them. */
    final String text;
    final byte[] bytes;

    /** The arguments are ITF, by name. */
    private Call(String name, Map<String, String> arguments) {
        StringBuilder out = Itf.string(new StringBuilder("\"mbt::actionTaken\":"), name);
        out.append(",\"mbt::nondetPicks\":{");
        String separator = "";
        for (Map.Entry<String, String> argument : arguments.entrySet()) {
            Itf.string(out.append(separator), argument.getKey());
            out.append(":{\"tag\":\"Some\",\"value\":").append(argument.getValue()).append('}');
            separator = ",";
        }
        this.name = name;
        this.text = out.append('}').toString();
        this.bytes = text.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Call && ((Call) other).text.equals(text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** Collects arguments. A name that is taken gets a number, as in {@code k_2}. */
    static final class Builder {
        private final Map<String, String> arguments = new LinkedHashMap<>();

        void add(String name, String value) {
            String free = name;
            for (int number = 2; arguments.containsKey(free); number++) {
                free = name + "_" + number;
            }
            arguments.put(free, value);
        }

        Call named(String name) {
            return new Call(name, arguments);
        }
    }
}
