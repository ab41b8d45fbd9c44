package formal.tlc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the Rust side asks for, as lines of {@code key=value}. A key that is repeated makes a list. */
final class TraceSettings {
    static final int UNLIMITED = Integer.MAX_VALUE;

    final String root;
    final String strategy;
    /** The most steps in one trace. */
    final int length;
    final int count;
    final long seed;
    final int maxTransitions;
    final long maxBytes;
    /** What limits the model, as JSON for results to state. It may be null. */
    final String bounds;
    /** A definition, or null. */
    final String view;
    /** The definitions to reach, or the invariant. */
    final List<String> predicates;
    /** The same, as the user wrote them. */
    final List<String> predicateNames;
    /** The definitions that name a step even if they are a choice of others. */
    final List<String> actions;
    final List<String> parameterVariables;
    /** Whether an invariant that holds gives one longest behaviour. */
    final boolean wantsExample;

    private final Map<String, List<String>> entries = new HashMap<>();

    TraceSettings(Path file) throws IOException {
        for (String line : Files.readAllLines(file)) {
            String[] entry = line.split("=", 2);
            entries.computeIfAbsent(entry[0], key -> new ArrayList<>()).add(entry[1]);
        }
        root = one("root", null);
        strategy = one("strategy", null);
        length = Integer.parseInt(one("length", String.valueOf(UNLIMITED)));
        count = Integer.parseInt(one("count", String.valueOf(UNLIMITED)));
        seed = Long.parseLong(one("seed", null));
        maxTransitions = Integer.parseInt(one("max_transitions", null));
        maxBytes = Long.parseLong(one("max_bytes", null));
        bounds = one("bounds", null);
        view = one("view", null);
        predicates = all("predicate");
        predicateNames = all("predicate_name");
        actions = all("action");
        parameterVariables = all("param_var");
        wantsExample = Boolean.parseBoolean(one("example", null));
    }

    private List<String> all(String key) {
        return entries.getOrDefault(key, List.of());
    }

    private String one(String key, String otherwise) {
        return all(key).isEmpty() ? otherwise : all(key).get(0);
    }
}
