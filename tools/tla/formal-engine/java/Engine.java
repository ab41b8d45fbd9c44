package formal.tlc;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;

/** The engine's process. It starts while TLC loads the model, and ends when this JVM does. */
final class Engine extends Thread {
    /** Its last line, whatever became of it. The cause follows. */
    static final String GONE = "gone ";

    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    private final CountDownLatch started = new CountDownLatch(1);
    private volatile Process process;
    private volatile boolean hasFailure;
    private volatile boolean isGone;

    Engine() {
        super("formal-engine");
        setDaemon(true);
        start();
    }

    @Override
    public void run() {
        String cause;
        try {
            process = new ProcessBuilder(Settings.text("engine")).redirectErrorStream(true).start();
            started.countDown();
            BufferedReader output =
                    new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8));
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                take(line);
            }
            cause = "it exited with " + process.waitFor();
        } catch (IOException | InterruptedException failure) {
            cause = String.valueOf(failure.getMessage());
        }
        isGone = true;
        started.countDown();
        lines.add(GONE + cause);
    }

    private void take(String line) {
        if (!line.startsWith("progress ")) {
            hasFailure |= line.startsWith("end ") && !line.equals("end passed");
            lines.add(line);
            return;
        }
        String[] words = line.split(" ");
        Event event = Takeover.IS_SIMULATION ? new Event("simulated").with("traces", Long.valueOf(words[5]))
                : new Event("progress").with("depth", Long.valueOf(words[1])).with("distinct", Long.valueOf(words[3]))
                        .with("queued", Long.valueOf(words[4]));
        event.with("generated", Long.valueOf(words[2])).print();
    }

    void send(String request) throws InterruptedException {
        started.await();
        hasFailure = false;
        try {
            if (process != null) {
                process.getOutputStream().write((request + "\n").getBytes(StandardCharsets.UTF_8));
                process.getOutputStream().flush();
            }
        } catch (IOException hasEnded) {
            // Its last line says how.
        }
    }

    String receive() throws InterruptedException {
        return lines.take();
    }

    /** Whether the search has failed, though not all its lines have been read. There is then no pass to audit. */
    boolean hasFailure() {
        return hasFailure;
    }

    boolean isGone() {
        return isGone;
    }

    void kill() {
        isGone = true;
        if (process != null) {
            process.destroyForcibly();
        }
    }
}
