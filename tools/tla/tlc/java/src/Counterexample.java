package formal.tlc;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.OpDeclNode;
import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.output.MP;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.TLCStateInfo;
import tlc2.util.FP64;
import tlc2.util.IdThread;
import tlc2.value.IValue;
import util.ToolIO;

/** Collects the states that TLC prints, then names each step and the properties that they violate. */
final class Counterexample extends MessageRecorder {
    private static final int MAX_NAMED_STEPS = 10_000;
    private static final int DIGESTS_IN_A_LINE = 1000;
    private static final int MAX_STATE_LENGTH = 50_000;
    private static final Set<Integer> EXPLAINED = Set.of(EC.TLC_INVARIANT_VIOLATED_INITIAL,
            EC.TLC_INVARIANT_VIOLATED_BEHAVIOR, EC.TLC_ACTION_PROPERTY_VIOLATED_BEHAVIOR, EC.TLC_DEADLOCK_REACHED);

    private final List<TLCState> states = new ArrayList<>();
    private int loopStart = Behaviour.FINITE;
    private int firstError = EC.NO_ERROR;
    private boolean failsInitially;
    private boolean isComplete;
    private boolean isTemporal;

    static String textOf(TLCState state) {
        String text = state.toString();
        return text.substring(0, Math.min(text.length(), MAX_STATE_LENGTH));
    }

    /** The explorer finds the state by this. A fingerprint would not do, since a view or a symmetry changes it. */
    static String digestOf(TLCState state) {
        long digest = FP64.New();
        for (OpDeclNode variable : state.getVars()) {
            IValue value = state.lookup(variable.getName());
            digest = value == null ? digest : value.fingerPrint(digest);
        }
        return Long.toHexString(digest);
    }

    @Override
    public void record(int code, Object... parts) {
        try {
            Levels.noticeFailure();
            if (code == EC.TLC_INIT_GENERATED1 || code == EC.TLC_INIT_GENERATED2) {
                Companion.current.afterInitialStates();
            }
        } catch (ReflectiveOperationException | InterruptedException cause) {
            throw new IllegalStateException(cause);
        }
        take(code, parts);
    }

    synchronized boolean isTemporal() {
        return isTemporal;
    }

    private synchronized void take(int code, Object... parts) {
        firstError = firstError == EC.NO_ERROR && EXPLAINED.contains(code) ? code : firstError;
        if (code == EC.TLC_INVARIANT_VIOLATED_INITIAL || code == EC.TLC_PROPERTY_VIOLATED_INITIAL) {
            failsInitially = true;
        } else if (code == EC.TLC_TEMPORAL_PROPERTY_VIOLATED) {
            isTemporal |= states.isEmpty();
        } else if (code == EC.TLC_STATE_PRINT3 && !isComplete) {
            loopStart = states.size() - 1;
        } else if ((code == EC.TLC_STATE_PRINT1 || code == EC.TLC_STATE_PRINT2) && !isComplete) {
            // A second behaviour may follow the first.
            isComplete = !states.isEmpty() && ((Number) parts[1]).intValue() == 1;
            if (!isComplete) {
                states.add(withoutAlias((TLCStateInfo) parts[0]));
            }
        }
    }

    void listen() {
        MP.setRecorder(this);
        // TLC does not tell its recorder which state a lasso returns to.
        PrintStream console = ToolIO.out;
        ToolIO.out = new PrintStream(console, true) {
            @Override
            public void println(String text) {
                sawOutput(String.valueOf(text));
                console.println(text);
            }
        };
    }

    private synchronized void sawOutput(String text) {
        String marker = "@!@!@STARTMSG " + EC.TLC_BACK_TO_STATE + ":";
        if (text.startsWith(marker) && loopStart == Behaviour.FINITE) {
            int body = text.indexOf('\n') + 1;
            loopStart = Integer.parseInt(text.substring(body, text.indexOf(':', body))) - 1;
        }
    }

