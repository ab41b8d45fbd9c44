package formal.tlc;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import tla2sany.semantic.ExprNode;
import tlc2.TLCGlobals;
import tlc2.tool.TLCState;

/**
 * Checks traces that share their constants against one model.
 *
 * <p>Arguments: the root module, a file that lists the trace files, and the file to report in. The report is apart from
 * standard output, where a model can print what it likes.
 */
public final class CheckTraces {
    /** Recursive definitions go deep. */
    private static final long STACK_BYTES = 256 << 20;
    private static final long PROGRESS_MILLIS = 1000;
    /** Longer runs of hidden steps are tried only when shorter ones fail, since they may never end. */
    private static final int FIRST_HIDDEN_RUN = 16;
    private static final int HIDDEN_RUN_GROWTH = 8;

    private final Writer report;
    private final Map<String, Long> exercised = new TreeMap<>();
    private Steps steps;
    private List<TLCState> initialStates;
    private RuntimeException initialFailure;
    private boolean hasShownHistory;
    private volatile int current;
    private volatile TraceSearch search;

    private CheckTraces(Writer report) {
        this.report = report;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler(Search::crash);
        new Heartbeat().start();
        List<String> traces = Files.readAllLines(Path.of(args[1]));
        try (Writer report = Files.newBufferedWriter(Path.of(args[2]))) {
            CheckTraces checker = new CheckTraces(report);
            Thread worker = new Thread(null, () -> checker.checkAll(args[0], traces), "trace-check", STACK_BYTES);
            worker.start();
            for (worker.join(PROGRESS_MILLIS); worker.isAlive(); worker.join(PROGRESS_MILLIS)) {
                checker.reportProgress();
            }
        }
        System.exit(0);
    }

    private void reportProgress() {
        TraceSearch running = search;
        if (running != null) {
            new Event("following").with("trace", current).with("consumed", Math.max(running.furthest.count, 0))
                    .with("states", running.states).print();
        }
    }

    private void write(Event event) {
        try {
            report.write(event + "\n");
            report.flush();
        } catch (IOException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static Event refusal(Event event, Refusal refusal) {
        return event.with("refusal",
                Map.of("name", refusal.name, "text", refusal.getMessage(), "candidates", refusal.candidates));
    }

    private void checkAll(String module, List<String> traces) {
        try {
            TraceConstants.trace = new TraceFile(Path.of(traces.get(0)));
            if (load(module)) {
                for (current = 0; current < traces.size(); current++) {
                    write(check(new TraceFile(Path.of(traces.get(current)))));
                }
                write(new Event("done").with("exercised", exercised)
                        .with("left_open", steps.mapping == null ? null : steps.mapping.leftOpen)
                        .with("unexercised", steps.relation.actionsOutside(exercised.keySet())));
            }
        } catch (IOException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private boolean load(String module) {
        Event loaded = new Event("loaded").with("tlc", version());
        loaded.with("java", System.getProperty("java.runtime.version"));
        try {
            Machine machine = new Machine(module);
            requireAssumptions(machine);
            steps = new Steps(machine);
            loaded.with("unchecked", steps.obligations.unchecked)
                    .with("has_fairness", machine.tool.getTemporals().length > 0);
        } catch (Refusal refusal) {
            refusal(loaded, refusal);
        } catch (RuntimeException | StackOverflowError failure) {
            loaded.with("failure", Failure.describe(failure));
        }
        write(loaded);
        try {
            initialStates = steps == null || TraceSettings.TRUSTS_INITIAL_STATE ? null
                    : InitialStates.ofModel(steps.machine);
        } catch (RuntimeException notEnumerable) {
            initialFailure = notEnumerable;
        }
        return steps != null;
    }

    private static Object version() {
        try {
            return TLCGlobals.class.getField("versionOfTLC").get(null);
        } catch (ReflectiveOperationException newerTlc) {
            try {
                return Reflection.call(Class.forName("tlc2.TLCGlobals$Version"), null, "get");
            } catch (ReflectiveOperationException unknown) {
                return null;
            }
        }
    }

    private static void requireAssumptions(Machine machine) {
        ExprNode[] assumptions = machine.tool.getAssumptions();
        for (int index = 0; index < assumptions.length; index++) {
            if (!machine.tool.getAssumptionIsAxiom()[index] && !machine.tool.isValid(assumptions[index])) {
                throw new IllegalStateException(
                        "The assumption at " + assumptions[index].getLocation() + " is false for these constants.");
            }
        }
    }

    private Event check(TraceFile trace) {
        Event checked = new Event("checked");
        search = null;
        for (int shape = 0; shape < trace.shapes.length; shape++) {
            try {
                steps.require(trace.shapes[shape]);
            } catch (Refusal refusal) {
                return refusal(checked.with("outcome", "refused").with("shape", shape), refusal);
            }
        }
        InitialStates start;
        try {
            steps.requireHiddenActionsFor(trace);
            if (initialFailure != null && !InitialStates.givesEveryVariable(steps, trace)) {
                throw initialFailure;
            }
            start = new InitialStates(steps, trace, initialStates);
        } catch (Refusal refusal) {
            return refusal(checked.with("outcome", "refused"), refusal);
        } catch (RuntimeException | StackOverflowError failure) {
            return checked.with("outcome", "init_failed").with("error", Map.of("text", Failure.describe(failure)));
        }
        if (start.states.isEmpty()) {
            return start.reason == null ? checked.with("outcome", "no_initial_state")
                    : checked.with("outcome", "wrong_start").with("start", start.reason.fields)
                            .with("history", List.of(Finding.step(start.closest, true)));
        }
        TraceSearch.Outcome outcome = search(trace, start.states);
        if (outcome == TraceSearch.Outcome.FITS) {
            search.actions.stream().filter(action -> action != null)
                    .forEach(action -> exercised.merge(action, 1L, Long::sum));
        }
        new Finding(steps, trace, search).addTo(checked, outcome, !hasShownHistory);
        hasShownHistory |= outcome != TraceSearch.Outcome.FITS;
        return checked.with("outcome", outcome.name().toLowerCase(Locale.ROOT));
    }

    private TraceSearch.Outcome search(TraceFile trace, List<TLCState> start) {
        for (long run = FIRST_HIDDEN_RUN; ; run *= HIDDEN_RUN_GROWTH) {
            int limit = (int) Math.min(run, TraceSettings.MAX_HIDDEN_STEPS);
            search = new TraceSearch(steps, trace, limit, search == null ? 0 : search.states);
            TraceSearch.Outcome outcome = search.run(start);
            if (outcome != TraceSearch.Outcome.OUT_OF_HIDDEN_STEPS || limit == TraceSettings.MAX_HIDDEN_STEPS) {
                return outcome;
            }
        }
    }
}
