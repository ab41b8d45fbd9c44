package formal.tlc;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.FormalParamNode;
import tlc2.TLCGlobals;
import tlc2.tool.TLCState;
import tlc2.value.impl.Value;

/**
 * Checks traces that share their constants against one model.
 *
 * <p>The report is apart from
 * standard output, where a model can print what it likes.
 */
public final class CheckTraces {
    /** Recursive definitions go deep. */
    private static final long STACK_BYTES = 256 << 20;
    private static final long PROGRESS_MILLIS = 1000;

    private final Writer report;
    private final Map<String, Long> exercised = new TreeMap<>();
    private Steps steps;
    private Ids ids;
    private List<TLCState> initialStates;
    private RuntimeException initialFailure;
    private boolean hasShownHistory;
    private volatile int current;
    private volatile Readings readings;

    private CheckTraces(Writer report) {
        this.report = report;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler(Search::crash);
        new Heartbeat().start();
        List<String> traces = Settings.list("logs");
        try (Writer report = Files.newBufferedWriter(Path.of(Settings.text("report")))) {
            CheckTraces checker = new CheckTraces(report);
            Thread worker = new Thread(null, () -> checker.checkAll(Settings.text("root"), traces), "trace-check",
                    STACK_BYTES);
            worker.start();
            for (worker.join(PROGRESS_MILLIS); worker.isAlive(); worker.join(PROGRESS_MILLIS)) {
                checker.reportProgress();
            }
        }
        System.exit(0);
    }

    private void reportProgress() {
        Readings running = readings;
        if (running != null) {
            new Event("following").with("trace", current).with("states", running.states())
                    .with("consumed", Math.max(running.search.furthest.count, 0)).print();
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

    private void checkAll(String module, List<String> logs) {
        try {
            TraceConstants.log = new PackedLog(Path.of(logs.get(0)));
            TraceConstants.trace = new TraceFile(TraceConstants.log, TraceConstants.log.traces[0]);
            if (load(module)) {
                for (String log : logs) {
                    checkAll(new PackedLog(Path.of(log)));
                }
                Reach.report(steps.machine.tool, Set.of());
                write(new Event("done").with("exercised", exercised).with("ids_in_order", ids.takenInOrder)
                        .with("left_open", steps.mapping == null ? null : steps.mapping.leftOpen)
                        .with("unexercised", steps.relation.actionsOutside(exercised.keySet())));
            }
        } catch (IOException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private void checkAll(PackedLog log) {
        Map<Shape, Refusal> refusals = new HashMap<>();
        for (Shape shape : log.shapes) {
            try {
                steps.require(shape);
            } catch (Refusal refusal) {
                refusals.put(shape, refusal);
            }
        }
        for (int index = 0; index < log.traces.length; index++, current++) {
            Event checked = check(new TraceFile(log, log.traces[index]), refusals);
            write(index + 1 < log.traces.length || !refusals.isEmpty() ? checked
                    : checked.with("open", openShapes(log)));
        }
    }

    /** The shapes whose events left something to the search, with the parameters for which it chose arguments. */
    private List<Map<String, Object>> openShapes(PackedLog log) {
        List<Map<String, Object>> open = new ArrayList<>();
        for (Shape shape : log.shapes) {
            List<String> parameters = new ArrayList<>();
            if (shape.kind == Shape.Kind.ACTION && shape.argumentCount < 0) {
                for (FormalParamNode parameter : steps.action(shape.action).definition.getParams()) {
                    parameters.add(parameter.getName().toString());
                }
            }
            if (shape.hasHadChoice || !parameters.isEmpty()) {
                open.add(Map.of("shape", shape.number, "parameters", parameters));
            }
        }
        return open;
    }

    private boolean load(String module) {
        Event loaded = new Event("loaded").with("tlc", version());
        loaded.with("java", System.getProperty("java.runtime.version"));
        try {
            Machine machine = new Machine(module);
            requireAssumptions(machine);
            ids = new Ids(machine);
            steps = new Steps(machine);
            loaded.with("variables", steps.observables.variables.keySet())
                    .with("state_functions", machine.definitionsAt(Machine.STATE_LEVEL));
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

    private Event check(TraceFile trace, Map<Shape, Refusal> refusals) {
        Event checked = new Event("checked");
        readings = null;
        for (int event = 0; !refusals.isEmpty() && event < trace.size; event++) {
            Shape shape = trace.shapeOf(event);
            if (refusals.containsKey(shape)) {
                return refusal(checked.with("outcome", "refused").with("shape", shape.number), refusals.get(shape));
            }
        }
        List<Value[][]> ways;
        List<InitialStates> starts = new ArrayList<>();
        try {
            steps.requireHiddenActionsFor(trace);
            ways = ids.waysFor(trace);
            for (Value[][] way : ways) {
                trace.members = way;
                if (initialFailure != null && !InitialStates.givesEveryVariable(steps, trace)) {
                    throw initialFailure;
                }
                starts.add(new InitialStates(steps, trace, initialStates));
            }
        } catch (Refusal refusal) {
            return refusal(checked.with("outcome", "refused"), refusal);
        } catch (RuntimeException | StackOverflowError failure) {
            return checked.with("outcome", "init_failed")
                    .with("error", Incident.describe(new Incident(Visit.NO_EVENT, null, failure)));
        }
        return search(trace, ways, starts, checked);
    }

    private Event search(TraceFile trace, List<Value[][]> ways, List<InitialStates> starts, Event checked) {
        List<Readings> all = new ArrayList<>();
        int best = 0;
        for (int way = 0; way < ways.size(); way++) {
            trace.members = ways.get(way);
            readings = new Readings(steps, trace, starts.get(way));
            readings.findFit();
            all.add(readings);
            best = readings.isMoreTellingThan(all.get(best)) ? way : best;
        }
        Readings shown = all.get(best);
        InitialStates start = shown.start;
        if (shown.outcome == TraceSearch.Outcome.FITS) {
            shown.search.actions.stream().filter(action -> action != null)
                    .forEach(action -> exercised.merge(action, 1L, Long::sum));
            checked.with("consumed", shown.search.frontier.count).with("unmet", shown.search.frontier.required);
            addOtherReadings(trace, ways, all, checked);
            return checked.with("outcome", "fits").with("states", all.stream().mapToLong(Readings::states).sum());
        }
        trace.members = ways.get(best);
        checked.with("states", shown.states()).with("members", trace.namesOfMembers());
        if (start.states.isEmpty()) {
            return start.reason == null ? checked.with("outcome", "no_initial_state")
                    : checked.with("outcome", "wrong_start").with("start", start.reason.fields)
                            .with("history", List.of(Finding.step(start.closest, true)));
        }
        new Finding(steps, trace, shown.search).addTo(checked, shown.outcome, !hasShownHistory);
        hasShownHistory = true;
        return checked.with("outcome", shown.outcome.name().toLowerCase(Locale.ROOT));
    }

    private void addOtherReadings(TraceFile trace, List<Value[][]> ways, List<Readings> all, Event checked) {
        boolean hasUntried = false;
        for (int way = 0; way < ways.size(); way++) {
            trace.members = ways.get(way);
            readings = all.get(way);
            TraceSearch.Outcome outcome = readings.findFault();
            if (outcome == TraceSearch.Outcome.FITS) {
                checked.with("fault", Incident.describe(readings.search.fault));
                return;
            }
            hasUntried |= outcome != TraceSearch.Outcome.EXHAUSTED;
        }
        checked.with("has_untried_readings", hasUntried);
    }
}
