package formal.tlc;

import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.output.MP;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;

/** What TLC's simulator leaves unsaid or unchecked. */
final class Simulation {
    private Simulation() {}

    static void reportProgress() throws ReflectiveOperationException {
        new Event("simulated").with("traces", counter("numOfGenTraces")).with("generated", counter("numOfGenStates"))
                .print();
    }

    private static long counter(String name) throws ReflectiveOperationException {
        return ((Number) Reflection.get(TLCGlobals.simulator, name)).longValue();
    }

    /** Returns the code that the run ends with. */
    static int finish(int code, Counterexample counterexample) throws ReflectiveOperationException {
        reportProgress();
        return code == EC.NO_ERROR ? checkInitialStates(Search.tool(), counterexample) : code;
    }

    /** The simulator skips what a property says of the first state, such as a refined spec's Init. */
    private static int checkInitialStates(ITool tool, Counterexample counterexample) {
        StateVec states = tool.getInitStates();
        Action[] predicates = tool.getImpliedInits();
        boolean isAnyInModel = false;
        for (int index = 0; index < states.size(); index++) {
            TLCState state = states.elementAt(index);
            isAnyInModel |= tool.isInModel(state);
            for (int predicate = 0; predicate < predicates.length; predicate++) {
                if (!tool.isValid(predicates[predicate], state)) {
                    counterexample.startsAndEndsIn(state);
                    String[] parameters = {tool.getImpliedInitNames()[predicate], state.toString()};
                    return MP.printError(EC.TLC_PROPERTY_VIOLATED_INITIAL, parameters);
                }
            }
        }
        return isAnyInModel ? EC.NO_ERROR : MP.printError(EC.TLC_NO_STATES_SATISFYING_INIT);
    }
}
