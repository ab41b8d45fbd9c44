package formal.tlc;

import java.io.File;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import tla2sany.semantic.OpDeclNode;
import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.tool.Action;
import tlc2.tool.ModelChecker;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.fp.FPSetConfiguration;
import tlc2.tool.impl.Tool;
import tlc2.tool.liveness.LiveWorker;
import tlc2.util.BufferedRandomAccessFile;
import tlc2.util.NoopStateWriter;
import tlc2.value.IValue;
import util.FileUtil;
import util.UniqueString;

/** A machine's reachable states by TLC's next-state relation, and the verdict of TLC's own checker on its property. */
final class MachineValue {
    /** Far more than the reference evaluator allows a machine, so that one with more differs in any case. */
    static final int MAX_STATES = 2000;
    private static final double FINGERPRINT_MEMORY = 0.0002;
    private static final Set<Integer> VIOLATIONS = Set.of(EC.ExitStatus.VIOLATION_SAFETY,
            EC.ExitStatus.VIOLATION_LIVENESS);

    private MachineValue() {}

    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failure(String message) {
            super(message);
        }
    }

    /** {@code said} gives what TLC has printed. */
    static String of(Tool tool, Supplier<String> said) throws Exception {
        Set<String> states = new TreeSet<>();
        Deque<StateVec> pending = new ArrayDeque<>();
        pending.add(tool.getInitStates());
        while (!pending.isEmpty() && states.size() < MAX_STATES) {
            StateVec found = pending.remove();
            for (int index = 0; index < found.size(); index++) {
                if (states.add(text(found.elementAt(index)))) {
                    for (Action action : tool.getActions()) {
                        pending.add(tool.getNextStates(action, found.elementAt(index)));
                    }
                }
            }
        }
        boolean holds = tool.getModelConfig().getProperties().size() == 0 || holds(tool, said);
        return written(holds, states);
    }

    static String written(boolean holds, Set<String> states) {
        return "{\"holds\":" + holds + ",\"states\":{\"#set\":[" + String.join(",", states) + "]}}";
    }

    static String text(TLCState state) {
        // As TLC does before it goes on from a state.
        state.deepNormalize();
        Map<String, IValue> values = new TreeMap<>();
        for (OpDeclNode variable : state.getVars()) {
            UniqueString name = variable.getName();
            values.put(name.toString(), state.lookup(name));
        }
        StringJoiner tuple = new StringJoiner(",", "[", "]");
        values.values().forEach(value -> tuple.add(Itf.AS_HELD.of(value)));
        return tuple.toString();
    }

    private static void reset(Class<?> owner, String name, int value) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        field.setInt(null, value);
    }

    private static boolean holds(Tool tool, Supplier<String> said) throws Exception {
        // Once this is set, TLC reports no further liveness violation.
        reset(LiveWorker.class, "errFoundByThread", -1);
        // TLC 1.7 frees a file's buffer twice as it closes it, and two files of the next search would share that.
        reset(BufferedRandomAccessFile.class, "numAvailBuffs", 0);
        File directory = new File("../../states");
        directory.mkdirs();
        TLCGlobals.metaDir = directory.getPath();
        ModelChecker checker = new ModelChecker(tool, directory.getPath(), new NoopStateWriter(), false, null,
                new FPSetConfiguration(FINGERPRINT_MEMORY), System.currentTimeMillis());
        TLCGlobals.mainChecker = checker;
        try {
            int status = EC.ExitStatus.errorConstantToExitStatus(checker.modelCheck());
            String text = said.get();
            // After an error in a part of a temporal formula, TLC can end as if the formula held.
            if (status == 0 ? text.contains("Error:") : !VIOLATIONS.contains(status)) {
                throw new Failure(text.substring(Math.max(text.indexOf("Error:"), 0)));
            }
            return status == 0;
        } finally {
            checker.theStateQueue.finishAll();
            TLCGlobals.mainChecker = null;
            FileUtil.deleteDir(directory, true);
        }
    }
}
