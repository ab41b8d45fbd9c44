package formal.tlc;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Set;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.OpDefNode;
import tlc2.TLC;
import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.tool.ITool;
import tlc2.tool.impl.Tool;
import tlc2.util.IStateWriter;
import util.SimpleFilenameToStream;

/** Runs TLC with its ordinary arguments, and reports what its messages leave out. */
public final class Search {
    private static final int CRASHED = 70;

    private Search() {}

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler(Search::crash);
        new Event("started").with("java", System.getProperty("java.runtime.version")).print();
        new Heartbeat().start();
        NoSockets.install();
        NoManagement.install();
        avoidFaultyFingerprintSet();
        Counterexample counterexample = new Counterexample();
        counterexample.listen();

        TLC tlc = new TLC();
        if (!tlc.handleParameters(args)) {
            System.exit(1);
        }
        tlc.setResolver(new SimpleFilenameToStream());
        Observer observer = new Observer();
        Reflection.set(tlc, "stateWriter", observer.alongside((IStateWriter) Reflection.get(tlc, "stateWriter")));

        int code = tlc.process();
        if (TLCGlobals.simulator != null) {
            code = Simulation.finish(code, counterexample);
        } else if (TLCGlobals.mainChecker != null) {
            observer.report();
        }
        if (tool() != null) {
            Reach.report(tool(), TLCGlobals.simulator == null ? observer.idleActions() : Set.of());
            counterexample.explain(tool());
        }
        int status = EC.ExitStatus.errorConstantToExitStatus(code);
        new Event("finished").with("status", status).with("depth_limited", DepthLimit.hasCutStates())
                .with("state_limited", DepthLimit.hasTooManyStates()).with("steps_in_time", Levels.stepsInTime())
                .with("depends_on_order", Levels.hasRivals() || counterexample.isTemporal()).print();
        System.exit(status);
    }

    /** Before 2025, the off-heap set could lose track of states once it was full. The default set gives the same. */
    private static void avoidFaultyFingerprintSet() {
        String choice = "tlc2.tool.fp.FPSet.impl";
        if (System.getProperty(choice, "").endsWith("OffHeapDiskFPSet")
                && TLC.class.getResource("/tlc2/tool/fp/OffHeapDiskFPSet$InfinitePrecisionIndexer.class") == null) {
            System.clearProperty(choice);
        }
    }

    /** The loaded model, or null if TLC did not get that far. */
    static ITool tool() throws ReflectiveOperationException {
        if (TLCGlobals.simulator != null) {
            return (ITool) Reflection.get(TLCGlobals.simulator, "tool");
        }
        return TLCGlobals.mainChecker == null ? null : TLCGlobals.mainChecker.tool;
    }

    /** The body of one of the root module's definitions, or of what the cfg puts in its place. */
    static ExprNode definition(ITool tool, String name) {
        OpDefNode written = ((Tool) tool).getSpecProcessor().getRootModule().getOpDef(name);
        Object replacement = tool.lookup(written);
        return (replacement instanceof OpDefNode ? (OpDefNode) replacement : written).getBody();
    }

    /** TLC would wait for ever for a thread that died, or carry on without it. */
    static void crash(Thread thread, Throwable cause) {
        try {
            StringWriter trace = new StringWriter();
            cause.printStackTrace(new PrintWriter(trace));
            String text = trace.toString();
            new Event("crashed").with("cause", text.substring(0, Math.min(text.length(), 4000))).print();
        } finally {
            Runtime.getRuntime().halt(CRASHED);
        }
    }
}
