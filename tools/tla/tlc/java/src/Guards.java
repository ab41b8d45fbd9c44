package formal.tlc;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.util.IdThread;

/** Finds the guards that keep a state from having a successor. */
final class Guards {
    private static final int MAX_FORMULAS = 100_000;
    private static final int MAX_DEPTH = 200;
    /** Of one guard, as when each of many workers waits for the same thing. */
    private static final int MAX_INSTANCES = 3;
    private static final int MAX_CULPRITS = 40;

    private int formulas;

    private Guards() {}

    static List<Culprit> thatStopEachAction(ITool tool, TLCState state) {
        IdThread.setCurrentState(state);
        Culprit relation = new Culprit(Formula.next(tool, state, TLCState.Empty));
        List<Culprit> culprits = new Guards().within(relation, true);
        Map<SemanticNode, Integer> counts = new IdentityHashMap<>();
        culprits.removeIf(culprit -> counts.merge(culprit.formula.node, 1, Integer::sum) > MAX_INSTANCES);
        return culprits.subList(0, Math.min(culprits.size(), MAX_CULPRITS));
    }

    /** Empty if no guard is known to stop it. One conjunct of several is not known to be disabled. */
    private List<Culprit> within(Culprit action, boolean isDisabled) {
        Formula formula = action.formula;
        List<Culprit> found = new ArrayList<>();
        if (formulas++ > MAX_FORMULAS || action.depth > MAX_DEPTH) {
            return found;
        }
        try {
            // TLC makes substitutions of its own, which have no level.
            boolean isAction = formula.node instanceof SubstInNode
                    || ((LevelNode) formula.node).getLevel() >= ActionTree.ACTION_LEVEL;
            // SANY gives a parameter no level, so a name may stand for an action whatever its level says.
            if (!isAction && formula.opcode() > 0) {
                return formula.isTrue() ? found : new ArrayList<>(action.narrowed());
            }
            List<Formula> parts = formula.parts();
            if (parts.isEmpty()) {
                boolean isStuck = formula.isChoice() || (!isAction && !formula.isTrue());
                return isStuck ? new ArrayList<>(List.of(action)) : found;
            }
            boolean isAlone = parts.size() == 1;
            for (Formula part : parts) {
                List<Culprit> inPart = within(action.part(part), isDisabled && (formula.isChoice() || isAlone));
                if (formula.isChoice() && inPart.isEmpty() && !isDisabled) {
                    return inPart;
                }
                found.addAll(inPart);
                if (!formula.isChoice() && !found.isEmpty()) {
                    break;
                }
            }
        } catch (RuntimeException dependsOnTheNextState) {
            found.clear();
        }
        return found;
    }
}
