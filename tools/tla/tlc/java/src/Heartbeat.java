package formal.tlc;

import tlc2.TLCGlobals;
import tlc2.tool.ModelChecker;

/** Reports progress every second, and ends the JVM when the process that started it has gone. */
final class Heartbeat extends Thread {
    private static final long INTERVAL_MILLIS = 1000;

    Heartbeat() {
        super("formal-heartbeat");
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            do {
                Thread.sleep(INTERVAL_MILLIS);
                reportProgress();
            } while (!isOrphan());
            Runtime.getRuntime().halt(1);
        } catch (InterruptedException | ReflectiveOperationException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    /** In a sandbox that hides processes, not even this one is found. */
    private static boolean isOrphan() {
        return Settings.PARENT_PID != 0 && ProcessHandle.of(Settings.PARENT_PID).isEmpty()
                && ProcessHandle.of(ProcessHandle.current().pid()).isPresent();
    }

    private static void reportProgress() throws ReflectiveOperationException {
        if (TLCGlobals.simulator != null) {
            Simulation.reportProgress();
        } else if (TLCGlobals.mainChecker instanceof ModelChecker && !Companion.current.isSearching()) {
            ModelChecker checker = (ModelChecker) TLCGlobals.mainChecker;
            try {
                new Event("progress")
                        .with("depth", Math.max(checker.getProgress(), 0))
                        .with("generated", checker.getStatesGenerated())
                        .with("distinct", checker.getDistinctStatesGenerated())
                        .with("queued", checker.getStateQueueSize())
                        .print();
            } catch (RuntimeException startingOrClosing) {
                // The next beat, or TLC's own summary, has the figures.
            }
        }
    }
}
