package formal.tlc;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import tlc2.TLCGlobals;
import tlc2.tool.ModelChecker;
import tlc2.tool.TLCState;
import tlc2.tool.queue.IStateQueue;

/**
 * Has the workers finish one level of the search before any starts on the next, and ends the search when its time is
 * up. Left alone, a fast worker runs ahead, and so finds a state at more than its least depth.
 */
final class Levels {
    private static volatile Levels installed;

    private final ModelChecker checker;
    private final IStateQueue queue;
    /** By worker, the state that it is expanding. */
    private final AtomicReferenceArray<TLCState> expanding;
    /** Every state of a lower level has been expanded. Initial states have level 1. */
    private volatile int level = 1;
    private volatile int waiting;
    private volatile boolean isOver;
    private volatile boolean isOutOfTime;
    private volatile boolean hasRivals;

    private Levels(ModelChecker checker, int workers) {
        this.checker = checker;
        queue = checker.theStateQueue;
        expanding = new AtomicReferenceArray<>(workers);
    }

    static void install() {
        if (!Settings.flag("byLevels")) {
            return;
        }
        try {
            Object[] workers = (Object[]) Reflection.get(TLCGlobals.mainChecker, "workers");
            installed = new Levels((ModelChecker) TLCGlobals.mainChecker, workers.length);
            for (int index = 0; index < workers.length; index++) {
                Object queue = Reflection.get(workers[index], "squeue");
                Reflection.set(workers[index], "squeue", installed.before((IStateQueue) queue, index));
            }
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException("`workers` and `duration` do not work with this TLC", cause);
        }
    }

    private Object before(IStateQueue inner, int worker) {
        Class<?>[] interfaces = {IStateQueue.class};
        return Proxy.newProxyInstance(getClass().getClassLoader(), interfaces, (proxy, method, args) -> {
            switch (method.getName()) {
                case "sDequeue":
                    return next(worker);
                case "finishAll":
                    end();
                    return Reflection.forward(inner, method, args);
                default:
                    return Reflection.forward(inner, method, args);
            }
        });
    }

    private TLCState next(int worker) throws InterruptedException {
        expanding.set(worker, null);
        if (waiting > 0) {
            synchronized (this) {
                notifyAll();
            }
        }
        TLCState state;
        // So that whoever takes a later state sees who has the earlier ones.
        synchronized (queue) {
            state = isOver ? null : queue.sDequeue();
            expanding.set(worker, state);
        }
        if (state == null || (state.getLevel() > level && !awaitLevel(state.getLevel()))) {
            return null;
        }
        // The first level is always finished, so that there is a depth to state.
        if (level > 1 && Settings.isTimeUp(0)) {
            isOutOfTime = true;
            return null;
        }
        return state;
    }

    /** False if the search has ended. */
    private synchronized boolean awaitLevel(int wanted) throws InterruptedException {
        waiting++;
        while (!isOver && !statesBelow(wanted).isEmpty()) {
            wait();
        }
        waiting--;
        level = isOver ? level : Math.max(level, wanted);
        return !isOver;
    }

    private List<TLCState> statesBelow(int limit) {
        List<TLCState> states = new ArrayList<>();
        for (int worker = 0; worker < expanding.length(); worker++) {
            TLCState state = expanding.get(worker);
            if (state != null && state.getLevel() < limit) {
                states.add(state);
            }
        }
        return states;
    }

    private synchronized void end() {
        isOver = true;
        notifyAll();
    }

    /** Called for each message of TLC's. A worker prints its failure before it ends the search. */
    static void noticeFailure() throws ReflectiveOperationException {
        Levels levels = installed;
        if (levels != null && levels.expanding.length() > 1 && !levels.isOver
                && Thread.holdsLock(levels.checker) && Reflection.get(levels.checker, "errState") != null) {
            levels.lookForRivals();
        }
    }

    private void lookForRivals() {
        List<TLCState> begun;
        end();
        synchronized (queue) {
            begun = statesBelow(level + 1);
        }
        hasRivals = new Rivals(checker).existIn(begun, this::nextOfThisLevel, expanding.length());
    }

    private TLCState nextOfThisLevel() {
        synchronized (queue) {
            TLCState state = queue.dequeue();
            return state != null && state.getLevel() == level ? state : null;
        }
    }

    /** Whether the search failed, and one worker might have met a failure of another kind first. */
    static boolean hasRivals() {
        return installed != null && installed.hasRivals;
    }

    /** The steps within which every state was checked, for deadlock too. Null unless the time ran out. */
    static Integer stepsInTime() {
        return installed != null && installed.isOutOfTime ? installed.level - 2 : null;
    }
}
