package formal.tlc;

import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.Random;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.SimulationWorker;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.liveness.ILiveCheck;
import tlc2.value.RandomEnumerableValues;

/** Stands around one of TLC's simulation workers, and decides which behaviour it draws next. */
public final class Sampler {
    private static final ThreadLocal<Sampler> OWN = new ThreadLocal<>();

    private final SimulationWorker worker;
    private final ITool tool;
    private final Random random;
    private final int depth;
    private Draw draw;
    private Action[] actions;

    private Sampler(SimulationWorker worker) throws ReflectiveOperationException {
        this.worker = worker;
        tool = (ITool) Reflection.get(worker, "tool");
        random = (Random) Reflection.get(worker, "localRng");
        depth = ((Number) Reflection.get(worker, "maxTraceDepth")).intValue();
        ClassLoader loader = getClass().getClassLoader();
        if (Settings.number("shards", 1) > 1 || Settings.number("shard", 0) != 0) {
            Reflection.set(worker, "tool", Proxy.newProxyInstance(loader, new Class<?>[] {ITool.class},
                    (proxy, method, args) -> method.getName().equals("getActions") ? actions
                            : Reflection.forward(tool, method, args)));
        }
        if (!tool.livenessIsTrue()) {
            checkLivenessInTurn(loader);
        }
    }

    /** TLC's check prints what it finds at once, and its workers share it. */
    private void checkLivenessInTurn(ClassLoader loader) throws ReflectiveOperationException {
        Object check = Reflection.get(worker, "liveCheck");
        Reflection.set(worker, "liveCheck", Proxy.newProxyInstance(loader, new Class<?>[] {ILiveCheck.class},
                (proxy, method, args) -> {
                    Simulation.DRAWS.awaitTurn(draw);
                    return Reflection.forward(check, method, args);
                }));
    }

    /** Takes the place of the worker's own method. A worker ends without an error when it is interrupted. */
    public static Optional<?> simulateRandomTrace(SimulationWorker worker) throws Exception {
        if (OWN.get() == null) {
            OWN.set(new Sampler(worker));
        }
        return OWN.get().drawNext();
    }

    private Optional<?> drawNext() throws Exception {
        Witnesses witnesses = Simulation.witnesses(tool);
        draw = Simulation.DRAWS.next();
        if (draw == null) {
            throw new InterruptedException();
        }
        boolean isFinished = false;
        try {
            Optional<?> failure = simulate();
            isFinished = failure.isEmpty();
            if (isFinished && witnesses.areMissing()) {
                lookFor(witnesses);
            }
            return failure;
        } finally {
            Simulation.DRAWS.end(draw, isFinished);
        }
    }

    private Optional<?> simulate() throws Exception {
        random.setSeed(draw.nextSeed());
        RandomEnumerableValues.get().setSeed(draw.nextSeed());
        Reflection.set(worker, "maxTraceDepth", draw.depth(depth));
        actions = draw.isVaried() ? draw.weighted(tool.getActions()) : tool.getActions();
        Optional<?> failure;
        try {
            failure = worker.unrepairedSimulateRandomTrace();
        } catch (InterruptedException stopped) {
            throw stopped;
        } catch (Exception thrown) {
            fail();
            throw thrown;
        }
        if (failure.isPresent()) {
            fail();
        }
        return failure;
    }

    private void fail() throws InterruptedException {
        Simulation.DRAWS.fail(draw);
        new Event("failed_behaviour").with("name", draw.name()).print();
    }

    private void lookFor(Witnesses witnesses) throws ReflectiveOperationException {
        StateVec states = behaviour();
        TLCState from = null;
        for (int index = 0; index < states.size(); index++) {
            TLCState to = states.elementAt(index);
            if (!tool.isInModel(to) || (from != null && !tool.isInActions(from, to))) {
                return;
            } else if (from == null) {
                witnesses.state(to);
            } else {
                witnesses.step(from, to);
            }
            from = to;
        }
    }

    private StateVec behaviour() throws ReflectiveOperationException {
        TLCState last = (TLCState) Reflection.get(worker, "curState");
        try {
            return (StateVec) Reflection.call(SimulationWorker.class, worker, "getUncompressedTrace", last);
        } catch (NoSuchMethodException tlcOfThe17Line) {
            StateVec states = (StateVec) Reflection.call(SimulationWorker.class, worker, "getTrace");
            return states.elementAt(states.size() - 1) == last ? states : states.addElement(last);
        }
    }
}
