package formal.tlc;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tlc2.TLCGlobals;
import tlc2.tool.EvalException;
import tlc2.tool.FingerprintException;
import tlc2.tool.TLCState;
import tlc2.tool.impl.FastTool;
import tlc2.tool.impl.Tool;
import tlc2.util.Context;
import tlc2.util.FP64;
import tlc2.value.IValue;
import util.Assert;
import util.SimpleFilenameToStream;
import util.ToolIO;
import util.UniqueString;

/**
 * Loads the module {@code Cases} anew for each line of its input, and answers with TLC's values.
 *
 * <p>A request is {@code terms} and how many of {@code Case0}, {@code Case1} and so on there are; {@code machine}; or
 * {@code overridden} and the names of operators. The first two may start with {@code compiled_}, for the compiled
 * engine's values, and any with {@code again}, if the module is the last one. The first line of the reply is
 * {@code loaded} or {@code refused}. Then each case has a line: {@code value} and ITF, or {@code error} or
 * {@code crash} and a message.
 */
public final class Evaluate {
    private static final String MODULE = "Cases";
    private static final int MAX_MESSAGE = 1500;

    private final PrintStream replies = new PrintStream(new FileOutputStream(FileDescriptor.out));
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    /** One for all loads, since each may make a temporary directory. */
    private final SimpleFilenameToStream resolver = new SimpleFilenameToStream();
    private Tool tool;

    private Evaluate() {}

    public static void main(String[] args) throws Exception {
        NoSockets.install();
        NoManagement.install();
        TLCGlobals.chkptDuration = 0;
        TLCGlobals.lnCheck = "final";
        FP64.Init(0);
        Evaluate server = new Evaluate();
        ToolIO.out = new PrintStream(server.printed, true, "UTF-8");
        ToolIO.err = ToolIO.out;
        System.setOut(ToolIO.out);
        // TLC answers some errors by exiting.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.print(server.said())));
        server.reply("ready", System.getProperty("java.runtime.version") + " " + version());
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            server.serve(line.replaceFirst("^again ", "").split(" "), line.startsWith("again "));
        }
        Runtime.getRuntime().halt(0);
    }

    private static Object version() throws ReflectiveOperationException {
        for (Class<?> inner : TLCGlobals.class.getDeclaredClasses()) {
            if (inner.getSimpleName().equals("Version")) {
                return Reflection.call(inner, null, "get");
            }
        }
        return TLCGlobals.class.getField("versionOfTLC").get(null);
    }

    private void serve(String[] request, boolean isLoaded) throws ReflectiveOperationException, InterruptedException {
        printed.reset();
        try {
            if (!isLoaded) {
                forgetDefinitions();
                tool = new FastTool(MODULE, MODULE, resolver);
            }
        } catch (RuntimeException | Error error) {
            reply("refused", shortened(error + "\n" + said()));
            return;
        }
        reply("loaded", "");
        if (request[0].equals("machine")) {
            answer(() -> MachineValue.of(tool, this::said));
        } else if (request[0].equals("compiled_machine")) {
            answer(() -> OnEngine.machine(tool));
        } else if (request[0].equals("compiled_terms")) {
            SemanticNode[] terms = new SemanticNode[Integer.parseInt(request[1])];
            Arrays.setAll(terms, index -> definition(tool, "Case" + index).getBody());
            OnEngine engine = new OnEngine(tool, terms);
            for (int index = 0; index < terms.length; index++) {
                answer(engine::nextValue);
            }
        } else if (request[0].equals("overridden")) {
            for (int index = 1; index < request.length; index++) {
                OpDefNode operator = definition(tool, request[index]);
                answer(() -> String.valueOf(tool.lookup(operator) instanceof IValue));
            }
        } else {
            for (int index = 0; index < Integer.parseInt(request[1]); index++) {
                OpDefNode term = definition(tool, "Case" + index);
                answer(() -> Itf.AS_HELD.of(tool.eval(term.getBody(), Context.Empty, TLCState.Empty)));
            }
        }
    }

    private static OpDefNode definition(Tool tool, String name) {
        return (OpDefNode) tool.getSpecProcessor().getRootModule().getContext()
                .getSymbol(UniqueString.uniqueStringOf(name));
    }

    /** Each name remembers its place among the last module's variables and definitions. */
    private static void forgetDefinitions() throws ReflectiveOperationException {
        for (UniqueString name : (UniqueString[]) Reflection.get(UniqueString.internTbl, "table")) {
            if (name != null) {
                name.setLoc(-1);
            }
        }
    }

    /** What TLC has printed, but for its progress. */
    private String said() {
        String text = new String(printed.toByteArray(), StandardCharsets.UTF_8);
        return text.replaceAll("(?m)^(Parsing file|Semantic processing|Linting|Starting|Loading|Progress).*\n", "");
    }

    private void answer(Callable<String> value) {
        try {
            reply("value", value.call());
        } catch (Exception | Error thrown) {
            Throwable error = thrown;
            while (error instanceof FingerprintException && ((FingerprintException) error).getRootCause() != null) {
                error = ((FingerprintException) error).getRootCause();
            }
            boolean isMeant = error instanceof EvalException || error instanceof Assert.TLCRuntimeException
                    || error instanceof MachineValue.Failure;
            reply(isMeant ? "error" : "crash", shortened(isMeant ? "" + error.getMessage() : error.toString()));
        }
    }

    private static String shortened(String message) {
        return message.substring(0, Math.min(message.length(), MAX_MESSAGE)).replaceAll("\\s+", " ");
    }

    private void reply(String kind, String text) {
        byte[] line = (kind + " " + text + "\n").getBytes(StandardCharsets.UTF_8);
        replies.write(line, 0, line.length);
    }
}
