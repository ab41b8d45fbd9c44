package formal.tlc;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.liveness.LiveExprNode;
import tlc2.util.IdThread;

/** Has TLC do again what the engine did with some states. An error of TLC's is thrown, and a difference is kept. */
final class Audit {
    long states;
    long steps;
    /** The first, for people. Null while there is none. */
    String difference;

    private final ITool tool;
    private final Tableaux tableaux;
    private final boolean mergesStates;
    private final Set<Long> audited = new HashSet<>();
    /** Under a view or a symmetry, each side's fingerprints by the other's. */
    private final Map<Long, Long> ownPrints = new HashMap<>();
    private final Map<Long, Long> enginePrints = new HashMap<>();
    private long initialStates;
    private long initialSum;

    Audit(ITool tool, Request request) {
        this.tool = tool;
        tableaux = request.tableaux;
        mergesStates = request.mergesStates();
    }

    void differ(String what, TLCState state) {
        if (difference == null) {
            difference = what + (state == null ? "" : "\nThe state is:\n" + Counterexample.textOf(state).trim());
        }
    }

    /** For each of TLC's distinct initial states. */
    void initial(TLCState state) {
        if (!mergesStates) {
            initialStates++;
            initialSum += Wire.digest(state);
        }
    }

    long compareInitialStates(long count, long sum) {
        // TLC has shown only one of those that count as one.
        Set<Long> digests = new HashSet<>();
        StateVec all = mergesStates ? tool.getInitStates() : new StateVec(0);
        for (int index = 0; index < all.size(); index++) {
            if (tool.isInModel(all.elementAt(index)) && digests.add(Wire.digest(all.elementAt(index)))) {
                initialStates++;
                initialSum += Wire.digest(all.elementAt(index));
            }
        }
        if (count != initialStates || sum != initialSum) {
            differ("The initial states differ: TLC has " + initialStates + ", and the engine " + count + ".", null);
        }
        return initialStates;
    }

    /** {@code account} is that of the engine's report.rs. */
    void compare(TLCState state, StringTokenizer account) {
        if (!audited.add(Wire.digest(state))) {
            return;
        }
        states++;
        IdThread.setCurrentState(state);
        requireInvariants(state);
        long stuttering = labelOf(tableaux.steps.nodes, state, state);
        long label = labelOf(tableaux.states.nodes, state, state) ^ Wire.mix(stuttering);
        if (label != Long.parseLong(account.nextToken())) {
            differ("A part of a temporal formula has another value.", state);
        }
        Map<List<Long>, Long> claimed = new HashMap<>();
        while (account.hasMoreTokens()) {
            List<Long> step = List.of(Long.valueOf(account.nextToken()), Long.valueOf(account.nextToken()));
            claimed.put(step, Long.valueOf(account.nextToken()));
        }
        Set<List<Long>> confirmed = new HashSet<>();
        Action[] actions = tool.getActions();
        for (int number = 0; number < actions.length; number++) {
            StateVec successors = tool.getNextStates(actions[number], state);
            for (int index = 0; index < successors.size(); index++) {
                confirmed.add(compareStep(state, number, successors.elementAt(index), claimed));
            }
        }
        steps += confirmed.size();
        claimed.keySet().removeAll(confirmed);
        for (List<Long> step : claimed.keySet()) {
            differ("The engine has a step of " + actions[step.get(0).intValue()].getName() + " that TLC lacks.", state);
        }
    }

    private List<Long> compareStep(TLCState from, int action, TLCState to, Map<List<Long>, Long> claimed) {
        if (!tool.isGoodState(to)) {
            throw new IllegalStateException("a step leaves a variable undefined");
        }
        boolean isInside = tool.isInModel(to) && tool.isInActions(from, to);
        long label = isInside ? labelOf(tableaux.steps.nodes, from, to) : 0;
        List<Long> step = List.of((long) action, Wire.digest(to) ^ Wire.mix(label));
        Long print = claimed.get(step);
        if (print == null) {
            differ("The engine lacks a step of " + tool.getActions()[action].getName() + ", or judges it otherwise. It "
                    + "leads to:\n" + Counterexample.textOf(to).trim(), from);
        } else if (isInside && mergesStates) {
            Long own = to.fingerPrint();
            if (!own.equals(putFirst(ownPrints, print, own)) || !print.equals(putFirst(enginePrints, own, print))) {
                differ("They disagree on which states count as one with this.", to);
            }
        } else if (!isInside) {
            requireInvariants(to);
        }
        for (int index = 0; index < tool.getImpliedActions().length; index++) {
            if (!tool.isValid(tool.getImpliedActions()[index], from, to)) {
                differ("TLC finds a step that violates " + tool.getImpliedActNames()[index] + ".", from);
            }
        }
        return step;
    }

    private static Long putFirst(Map<Long, Long> map, Long key, Long value) {
        map.putIfAbsent(key, value);
        return map.get(key);
    }

    private void requireInvariants(TLCState state) {
        for (int index = 0; index < tool.getInvariants().length; index++) {
            if (!tool.isValid(tool.getInvariants()[index], state)) {
                differ("TLC finds that " + tool.getInvNames()[index] + " is violated.", state);
            }
        }
    }

    private long labelOf(List<LiveExprNode> checks, TLCState from, TLCState to) {
        long label = 1;
        for (LiveExprNode check : checks) {
            label = (label + (check.eval(tool, from, to) ? 1 : 0)) * Wire.GOLDEN;
        }
        return label;
    }
}
