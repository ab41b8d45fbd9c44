package formal.tlc;

import java.util.Collection;
import java.util.Map;

/** One line of JSON for the Rust side, among TLC's own output. The tlc crate's event.rs reads it. */
final class Event {
    private final StringBuilder json = new StringBuilder("@!@!@FORMAL {\"event\":");

    Event(String name) {
        append(name);
    }

    /** Adds a string, number, Boolean, collection, map or null. */
    Event with(String key, Object value) {
        json.append(",\"").append(key).append("\":");
        append(value);
        return this;
    }

    @Override
    public String toString() {
        return json + "}";
    }

    void print() {
        System.out.println(this);
        System.out.flush();
    }

    private void append(Object value) {
        if (value instanceof Collection) {
            String separator = "";
            json.append('[');
            for (Object item : (Collection<?>) value) {
                json.append(separator);
                append(item);
                separator = ",";
            }
            json.append(']');
        } else if (value instanceof Map) {
            String separator = "";
            json.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json.append(separator);
                append(entry.getKey());
                json.append(':');
                append(entry.getValue());
                separator = ",";
            }
            json.append('}');
        } else if (value instanceof String) {
            appendString((String) value);
        } else {
            json.append(value);
        }
    }

    private void appendString(String text) {
        json.append('"');
        for (char character : text.toCharArray()) {
            if (character < ' ' || character == '"' || character == '\\') {
                json.append("\\u").append(Integer.toHexString(0x10000 | character), 1, 5);
            } else {
                json.append(character);
            }
        }
        json.append('"');
    }
}
