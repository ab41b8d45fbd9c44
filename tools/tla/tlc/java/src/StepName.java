package formal.tlc;

import tlc2.tool.ITool;
import tlc2.tool.TLCState;

/** A step's action as people are shown it, with the values of its parameters. */
final class StepName {
    private static final int MAX_CALL_LENGTH = 200;

    final String call;
    /** In SANY's words. */
    final String location;

    private StepName(Branch named) {
        String whole = named.tree.name + named.formula.arguments();
        call = whole.length() <= MAX_CALL_LENGTH ? whole : named.tree.name + "(...)";
        location = named.tree.definition.getSource().getLocation().toString();
    }

    /** Null when the tree cannot improve on TLC's own name. */
    static StepName of(ITool tool, TLCState from, TLCState to) {
        try {
            Branch way = new StepNames(tool).find(from, to);
            return way == null || !way.namingCall().tree.givesName ? null : new StepName(way.namingCall());
        } catch (RuntimeException | StackOverflowError unfinishedState) {
            return null;
        }
    }
}
