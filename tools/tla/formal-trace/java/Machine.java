package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.Action;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.impl.FastTool;
import tlc2.tool.impl.Tool;
import tlc2.util.Context;
import tlc2.util.FP64;
import tlc2.value.impl.Value;
import util.SimpleFilenameToStream;

/** A loaded model, with TLC as its evaluator. */
final class Machine {
    static final int STATE_LEVEL = 1;

    final Tool tool;
    final ModuleNode root;
    /** The Rust side adds it to the root module. It joins formulas that have different bindings. */
    private final OpDefNode and;

    Machine(String module) {
        FP64.Init(0);
        tool = new FastTool(module, module, new SimpleFilenameToStream());
        root = tool.getSpecProcessor().getRootModule();
        and = root.getOpDef("FormalAnd");
    }

    /** One of the root module's definitions, or what the cfg puts in its place. Null if there is none. */
    OpDefNode definition(String name) {
        OpDefNode written = root.getOpDef(name);
        Object replacement = written == null ? null : tool.lookup(written);
        return replacement instanceof OpDefNode ? (OpDefNode) replacement : written;
    }

    List<String> definitionsAt(int level) {
        List<String> names = new ArrayList<>();
        for (OpDefNode definition : root.getOpDefs()) {
            if (definition.getLevel() == level) {
                names.add(definition.getName().toString());
            }
        }
        return names;
    }

    Formula call(OpDefNode definition, TLCState from, Value... arguments) {
        Context bindings = Context.Empty;
        for (int index = 0; index < arguments.length; index++) {
            bindings = bindings.cons(definition.getParams()[index], arguments[index]);
        }
        return Formula.of(tool, from, TLCState.Empty, definition.getBody(), bindings);
    }

    /** The next states that the conjuncts allow. Variables that they do not mention have no value in these. */
    List<TLCState> partialSuccessors(TLCState from, List<Formula> conjuncts) {
        Formula last = conjuncts.get(conjuncts.size() - 1);
        SemanticNode node = last.node;
        Context bindings = last.context;
        for (int index = conjuncts.size() - 2; index >= 0; index--) {
            Formula first = conjuncts.get(index);
            bindings = Context.Empty
                    .cons(and.getParams()[0], tool.getVal((ExprOrOpArgNode) first.node, first.context, false))
                    .cons(and.getParams()[1], tool.getVal((ExprOrOpArgNode) node, bindings, false));
            node = and.getBody();
        }
        StateVec found = tool.getNextStates(new Action(node, bindings), from);
        List<TLCState> states = new ArrayList<>(found.size());
        for (int index = 0; index < found.size(); index++) {
            states.add(found.elementAt(index));
        }
        return states;
    }

    List<TLCState> successors(TLCState from, List<Formula> conjuncts) {
        List<TLCState> states = partialSuccessors(from, conjuncts);
        for (TLCState state : states) {
            requireComplete(state, "The step");
        }
        return states;
    }

    static void requireComplete(TLCState state, String subject) {
        if (!state.allAssigned()) {
            StringJoiner names = new StringJoiner(", ", subject + " gives no value to ", ".");
            for (OpDeclNode variable : state.getUnassigned()) {
                names.add(variable.getName().toString());
            }
            throw new IllegalStateException(names.toString());
        }
    }

    static boolean isStateLevel(Formula formula) {
        return ((ExprOrOpArgNode) formula.node).getLevel() <= STATE_LEVEL;
    }
}
