package formal.tlc;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import tla2sany.semantic.SemanticNode;
import tlc2.TLCGlobals;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.util.BitVector;
import tlc2.util.IStateWriter;
import tlc2.util.NoopStateWriter;
import tlc2.value.IValue;
import tlc2.value.impl.IntValue;

/**
 * Sees every state and transition of a search, in the place of TLC's state dumper. That costs far less than
 * {@code -coverage}. It has the methods of both TLC lines' interfaces, so none is marked as an override.
 */
final class Observer implements IStateWriter {
    /** TLC 1.8's flags for a successor that is not new, and for one that a constraint excludes. */
    private static final short SEEN = 1;
    private static final short NOT_IN_MODEL = 2;

    private final Map<Action, LongAdder> transitions = new IdentityHashMap<>();
    private final LongAccumulator greatestWatched = new LongAccumulator(Math::max, Long.MIN_VALUE);
    private Witnesses witnesses;
    private LeadsTo leadsTo;
    private StateGraph graph;

    /** This observer, and the user's own dumper if {@code -dump} made one. */
    IStateWriter alongside(IStateWriter dumper) {
        if (dumper instanceof NoopStateWriter) {
            return this;
        }
        Class<?>[] interfaces = {IStateWriter.class};
        return (IStateWriter) Proxy.newProxyInstance(getClass().getClassLoader(), interfaces, (proxy, method, args) -> {
            Reflection.forward(this, method, args);
            return Reflection.forward(dumper, method, args);
        });
    }

    /** TLC calls this for each initial state, before it starts its workers. */
    public void writeState(TLCState initial) {
        if (witnesses == null) {
            begin(TLCGlobals.mainChecker.tool, initial);
        }
        notice(initial);
        watch(initial);
        if (graph != null) {
            graph.initial(initial);
        }
        Companion.current.initial(initial, this);
    }

    /** A state that may meet some of the {@link #goals}. */
    void notice(TLCState state) {
        witnesses.state(state);
        leadsTo.state(state);
    }

    /** What it still waits for. Each is met by a state that satisfies any of its predicates. */
    List<List<Action>> goals() {
        List<List<Action>> goals = new ArrayList<>(leadsTo.awaited());
        for (Action predicate : witnesses.unreached()) {
            goals.add(List.of(predicate));
        }
        return goals;
    }

    Witnesses witnesses() {
        return witnesses;
    }

    private void watch(TLCState state) {
        IValue value = Settings.WATCHED.isEmpty() ? null : state.lookup(Settings.WATCHED);
        if (value instanceof IntValue) {
            greatestWatched.accumulate(((IntValue) value).val);
        }
    }

    private void begin(ITool tool, TLCState initial) {
        for (Action action : tool.getActions()) {
            transitions.put(action, new LongAdder());
        }
        witnesses = new Witnesses(tool);
        leadsTo = new LeadsTo(tool, initial);
        graph = Settings.GRAPH_STATES > 0 ? new StateGraph(tool) : null;
        DepthLimit.install();
        Levels.install();
    }

    public void writeState(TLCState from, TLCState to, boolean isNew, Action action) {
        LongAdder count = transitions.get(action);
        if (count != null) {
            count.increment();
        }
        witnesses.step(from, to);
        if (isNew) {
            leadsTo.state(to);
        }
        watch(to);
        if (graph != null) {
            graph.step(from, to, action);
        }
    }

    public void writeState(TLCState from, TLCState to, short flags, Action action) {
        if ((flags & NOT_IN_MODEL) == 0) {
            writeState(from, to, (flags & SEEN) == 0, action);
        }
    }

    void report() throws ReflectiveOperationException {
        if (witnesses == null) {
            return;
        }
        Map<String, Long> byName = new TreeMap<>();
        for (Map.Entry<Action, LongAdder> entry : transitions.entrySet()) {
            String name = entry.getKey().getName().toString();
            byName.put(name, byName.getOrDefault(name, 0L) + entry.getValue().sum());
        }
        new Event("coverage")
                .with("transitions", byName)
                .with("reached", witnesses.reached())
                .with("fired", witnesses.fired())
                .with("cut_steps", cutSteps())
                .with("idle_leads_to", leadsTo.idleProperties())
                .with("checks_liveness", !TLCGlobals.mainChecker.tool.livenessIsTrue())
                .with("greatest_watched", greatestWatched.get() == Long.MIN_VALUE ? null : greatestWatched.get())
                .print();
        if (graph != null) {
            graph.report();
        }
    }

    /** The formulas of those actions that made no step. If a constraint cut some, that is not known. */
    Set<SemanticNode> idleActions() throws ReflectiveOperationException {
        Set<SemanticNode> idle = Collections.newSetFromMap(new IdentityHashMap<>());
        if (witnesses != null && cutSteps() == 0) {
            transitions.keySet().forEach(action -> idle.add(action.pred));
            transitions.entrySet().stream().filter(each -> each.getValue().sum() > 0)
                    .forEach(each -> idle.remove(each.getKey().pred));
        }
        return idle;
    }

    /** Those that a constraint excludes, which TLC 1.7 shows to no observer. */
    private long cutSteps() throws ReflectiveOperationException {
        long steps = 0;
        for (Object worker : (Object[]) Reflection.get(TLCGlobals.mainChecker, "workers")) {
            steps += (Long) Reflection.get(worker, "statesGenerated");
        }
        return steps - transitions.values().stream().mapToLong(LongAdder::sum).sum();
    }

    public boolean isNoop() {
        return true;
    }

    public boolean isDot() {
        return false;
    }

    public boolean isConstrained() {
        return false;
    }

    public String getDumpFileName() {
        return "";
    }

    public void close() {}

    public void snapshot() {}

    // TLC calls the rest for stuttering, for excluded states, and for its liveness graph.

    public void writeState(TLCState from, TLCState to, boolean isNew) {}

    public void writeState(TLCState from, TLCState to, short flags) {}

    public void writeState(TLCState from, TLCState to, boolean isNew, Visualization style) {}

    public void writeState(TLCState from, TLCState to, short flags, Visualization style) {}

    public void writeState(TLCState from, TLCState to, short flags, Action action, SemanticNode constraint) {}

    public void writeState(TLCState from, TLCState to, BitVector checks, int start, int length, boolean isNew) {}

    public void writeState(TLCState from, TLCState to, BitVector checks, int start, int length, short flags) {}

    public void writeState(
            TLCState from, TLCState to, BitVector checks, int start, int length, boolean isNew, Visualization style) {}

    public void writeState(
            TLCState from, TLCState to, BitVector checks, int start, int length, short flags, Visualization style) {}
}
