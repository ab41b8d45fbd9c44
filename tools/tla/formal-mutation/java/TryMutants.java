package formal.tlc;

import java.io.File;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.output.MP;
import tlc2.tool.ModelChecker;
import tlc2.tool.fp.FPSetConfiguration;
import tlc2.tool.impl.FastTool;
import tlc2.tool.impl.Tool;
import tlc2.tool.liveness.LiveWorker;
import tlc2.util.BufferedRandomAccessFile;
import tlc2.util.FP64;
import tlc2.value.RandomEnumerableValues;
import util.Assert;
import util.FileUtil;
import util.SimpleFilenameToStream;
import util.ToolIO;

/**
 * Loads a model once, and runs TLC's own checker on one mutant after another. Each search prints what {@link Search}
 * would, so that the same code judges it.
 */
public final class TryMutants {
    static final boolean HAS_ENGINE = !Settings.text("engine").isEmpty();
    private static final int BYTES_PER_FINGERPRINT = 32;

    private final Tool tool;
    private final long maxStates;
    private int searches;

    private TryMutants(String module, long maxStates) {
        this.maxStates = maxStates;
        TLCGlobals.tool = true;
        TLCGlobals.chkptDuration = 0;
        // TLC otherwise checks liveness by the clock, and verdicts would not repeat.
        TLCGlobals.lnCheck = "final";
        TLCGlobals.setBound = Settings.integer("maxSetSize", TLCGlobals.setBound);
        FP64.Init(0);
        RandomEnumerableValues.setSeed(0);
        tool = new FastTool(module, module, new SimpleFilenameToStream());
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler(Search::crash);
        new Heartbeat().start();
        NoSockets.install();
        NoManagement.install();
        TryMutants runner = new TryMutants(Settings.text("root"), Settings.number("budget", 0));
        List<Mutant> mutants = Sites.mutantsOf(runner.tool);
        if (Settings.flag("triesUnmutated")) {
            mutants.forEach(mutant -> new Event("mutation_listed").with("site", mutant.description()).print());
            runner.search(null, false);
        }
        for (String number : Settings.list("mutants")) {
            int index = Integer.parseInt(number);
            if (index >= mutants.size()) {
                break;
            }
            mutants.get(index).apply();
            if (runner.search(index, runner.tool.getModelConfig().getCheckDeadlock()) == EC.TLC_DEADLOCK_REACHED) {
                // A property may notice it too, further on.
                runner.search(index, false);
            }
            mutants.get(index).undo();
        }
        Runtime.getRuntime().halt(0);
    }

    /** The index of the unmutated model is null. */
    private int search(Integer index, boolean checksDeadlock) throws Exception {
        Takeover takeover = HAS_ENGINE ? new Takeover() : null;
        if (takeover != null) {
            takeover.limits.putAll(Map.of("budget", maxStates, "digests_actions", tool.getTemporals().length > 0));
        }
        Integer code = search(index, checksDeadlock, takeover);
        return code != null ? code : search(index, checksDeadlock, null);
    }

    /** Null if the engine met an error that TLC does not, so that TLC must search by itself. */
    private Integer search(Integer index, boolean checksDeadlock, Takeover takeover) throws Exception {
        Companion.current = takeover == null ? new Companion() : takeover;
        new Event("mutation_began").with("index", index).print();
        // Once this is set, TLC reports no further liveness violation.
        reset(LiveWorker.class, "errFoundByThread", -1);
        // TLC 1.7 pools a file's buffer when a search ends, and again in a finalizer. Two files would then share it.
        reset(BufferedRandomAccessFile.class, "numAvailBuffs", 0);
        PrintStream console = ToolIO.out;
        Counterexample counterexample = new Counterexample();
        counterexample.listen();

        File directory = new File("../../states/" + searches++);
        directory.mkdirs();
        TLCGlobals.metaDir = directory.getPath();
        StepDigest steps = new StepDigest(tool, maxStates);
        double share = (double) maxStates * BYTES_PER_FINGERPRINT / Runtime.getRuntime().maxMemory();
        ModelChecker checker = new ModelChecker(tool, directory.getPath(), steps.asWriter(), checksDeadlock, null,
                new FPSetConfiguration(Math.min(Math.max(share, 0.002), 0.25)), System.currentTimeMillis());
        TLCGlobals.mainChecker = checker;
        int code = check(checker);
        if (!steps.isOverBudget()) {
            counterexample.explain(tool);
        }
        new Event("coverage").with("transitions", Map.of()).with("reached", List.of()).with("fired", List.of())
                .with("checks_liveness", !tool.livenessIsTrue()).print();
        int status = EC.ExitStatus.errorConstantToExitStatus(code);
        new Event("finished").with("status", status).with("depth_limited", false).print();
        boolean isSettled = takeover == null || code != EC.NO_ERROR || !"error".equals(takeover.outcome);
        if (isSettled) {
            new Event("mutation_ended").with("status", status).with("is_over_budget", steps.isOverBudget())
                    .with("steps", steps.digest(checker.getStatesGenerated())).print();
        }
        if (takeover != null) {
            takeover.abandon();
        }

        checker.theStateQueue.finishAll();
        FileUtil.deleteDir(directory, true);
        ToolIO.out = console;
        try {
            Reflection.call(MP.class, null, "unsubscribeRecorder", counterexample);
        } catch (NoSuchMethodException onlyOneRecorder) {
            // In TLC 1.7, the next recorder takes its place.
        }
        return isSettled ? code : null;
    }

    private static void reset(Class<?> owner, String name, int value) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        field.setInt(null, value);
    }

    /** Reports errors as TLC's main class does. */
    private static int check(ModelChecker checker) {
        try {
            return checker.modelCheck();
        } catch (StackOverflowError error) {
            return MP.printError(EC.SYSTEM_STACK_OVERFLOW, error);
        } catch (Assert.TLCRuntimeException error) {
            return MP.printTLCRuntimeException(error);
        } catch (Exception error) {
            return MP.printError(EC.GENERAL, error);
        }
    }
}
