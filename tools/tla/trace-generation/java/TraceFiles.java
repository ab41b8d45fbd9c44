package formal.tlc;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Writes numbered ITF files, a state on each line. Some readers allow only strings in {@code #meta}. */
final class TraceFiles {
    static final int NO_TRANSITION = -1;
    private static final int BUFFER_BYTES = 1 << 16;

    /** For the traces that are begun from now on. */
    final Map<String, String> meta = new LinkedHashMap<>();
    /** The names of the steps written. */
    final Set<String> actions = new TreeSet<>();

    private final Machine machine;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private OutputStream file;
    private int count;
    private int states;
    private long bytes;

    TraceFiles(Machine machine) {
        this.machine = machine;
        for (int index = 0; index < TraceSettings.META.size(); index += 2) {
            meta.put(TraceSettings.META.get(index), TraceSettings.META.get(index + 1));
        }
    }

    int count() {
        return count;
    }

    /** The steps of the current trace so far. */
    int steps() {
        return states - 1;
    }

    void begin(byte[] initialState) throws IOException {
        String number = String.valueOf(++count);
        String name = "0".repeat(Math.max(0, 6 - number.length())) + number + ".itf.json";
        file = new FileOutputStream(TraceSettings.DIRECTORY.resolve(name).toFile());
        states = 0;
        if (!machine.ambiguousActions.isEmpty()) {
            meta.put("ambiguous_actions", String.join(",", machine.ambiguousActions));
        }
        StringBuilder header = new StringBuilder("{\"#meta\":");
        char separator = '{';
        for (Map.Entry<String, String> entry : meta.entrySet()) {
            Itf.string(Itf.string(header.append(separator), entry.getKey()).append(':'), entry.getValue());
            separator = ',';
        }
        names(header.append("},\n\"vars\":"), machine.variables);
        if (!TraceSettings.PARAMETER_VARIABLES.isEmpty()) {
            names(header.append(",\n\"param_vars\":"), TraceSettings.PARAMETER_VARIABLES);
        }
        write(header.append(",\n\"states\":[").toString());
        step(Call.INIT, initialState, NO_TRANSITION);
    }

    private static void names(StringBuilder out, Collection<String> names) {
        String separator = "";
        out.append('[');
        for (String name : names) {
            Itf.string(out.append(separator), name);
            separator = ",";
        }
        out.append(']');
    }

    void step(Call call, byte[] state, int transition) throws IOException {
        write((states == 0 ? "" : ",") + "\n{\"#meta\":{\"index\":" + states
                + (transition == NO_TRANSITION ? "" : ",\"transition\":\"" + transition + '"') + "},");
        actions.add(call.name);
        buffer.writeBytes(call.bytes);
        buffer.writeBytes(state);
        buffer.write('}');
        states++;
        if (buffer.size() > BUFFER_BYTES) {
            flush();
        }
    }

    void end() throws IOException {
        write("\n]}\n");
        flush();
        file.close();
    }

    private void write(String text) {
        buffer.writeBytes(text.getBytes(StandardCharsets.UTF_8));
    }

    private void flush() throws IOException {
        bytes += buffer.size();
        if (bytes > TraceSettings.MAX_BYTES) {
            throw new Refusal("too_many_bytes", count);
        }
        buffer.writeTo(file);
        buffer.reset();
    }
}
