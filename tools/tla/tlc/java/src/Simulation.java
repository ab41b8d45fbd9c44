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
    static final Draws DRAWS = new Draws(() -> Simulation.witnesses.areMissing());
    private static volatile Witnesses witnesses;

    private Simulation() {}

    static synchronized Witnesses witnesses(ITool tool) {
        witnesses = witnesses == null ? new Witnesses(tool) : witnesses;
        return witnesses;
    }

    static void reportProgress() throws ReflectiveOperationException {
        long generated = ((Number) Reflection.get(TLCGlobals.simulator, "numOfGenStates")).longValue();
        new Event("simulated").with("traces", DRAWS.finished()).with("generated", generated).print();
    }

    /** Returns the code that the run ends with. */
    static int finish(int code, Counterexample counterexample) throws ReflectiveOperationException {
        reportProgress();
        if (witnesses != null) {
            new Event("coverage").with("reached", witnesses.reached()).with("fired", witnesses.fired()).print();
        }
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
