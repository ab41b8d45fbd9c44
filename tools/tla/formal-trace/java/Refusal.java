package formal.tlc;

import java.util.Collection;
import java.util.List;

/** A name that does not mean in the model what a trace or a target takes it to mean. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String name;
    /** What may have been meant. */
    final transient Collection<String> candidates;

    Refusal(String name, String message) {
        this(name, message, List.of());
    }

    Refusal(String name, String message, Collection<String> candidates) {
        super(message);
        this.name = name;
        this.candidates = candidates;
    }
}
