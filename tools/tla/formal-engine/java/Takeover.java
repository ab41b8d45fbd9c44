package formal.tlc;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import tlc2.TLCGlobals;
import tlc2.tool.Action;
import tlc2.tool.ModelChecker;
import tlc2.tool.TLCState;
import tlc2.tool.liveness.ILiveCheck;
import tlc2.tool.liveness.OrderOfSolution;
import tlc2.tool.queue.IStateQueue;

/**
 * Has the engine search while one of TLC's checkers waits, with its initial states made. The checker then stops, or
 * explores only the states that lead to the engine's failure, or searches after all. So each failure is TLC's own.
 */
public final class Takeover extends Companion {
    static final boolean IS_SIMULATION = !Settings.text("depth").isEmpty();
    private static final int MAX_MUST_FIRE = 32;
    private static Engine engine;

    /** More fields of the engine's Limits. */
    final Map<String, Object> limits = new HashMap<>();
    /** As the tlc crate's compiled.rs names it. Null until it is known. */
    volatile String outcome;

    private final List<List<Action>> goals = new ArrayList<>();
    private final Set<Long> path = new HashSet<>();
    private final StringBuilder lastWords = new StringBuilder();
    private ModelChecker checker;
    private Observer observer;
    private Request request;
    private Audit audit;
    private boolean isAwaited;
    private String reason;
    private String location;
    private String figures = "null";
    private long initialStates;
    private long marks;
    private boolean auditMetError;

    Takeover() {
        engine();
    }

    /** One serves all the searches of a JVM. */
    static Engine engine() {
        if (engine == null || engine.isGone()) {
            engine = new Engine();
        }
        return engine;
    }

