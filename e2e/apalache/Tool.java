package at.forsyte.apalache.tla;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/**
 * Stands in for Apalache in tests. It checks nothing: it plays back what Apalache answered to the same commands.
 *
 * <p>The property {@code recording} names the file. With {@code record.from}, a real jar, it writes that file instead.
 * A line of a recording is a command ({@code $}), output ({@code |}), a file ({@code @}) or an exit code ({@code =}).
 * If the name has a {@code %}, each answer has a file of its own, for targets that start several JVMs.
 */
public final class Tool {
    private static final Path RUN = Path.of("../run");
    private static String recording;
    private static int commands;
    private static ClassLoader real;

    private Tool() {}

    public static int run(String[] arguments) throws Exception {
        String command = "$" + String.join(" ", arguments);
        recording = System.getProperty("recording");
        if (recording.contains("%")) {
            int key = (Files.readString(Path.of("M.tla")) + command).hashCode();
            recording = recording.replace("%", Integer.toHexString(key));
            commands = 0;
        }
        return System.getProperty("record.from") == null ? playBack(command) : record(command, arguments);
    }

    private static int playBack(String command) throws IOException, InterruptedException {
        String[] answers;
        try (InputStream in = Tool.class.getResourceAsStream("/" + recording)) {
            answers = new String(in.readAllBytes(), StandardCharsets.UTF_8).split("(?m)^(?=\\$)");
        }
        if (commands >= answers.length || !answers[commands].startsWith(command + "\n")) {
            throw new IllegalStateException("Record this case again. Its recording lacks: " + command);
        }
        Files.createDirectories(RUN);
        for (String line : answers[commands++].split("\n")) {
            String[] nameAndText = line.substring(1).split(" ", 2);
            if (line.startsWith("|")) {
                System.out.println(line.substring(1));
            } else if (line.startsWith("@")) {
                Files.writeString(RUN.resolve(nameAndText[0]), nameAndText[1]);
            } else if (line.startsWith("=")) {
                return Integer.parseInt(nameAndText[0]);
            }
        }
        // The recording was cut off here, so this is a search that never ends.
        Thread.sleep(Long.MAX_VALUE);
        return 0;
    }

    private static int record(String command, String[] arguments) throws Exception {
        if (real == null) {
            URL[] jar = {Path.of(System.getProperty("record.from")).toUri().toURL()};
            real = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
            Thread.currentThread().setContextClassLoader(real);
        }
        if (!recording.equals(System.getProperty("recording"))) {
            Files.deleteIfExists(Path.of(System.getProperty("record.to"), recording));
        }
        append(command + "\n");
        PrintStream out = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        real.loadClass("scala.Console$").getMethod("setOutDirect", PrintStream.class)
                .invoke(real.loadClass("scala.Console$").getField("MODULE$").get(null), System.out);
        Object code = real.loadClass(Tool.class.getName()).getMethod("run", String[].class)
                .invoke(null, (Object) arguments);
        System.setOut(out);
        String text = printed.toString(StandardCharsets.UTF_8);
        out.print(text);

        String scratch = Path.of("").toAbsolutePath().getParent().toString();
        append(text.replace(scratch, "SCRATCH").replaceAll(" +(?=[IWE]@)", " ").replaceAll("(?m)^", "|"));
        try (Stream<Path> files = Files.list(RUN).sorted()) {
            for (Path file : (Iterable<Path>) files::iterator) {
                if (file.getFileName().toString().matches("\\w+\\d\\.itf\\.json|Formal\\w+\\.json")) {
                    append("@" + file.getFileName() + " " + Files.readString(file).replaceAll("\n *", "") + "\n");
                }
            }
        }
        append("=" + code + "\n");
        return (Integer) code;
    }

    private static void append(String text) throws IOException {
        Path file = Path.of(System.getProperty("record.to"), recording);
        Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
