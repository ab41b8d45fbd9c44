package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.BuiltInOPs;
import tlc2.tool.EvalControl;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.tool.ToolGlobals;
import tlc2.value.IBoolValue;

/**
 * Finds the choices that a known step made inside a conjunction or a condition, as in {@code Ready /\ (A \/ B)} or
 * {@code Ready /\ \E v \in Values : x' = v}. TLC cannot be asked for the steps of one of those alone.
 */
final class InnerChoices {
    private final ITool tool;
    /** By node number. */
    private final Map<Integer, Boolean> bindsVariables = new HashMap<>();

    InnerChoices(ITool tool) {
        this.tool = tool;
    }

    boolean mayOccurIn(Branch branch) {
        return branch.naming.isOpen() || bindsVariables.computeIfAbsent(branch.node.getUid(),
                unused -> binds(branch.node, Collections.newSetFromMap(new IdentityHashMap<>())));
    }

    private boolean binds(SemanticNode node, Set<SemanticNode> visited) {
        if (!(node instanceof LevelNode) || ((LevelNode) node).getLevel() < Branch.ACTION_LEVEL || !visited.add(node)) {
            return false;
        }
        if (node instanceof OpApplNode) {
            Object definition = tool.lookup(((OpApplNode) node).getOperator());
            if (BuiltInOPs.getOpCode(((OpApplNode) node).getOperator().getName()) == ToolGlobals.OPCODE_be
                    || (definition instanceof OpDefNode && binds(((OpDefNode) definition).getBody(), visited))) {
                return true;
            }
        }
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            if (binds(children[index], visited)) {
                return true;
            }
        }
        return false;
    }

    /** Each way in which {@code branch}, which holds, takes the step. There is at least one. */
    List<Naming> ways(Branch branch, TLCState from, TLCState to) {
        List<Naming> ways = new ArrayList<>();
        if (branch.isAction() && (branch.naming.stage != Naming.Stage.SETTLED || mayOccurIn(branch))) {
            int opcode = branch.opcode();
            if (opcode == ToolGlobals.OPCODE_cl || opcode == ToolGlobals.OPCODE_land) {
                return waysOfConjunction(branch, from, to);
            }
            for (Branch part : parts(branch, from, to)) {
                if (!branch.isChoice() || holds(part, from, to)) {
                    ways.addAll(ways(part, from, to));
                }
            }
        }
        return ways.isEmpty() ? List.of(branch.naming) : ways;
    }

    private List<Branch> parts(Branch branch, TLCState from, TLCState to) {
        // Within a named action, which arm is taken is for the program to work out.
        Naming named = branch.naming.isOpen() ? branch.naming.afterChoice() : branch.naming.settled();
        if (branch.opcode() == ToolGlobals.OPCODE_ite) {
            boolean isTrue = holds(branch.part(branch.operands()[0], named), from, to);
            return List.of(branch.part(branch.operands()[isTrue ? 1 : 2], named));
        }
        if (branch.opcode() == ToolGlobals.OPCODE_case) {
            for (ExprOrOpArgNode arm : branch.operands()) {
                ExprOrOpArgNode[] guardAndBody = ((OpApplNode) arm).getArgs();
                if (guardAndBody[0] == null || holds(branch.part(guardAndBody[0], named), from, to)) {
                    return List.of(branch.part(guardAndBody[1], named));
                }
            }
        }
        if (branch.opcode() == ToolGlobals.OPCODE_aa || branch.opcode() == ToolGlobals.OPCODE_sa) {
            Branch action = branch.part(branch.operands()[0], branch.naming);
            return holds(action, from, to) ? List.of(action) : List.of();
        }
        List<Branch> alternatives = branch.alternatives(from, to);
        return alternatives == null ? List.of() : alternatives;
    }

    private List<Naming> waysOfConjunction(Branch branch, TLCState from, TLCState to) {
        SemanticNode naming = branch.naming.isOpen() ? conjunctThatNames(branch) : null;
        List<Naming> ways =
                naming == null ? List.of(branch.naming) : ways(branch.part(naming, branch.naming), from, to);
        for (ExprOrOpArgNode conjunct : branch.operands()) {
            if (conjunct != naming) {
                List<Naming> extended = new ArrayList<>();
                for (Naming way : ways) {
                    extended.addAll(ways(branch.part(conjunct, way.settled()), from, to));
                }
                ways = extended;
            }
        }
        return ways;
    }

    /** The first that leads to a choice. Or else, in {@code \/ Send(m) /\ UNCHANGED x}, the first that is defined. */
    private SemanticNode conjunctThatNames(Branch conjunction) {
        SemanticNode defined = null;
        for (ExprOrOpArgNode conjunct : conjunction.operands()) {
            Branch written = conjunction.part(conjunct, conjunction.naming);
            if (!written.isAction()) {
                continue;
            }
            Branch meant = written;
            for (Branch next = written; next != null; next = next.meaning()) {
                meant = next;
            }
            int opcode = meant.opcode();
            boolean isConjunction = opcode == ToolGlobals.OPCODE_cl || opcode == ToolGlobals.OPCODE_land;
            boolean isCondition = opcode == ToolGlobals.OPCODE_ite || opcode == ToolGlobals.OPCODE_case;
            if (meant.isChoice() || (isCondition && meant == written)
                    || (isConjunction && meant.naming.isOpen() && conjunctThatNames(meant) != null)) {
                return conjunct;
            }
            if (defined == null && meant.naming.stage != conjunction.naming.stage) {
                defined = conjunct;
            }
        }
        return defined;
    }

    /** False too if it cannot be evaluated: then it is not what made this step. */
    private boolean holds(Branch branch, TLCState from, TLCState to) {
        try {
            return ((IBoolValue) tool.eval(branch.node, branch.context, from, to, EvalControl.Clear)).getVal();
        } catch (RuntimeException undefined) {
            return false;
        }
    }
}
