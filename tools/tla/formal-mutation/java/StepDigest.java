package formal.tlc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import tla2sany.semantic.OpDeclNode;
import tlc2.TLCGlobals;
import tlc2.tool.Action;
import tlc2.tool.ModelChecker;
import tlc2.tool.TLCState;
import tlc2.tool.impl.Tool;
import tlc2.util.FP64;
import tlc2.util.IStateWriter;

/**
 * Sees each step of a search, in the place of TLC's state dumper. It digests the set of steps, whatever their order,
 * and stops the search at its budget.
 */
final class StepDigest implements InvocationHandler {
    /** TLC 1.8's flag for a successor that a constraint excludes. */
    private static final short NOT_IN_MODEL = 2;

    private final long maxStates;
    /** Filled only if there is fairness, which can tell which action took a step. */
    private final Map<Action, Integer> actionNumbers = new IdentityHashMap<>();
    private final Set<Long> stepsFromCurrent = new HashSet<>();
    private TLCState current;
    private long currentPrint;
    private long seen;
    private long sum;
    private boolean isKnown = true;
    private boolean isOverBudget;

    StepDigest(Tool tool, long maxStates) {
        this.maxStates = maxStates;
        for (int index = 0; tool.getTemporals().length > 0 && index < tool.getActions().length; index++) {
            actionNumbers.put(tool.getActions()[index], index);
        }
    }

    /** A proxy, since the interface differs between TLC's versions. */
    IStateWriter asWriter() {
        Class<?>[] interfaces = {IStateWriter.class};
        return (IStateWriter) Proxy.newProxyInstance(getClass().getClassLoader(), interfaces, this);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] args) throws ReflectiveOperationException {
        if (args == null) {
            return method.getReturnType() == boolean.class ? (Object) method.getName().equals("isNoop") : "";
        }
        if (args.length == 1 && args[0] instanceof TLCState) {
            Companion.current.initial((TLCState) args[0], null);
        }
        boolean isStep = args.length == 4 && args[3] instanceof Action;
        if (isStep && !(args[2] instanceof Short && ((Short) args[2] & NOT_IN_MODEL) != 0)) {
            step((TLCState) args[0], (TLCState) args[1], (Action) args[3]);
        }
        return null;
    }

    private void step(TLCState from, TLCState to, Action action) throws ReflectiveOperationException {
        ModelChecker checker = (ModelChecker) TLCGlobals.mainChecker;
        if (!isOverBudget && checker.theFPSet.size() > maxStates) {
            isOverBudget = true;
            // With this set, TLC does not go on to check liveness on a part of the graph.
            Reflection.set(checker, "errState", from);
            checker.theStateQueue.finishAll();
        }
        seen++;
        try {
            if (from != current) {
                current = from;
                currentPrint = print(from);
                stepsFromCurrent.clear();
            }
            long nextPrint = print(to);
            long step = mixed(mixed(mixed(currentPrint) + nextPrint) + actionNumbers.getOrDefault(action, 0));
            if (nextPrint != currentPrint && stepsFromCurrent.add(step)) {
                sum += step;
            }
        } catch (RuntimeException hiddenByTheView) {
            isKnown = false;
        }
    }

    /** Of every variable. TLC's own fingerprint would hide what a view or a symmetry hides. */
    private static long print(TLCState state) {
        if (TryMutants.HAS_ENGINE) {
            // Some mutants may run on the engine and others not, and their digests must still compare.
            return Wire.digest(state);
        }
        long print = FP64.New();
        for (OpDeclNode variable : state.getVars()) {
            print = state.lookup(variable.getName()).fingerPrint(print);
        }
        return print;
    }

    /** Fingerprints are linear, so plain sums of them could cancel. */
    private static long mixed(long value) {
        return Wire.mix(value);
    }

    boolean isOverBudget() {
        return isOverBudget;
    }

    /** Null if some state has no fingerprint. Steps that leave the constraints are only counted. */
    String digest(long generated) {
        return isKnown ? Long.toHexString(sum) + "+" + (generated - seen) : null;
    }
}