    public static void main(String[] args) throws Exception {
        Companion.current = new Takeover();
        // A JVM that exits waits a third of a second for any thread that is reading a pipe.
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                engine.kill();
            }
        });
        Search.main(args);
    }

    @Override
    boolean isSearching() {
        return !"declined".equals(outcome);
    }

    @Override
    void initial(TLCState state, Observer watching) {
        try {
            if (checker == null) {
                checker = (ModelChecker) TLCGlobals.mainChecker;
                observer = watching;
                begin();
            }
            if (outcome == null) {
                audit.initial(state);
            }
        } catch (ReflectiveOperationException | InterruptedException | RuntimeException unknownToUs) {
            decline("the model could not be handed to it (" + unknownToUs + ")");
        }
    }

    private void begin() throws ReflectiveOperationException, InterruptedException {
        if (observer != null) {
            goals.addAll(observer.goals());
        }
        ILiveCheck liveness = (ILiveCheck) Reflection.get(checker, "liveCheck");
        List<OrderOfSolution> solutions = new ArrayList<>();
        while (!checker.tool.livenessIsTrue() && solutions.size() < liveness.getNumChecker()) {
            solutions.add(liveness.getChecker(solutions.size()).getSolution());
        }
        request = new Request(checker.tool, solutions, goals);
        request.limits.put("checks_deadlock", Reflection.get(checker, "checkDeadlock"));
        request.limits.putAll(limits);
        audit = new Audit(checker.tool, request);
        if (!checker.tool.livenessIsTrue() && (IS_SIMULATION || request.mergesStates())) {
            decline("it checks no liveness " + (IS_SIMULATION ? "in a simulation" : "under a view or a symmetry"));
        } else if (Settings.MUST_FIRE.size() > MAX_MUST_FIRE) {
            decline("it takes at most " + MAX_MUST_FIRE + " names in `must_fire`");
        } else if (TLCState.Empty.getVars().length == 0 || checker.tool.getActions().length == 0) {
            decline("the model has no variable or no action");
        } else {
            String json = request.json();
            isAwaited = true;
            engine.send(json);
        }
    }

    private void decline(String why) {
        reason = why;
        outcome = "declined";
    }

    @Override
    void afterInitialStates() throws ReflectiveOperationException, InterruptedException {
        if (checker == null) {
            return;
        }
        while (outcome == null) {
            take(engine.receive());
        }
        abandon();
        new Event("compiled").with("outcome", outcome).with("reason", reason).with("location", location)
                .with("figures", new StringBuilder(figures)).with("initial_states", initialStates)
                .with("audited_states", audit == null ? 0 : audit.states)
                .with("audited_steps", audit == null ? 0 : audit.steps).print();
        if (outcome.equals("violation") || outcome.equals("error")) {
            exploreOnlyThePath();
        } else if (IS_SIMULATION || !outcome.equals("declined")) {
            checker.theStateQueue.finishAll();
        }
    }

    /** Stops a search that nobody waits for, as when an initial state is a violation. */
    void abandon() {
        if (isAwaited) {
            isAwaited = false;
            engine.kill();
        }
    }

    private void take(String line) {
        StringTokenizer words = new StringTokenizer(line, " ");
        String kind = words.hasMoreTokens() ? words.nextToken() : "";
        if (kind.equals("figures")) {
            figures = line.substring(kind.length());
        } else if (kind.equals("end")) {
            isAwaited = false;
            conclude(line.split(" ", 4));
        } else if (line.startsWith(Engine.GONE)) {
            decline("it broke off: " + lastWords + line.substring(Engine.GONE.length()));
        } else {
            try {
                examine(kind, words, line);
            } catch (RuntimeException | StackOverflowError error) {
                auditMetError = true;
            }
        }
    }

    private void examine(String kind, StringTokenizer words, String line) {
        Wire wire = request.export.wire;
        switch (kind) {
            case "initial":
                long count = Long.parseLong(words.nextToken());
                initialStates = audit.compareInitialStates(count, Long.parseLong(words.nextToken()));
                break;
            case "sample":
                if (!engine.hasFailure() && audit.difference == null && !auditMetError) {
                    audit.compare(wire.readState(words), words);
                }
                break;
            case "goal":
                confirm(goals.get(Integer.parseInt(words.nextToken())), wire.readState(words));
                break;
            case "step":
                marks |= Long.parseLong(words.nextToken());
                observer.witnesses().step(wire.readState(words), wire.readState(words));
                break;
            case "path":
                path.add(wire.readState(words).fingerPrint());
                break;
            default:
                lastWords.append(line, 0, Math.min(line.length(), 500)).append(' ');
        }
    }

    private void confirm(List<Action> goal, TLCState state) {
        observer.notice(state);
        try {
            for (Action predicate : goal) {
                if (checker.tool.isValid(predicate, state)) {
                    return;
                }
            }
            audit.differ("The engine finds that a state satisfies the formula at " + goal.get(0).pred.getLocation()
                    + ", and TLC does not.", state);
        } catch (RuntimeException cannotBeEvaluated) {
            // The observer has said so, if it matters.
        }
    }

    /** {@code words} are "end", the engine's outcome and, for a fault, the term and what is wrong. */
    private void conclude(String[] words) {
        location = words.length > 2 ? request.export.locationOf(Integer.parseInt(words[2])) : null;
        if (words[1].equals("unsupported")) {
            decline("it does not cover " + words[3]);
        } else if (words[1].equals("error")) {
            reason = "it met " + words[3] + ", which TLC did not";
            outcome = path.isEmpty() ? "declined" : "error";
        } else if (words[1].equals("violation") && request.mergesStates()) {
            // TLC may go on from another of the states that count as one, which is no fault of either.
            reason = "it found a violation by way of other states than TLC keeps under this view or symmetry";
            outcome = "error";
        } else if (!words[1].equals("passed")) {
            outcome = words[1];
        } else if (audit.difference != null) {
            reason = audit.difference;
            outcome = "differs";
        } else if (auditMetError) {
            decline("TLC met an error in a state that it audited");
        } else if (initialStates == 0 || audit.states == 0) {
            decline("it showed TLC nothing to audit");
        } else if (figures.equals("null")) {
            decline("it gave no figures");
        } else {
            confirmMarks();
        }
    }

    private void confirmMarks() {
        for (int bit = 0; bit < Settings.MUST_FIRE.size(); bit++) {
            if ((marks >> bit & 1) == 1 && !observer.witnesses().fired().contains(Settings.MUST_FIRE.get(bit))) {
                decline("it cannot tell " + Settings.MUST_FIRE.get(bit) + " from another definition of that name");
                return;
            }
        }
        outcome = "passed";
    }

    private void exploreOnlyThePath() throws ReflectiveOperationException {
        Settings.liftDuration();
        Class<?>[] interfaces = {IStateQueue.class};
        for (Object worker : (Object[]) Reflection.get(checker, "workers")) {
            Object queue = Reflection.get(worker, "squeue");
            Reflection.set(worker, "squeue", Proxy.newProxyInstance(getClass().getClassLoader(), interfaces,
                    (proxy, method, args) -> {
                        Object result = Reflection.forward(queue, method, args);
                        while (method.getName().equals("sDequeue") && result != null
                                && !path.contains(((TLCState) result).fingerPrint())) {
                            result = Reflection.forward(queue, method, args);
                        }
                        return result;
                    }));
        }
    }
}
