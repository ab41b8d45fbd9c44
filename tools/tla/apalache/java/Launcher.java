package formal.apalache;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;

/**
 * Runs many of Apalache's commands in one JVM, or one of its servers on loopback. It ends when its input does.
 *
 * <p>It names none of Apalache's classes in code, so one build serves every jar.
 */
public final class Launcher {
    private static final String MARKER = "@!@!@FORMAL ";
    private static final String TEMP_PROPERTY = "java.io.tmpdir";
    private static final int CANNOT_START = 3;

    private Launcher() {}

    /** The arguments are {@code pipe}, or {@code serve} and a type of server. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        PrintStream out = System.out;
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        out.println(MARKER + "java " + System.getProperty("java.version"));
        Method tool = findTool(out);
        if (args[0].equals("pipe")) {
            System.setErr(out);
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                if (line.startsWith("check")) {
                    inBackground(Launcher::loadSolver);
                }
                out.println("\n" + MARKER + "exit " + run(tool, line.split("\t")));
            }
        } else {
            int port = Loopback.confineAndReservePort();
            out.println(MARKER + "port " + port);
            // Nobody reads a server's output while it serves.
            System.setOut(System.err);
            inBackground(() -> haltAtEnd(input));
            run(tool, new String[] {"server", "--port=" + port, "--server-type=" + args[1], "--out-dir=../out"});
        }
        Runtime.getRuntime().halt(0);
    }

    private static Method findTool(PrintStream out) {
        try {
            return Class.forName("at.forsyte.apalache.tla.Tool").getMethod("run", String[].class);
        } catch (UnsupportedClassVersionError error) {
            out.println(MARKER + "old_java");
        } catch (ReflectiveOperationException | LinkageError error) {
            out.println(MARKER + "not_apalache " + error);
        }
        System.exit(CANNOT_START);
        return null;
    }

    private static int run(Method tool, String[] arguments) throws ReflectiveOperationException {
        // Apalache changes it for each run.
        String temp = System.getProperty(TEMP_PROPERTY);
        Long seed = Long.getLong("formal.seed");
        if (seed != null) {
            // No option of Apalache's seeds this.
            Class.forName("scala.util.Random").getMethod("setSeed", long.class)
                    .invoke(Class.forName("scala.util.Random$").getField("MODULE$").get(null), seed);
        }
        try {
            return (Integer) tool.invoke(null, (Object) arguments);
        } catch (InvocationTargetException thrown) {
            // After that, nothing in this JVM can be trusted.
            thrown.getCause().printStackTrace();
            Runtime.getRuntime().halt(CANNOT_START);
            throw thrown;
        } finally {
            System.setProperty(TEMP_PROPERTY, temp);
        }
    }

    /** Z3's libraries can be unpacked while the model is parsed. */
    private static void loadSolver() {
        try {
            Class.forName("com.microsoft.z3.Native");
        } catch (ClassNotFoundException | LinkageError error) {
            System.err.println("Cannot load Z3: " + error);
        }
    }

    private static void haltAtEnd(BufferedReader input) {
        try {
            input.lines().count();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }
}
