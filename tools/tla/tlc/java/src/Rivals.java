package formal.tlc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.ModelChecker;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.util.IdThread;

/**
 * Goes through the rest of the level on which a search has failed. If every failure there is of one kind, it does not
 * matter which of them a worker met first.
 */
final class Rivals {
    private static final long LEAST_MILLIS = 5000;

    private final ModelChecker checker;
    private final ITool tool;
    private final Set<String> kinds = ConcurrentHashMap.newKeySet();
    /** A level can be far larger than all before it, and the user is waiting for the counterexample. */
    private final long lastMillis = 2 * Settings.elapsedMillis() + LEAST_MILLIS;
    private volatile boolean hasGivenUp;

    Rivals(ModelChecker checker) {
        this.checker = checker;
        tool = checker.tool;
    }

    /** True too if that cannot be told. Workers have {@code begun} some states, and {@code rest} ends with null. */
    boolean existIn(List<TLCState> begun, Supplier<TLCState> rest, int workers) {
        begun.forEach(state -> examine(state, false));
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < workers) {
            // By its number, each gets its own copy of the constants.
            threads.add(new IdThread(threads.size()) {
                @Override
                public void run() {
                    examineAll(rest);
                }
            });
        }
        threads.forEach(Thread::start);
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException stopped) {
            return true;
        }
        return hasGivenUp || kinds.size() != 1;
    }

    private void examineAll(Supplier<TLCState> states) {
        for (TLCState state = states.get(); state != null && kinds.size() == 1; state = states.get()) {
            if (Settings.elapsedMillis() > lastMillis) {
                hasGivenUp = true;
                return;
            }
            examine(state, true);
        }
    }

    private void examine(TLCState state, boolean skipsKnownStates) {
        try {
            IdThread.setCurrentState(state);
            String kind = firstFailure(state, skipsKnownStates);
            if (kind != null) {
                kinds.add(kind);
            }
        } catch (IOException | ReflectiveOperationException | RuntimeException | StackOverflowError failure) {
            // TLC may have met a violation among the successors that came before it.
            hasGivenUp = true;
        }
    }

    /** In TLC's own order. Null if there is none. */
    private String firstFailure(TLCState from, boolean skipsKnownStates)
            throws IOException, ReflectiveOperationException {
        boolean hasSuccessor = false;
        for (Action action : tool.getActions()) {
            StateVec successors = tool.getNextStates(action, from);
            for (int index = 0; index < successors.size(); index++) {
                TLCState to = successors.elementAt(index);
                hasSuccessor = true;
                if (!tool.isGoodState(to)) {
                    return "unassigned";
                }
                to.setPredecessor(from);
                boolean isKnown = skipsKnownStates && checker.theFPSet.contains(to.fingerPrint());
                for (int each = 0; !isKnown && each < tool.getInvariants().length; each++) {
                    if (!tool.isValid(tool.getInvariants()[each], to)) {
                        return "invariant " + each;
                    }
                }
                for (int each = 0; each < tool.getImpliedActions().length; each++) {
                    if (!tool.isValid(tool.getImpliedActions()[each], from, to)) {
                        return "step " + each;
                    }
                }
            }
        }
        return !hasSuccessor && (Boolean) Reflection.get(checker, "checkDeadlock") ? "deadlock" : null;
    }
}
