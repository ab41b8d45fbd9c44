package formal.tlc;

import java.lang.reflect.Proxy;
import java.util.Arrays;
import tlc2.TLCGlobals;
import tlc2.tool.ITool;
import tlc2.tool.ModelChecker;
import tlc2.tool.TLCState;
import tlc2.tool.queue.IStateQueue;

/**
 * Keeps the states at a limit of depth or number out of TLC's queue: they are checked and counted, and not expanded. A
 * constraint on {@code TLCGet("level")} cannot do this, since TLC still checks the states that a constraint excludes.
 */
final class DepthLimit {
    private static volatile boolean hasCutStates;
    private static volatile long queued;

    private DepthLimit() {}

    static void install() {
        if (Settings.MAX_DEPTH == 0 && Settings.MAX_STATES == 0) {
            return;
        }
        ModelChecker checker = (ModelChecker) TLCGlobals.mainChecker;
        Class<?>[] interfaces = {IStateQueue.class};
        ClassLoader loader = DepthLimit.class.getClassLoader();
        Object limited = Proxy.newProxyInstance(loader, interfaces, (proxy, method, args) -> {
            boolean isNewState = method.getName().equals("sEnqueue");
            if (isNewState && Settings.MAX_STATES > 0 && ++queued > Settings.MAX_STATES) {
                return null;
            }
            if (isNewState && Settings.MAX_DEPTH > 0 && mustCut(checker.tool, (TLCState) args[0])) {
                hasCutStates = true;
                return null;
            }
            return Reflection.forward(checker.theStateQueue, method, args);
        });
        try {
            for (Object worker : (Object[]) Reflection.get(checker, "workers")) {
                Reflection.set(worker, "squeue", limited);
            }
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException("max_depth does not work with this TLC", cause);
        }
    }

    /** A state with no successor stays in, so that TLC reports a deadlock at the limit too. */
    private static boolean mustCut(ITool tool, TLCState state) {
        // Initial states have level 1.
        if (state.getLevel() <= Settings.MAX_DEPTH) {
            return false;
        }
        try {
            return Arrays.stream(tool.getActions()).anyMatch(action -> !tool.getNextStates(action, state).empty());
        } catch (RuntimeException errorBeyondTheLimit) {
            return true;
        }
    }

    static boolean hasTooManyStates() {
        return queued > Settings.MAX_STATES;
    }

    static boolean hasCutStates() {
        return hasCutStates;
    }
}
