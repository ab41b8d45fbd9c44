package formal.p;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import pex.runtime.machine.PMonitor;
import pex.runtime.machine.State;
import pex.values.PMessage;

/** What each generated spec extends. It notes whether the spec ever observed an event, which PEx does not tell. */
public class WatchedSpec extends PMonitor {
    private static final Path NOTES = Path.of("specs.txt");
    private static final Set<String> NOTED = new HashSet<>();

    private final String observed;

    public WatchedSpec(String name, int id, State startState, State... states) {
        super(name, id, startState, states);
        observed = "observed " + name;
        note("started " + name);
    }

    @Override
    public void processEventToCompletion(PMessage message) {
        if (!message.getEvent().isCreateMachineEvent()) {
            note(observed);
        }
        super.processEventToCompletion(message);
    }

    private static synchronized void note(String line) {
        if (NOTED.add(line)) {
            try {
                Files.writeString(NOTES, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
    }
}