    private static TLCState withoutAlias(TLCStateInfo printed) {
        try {
            return (TLCState) Reflection.call(printed.getClass(), printed, "getOriginalState");
        } catch (ReflectiveOperationException noAliasesInThisTlc) {
            return printed.state;
        }
    }

    synchronized void startsAndEndsIn(TLCState state) {
        states.add(state);
    }

    synchronized void explain(ITool tool) throws ReflectiveOperationException {
        if (failsInitially && states.isEmpty()) {
            states.add(failingInitialState(tool));
        }
        if (states.isEmpty() || states.contains(null)) {
            return;
        }
        int steps = Math.min(states.size() - (loopStart == Behaviour.FINITE ? 1 : 0), MAX_NAMED_STEPS);
        for (int index = 1; index <= steps; index++) {
            TLCState next = states.get(index < states.size() ? index : loopStart);
            StepName name = StepName.of(tool, states.get(index - 1), next);
            if (name != null) {
                new Event("step").with("index", index).with("action", name.call).with("location", name.location)
                        .print();
            }
        }
        for (int start = 0; start < Math.min(states.size(), MAX_NAMED_STEPS); start += DIGESTS_IN_A_LINE) {
            List<String> digests = new ArrayList<>();
            states.stream().skip(start).limit(DIGESTS_IN_A_LINE).forEach(state -> digests.add(digestOf(state)));
            new Event("path").with("digests", digests).print();
        }
        reportCulprits(tool);
        Behaviour behaviour = new Behaviour(tool, states, loopStart);
        for (String property : Settings.PROPERTIES) {
            if (behaviour.violates(property)) {
                new Event("violates").with("property", property).print();
            }
        }
        // TLC 1.8 may end a temporal counterexample early, and then means that every continuation is one too.
        Behaviour endless = loopStart == Behaviour.FINITE ? new Behaviour(tool, states, states.size() - 1) : behaviour;
        if (behaviour.isExcluded()) {
            new Event("refuted").with("because", "excluded").print();
        } else if (isTemporal && endless.satisfiesTemporalProperties()) {
            new Event("refuted").with("because", "satisfies_properties").print();
        }
    }

    private void reportCulprits(ITool tool) {
        TLCState last = states.get(states.size() - 1);
        try {
            List<Culprit> culprits = List.of();
            if (firstError == EC.TLC_DEADLOCK_REACHED) {
                culprits = Guards.thatStopEachAction(tool, last);
            } else if (firstError == EC.TLC_ACTION_PROPERTY_VIOLATED_BEHAVIOR) {
                culprits = inFirstFalse(tool, tool.getImpliedActions(), states.get(Math.max(states.size() - 2, 0)));
            } else if (firstError != EC.NO_ERROR) {
                culprits = inFirstFalse(tool, tool.getInvariants(), last);
            }
            culprits.forEach(culprit -> new Event("culprit").with("conjunct", culprit.describe()).print());
        } catch (RuntimeException | StackOverflowError cannotTell) {
            // The counterexample stands without an explanation.
        }
    }

    private List<Culprit> inFirstFalse(ITool tool, Action[] goals, TLCState from) {
        IdThread.setCurrentState(from);
        for (Action goal : goals) {
            Formula formula = Formula.of(tool, from, states.get(states.size() - 1), goal.pred, goal.con);
            if (!formula.isTrue()) {
                return new Culprit(formula).narrowed();
            }
        }
        return List.of();
    }

    private static TLCState failingInitialState(ITool tool) throws ReflectiveOperationException {
        if (TLCGlobals.simulator == null) {
            return (TLCState) Reflection.get(TLCGlobals.mainChecker, "errState");
        }
        StateVec initial = tool.getInitStates();
        for (int index = 0; index < initial.size(); index++) {
            for (Action invariant : tool.getInvariants()) {
                if (!tool.isValid(invariant, initial.elementAt(index))) {
                    return initial.elementAt(index);
                }
            }
        }
        return null;
    }
}
