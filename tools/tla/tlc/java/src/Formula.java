package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.Action;
import tlc2.tool.BuiltInOPs;
import tlc2.tool.EvalControl;
import tlc2.tool.IContextEnumerator;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.tool.ToolGlobals;
import tlc2.util.Context;
import tlc2.value.IBoolValue;
import tlc2.value.IValue;
import tlc2.value.impl.LazyValue;

/**
 * A part of the next-state relation, with its bindings, as it applies to one step.
 *
 * <p>TLC names a step only by the top-level disjunct that made it, so all that is under {@code \E m \in msgs} is just
 * "Next". Walking the formula over a known step finds the actions that it really took.
 */
final class Formula {
    final SemanticNode node;
    final Context context;
    private final ITool tool;
    private final TLCState from;
    private final TLCState to;
    /** The instances that lead here, as in {@code Net!}. */
    private final String prefix;

    private Formula(ITool tool, TLCState from, TLCState to, SemanticNode node, Context context, String prefix) {
        this.tool = tool;
        this.from = from;
        this.to = to;
        this.node = node;
        this.context = context;
        this.prefix = prefix;
    }

    static Formula next(ITool tool, TLCState from, TLCState to) {
        Action next = tool.getNextStateSpec();
        return new Formula(tool, from, to, next.pred, next.con, "");
    }

    static Formula of(ITool tool, TLCState from, TLCState to, SemanticNode node, Context context) {
        return new Formula(tool, from, to, node, context, "");
    }

    /** The same formula, as it applies to another step. */
    Formula between(TLCState otherFrom, TLCState otherTo) {
        return new Formula(tool, otherFrom, otherTo, node, context, prefix);
    }

    Formula part(SemanticNode part, Context bindings) {
        return new Formula(tool, from, to, part, bindings, prefix);
    }

    IValue evaluate(SemanticNode expression) {
        return tool.eval(expression, context, from, to, EvalControl.Clear);
    }

    boolean isTrue() {
        IValue value = evaluate(node);
        if (!(value instanceof IBoolValue)) {
            throw new IllegalStateException("A formula must be TRUE or FALSE, and this is " + value + ": " + node);
        }
        return ((IBoolValue) value).getVal();
    }

    /** False too if it cannot be evaluated: then it is not what made this step. */
    boolean holds() {
        try {
            return isTrue();
        } catch (RuntimeException undefined) {
            return false;
        }
    }

    int opcode() {
        return node instanceof OpApplNode ? BuiltInOPs.getOpCode(((OpApplNode) node).getOperator().getName()) : -1;
    }

    private Object operator() {
        return opcode() == 0 ? tool.lookup(((OpApplNode) node).getOperator(), context, false) : null;
    }

    /** The definition that this applies, or null. */
    OpDefNode definition() {
        Object operator = operator();
        return operator instanceof OpDefNode && ((OpDefNode) operator).getBody() != null ? (OpDefNode) operator : null;
    }

    /** The operator that this applies, as the root module would write it. */
    String name() {
        String written = ((OpApplNode) node).getOperator().getName().toString();
        return prefix.isEmpty() ? written : prefix + written;
    }

    /** The name and the values of the arguments, as in {@code Take(w1, 2)}. */
    String call() {
        return name() + arguments();
    }

    /** Their values in parentheses, or nothing if there are none. */
    String arguments() {
        List<String> values = new ArrayList<>();
        for (ExprOrOpArgNode argument : ((OpApplNode) node).getArgs()) {
            try {
                values.add(argument.getLevel() > 1 ? "..." : evaluate(argument).toString());
            } catch (RuntimeException operatorArgument) {
                values.add("...");
            }
        }
        return values.isEmpty() ? "" : "(" + String.join(", ", values) + ")";
    }

    boolean isConjunction() {
        return opcode() == ToolGlobals.OPCODE_cl || opcode() == ToolGlobals.OPCODE_land;
    }

    boolean isQuantifier() {
        return opcode() == ToolGlobals.OPCODE_be || opcode() == ToolGlobals.OPCODE_bf;
    }

    boolean isChoice() {
        return opcode() == ToolGlobals.OPCODE_dl || opcode() == ToolGlobals.OPCODE_lor
                || opcode() == ToolGlobals.OPCODE_be;
    }

    /** The parts that may have made this step, given that this holds. Each must still be asked if it holds. */
    List<Formula> parts() {
        return parts(false);
    }

    /** With {@code hasConstantArguments}, a definition's arguments are evaluated only once, for whatever states. */
    List<Formula> parts(boolean hasConstantArguments) {
        if (node instanceof LetInNode) {
            return List.of(part(((LetInNode) node).getBody(), context));
        }
        if (node instanceof LabelNode) {
            return List.of(part(((LabelNode) node).getBody(), context));
        }
        if (node instanceof SubstInNode) {
            Context substituted = context;
            for (Subst subst : ((SubstInNode) node).getSubsts()) {
                substituted = substituted.cons(subst.getOp(), tool.getVal(subst.getExpr(), context, false));
            }
            return List.of(part(((SubstInNode) node).getBody(), substituted));
        }
        if (opcode() == 0) {
            return expansion(((OpApplNode) node).getArgs(), hasConstantArguments);
        }
        return node instanceof OpApplNode ? partsOf((OpApplNode) node) : List.of();
    }

    private List<Formula> partsOf(OpApplNode application) {
        ExprOrOpArgNode[] args = application.getArgs();
        List<Formula> parts = new ArrayList<>();
        switch (opcode()) {
            case ToolGlobals.OPCODE_be:
            case ToolGlobals.OPCODE_bf:
                IContextEnumerator choices = tool.contexts(application, context, from, to, EvalControl.Clear);
                for (Context choice = choices.nextElement(); choice != null; choice = choices.nextElement()) {
                    parts.add(part(args[0], choice));
                }
                return parts;
            case ToolGlobals.OPCODE_cl:
            case ToolGlobals.OPCODE_land:
            case ToolGlobals.OPCODE_dl:
            case ToolGlobals.OPCODE_lor:
                for (ExprOrOpArgNode operand : args) {
                    parts.add(part(operand, context));
                }
                return parts;
            case ToolGlobals.OPCODE_aa:
            case ToolGlobals.OPCODE_sa:
            case ToolGlobals.OPCODE_nop:
                return List.of(part(args[0], context));
            case ToolGlobals.OPCODE_ite:
                return List.of(part(args[part(args[0], context).isTrue() ? 1 : 2], context));
            case ToolGlobals.OPCODE_implies:
                return part(args[0], context).isTrue() ? List.of(part(args[1], context)) : parts;
            case ToolGlobals.OPCODE_case:
                for (ExprOrOpArgNode arm : args) {
                    ExprOrOpArgNode[] guardAndBody = ((OpApplNode) arm).getArgs();
                    if (guardAndBody[0] == null || part(guardAndBody[0], context).isTrue()) {
                        return List.of(part(guardAndBody[1], context));
                    }
                }
                return parts;
            default:
                return parts;
        }
    }

    private List<Formula> expansion(ExprOrOpArgNode[] args, boolean areConstant) {
        OpDefNode definition = definition();
        if (definition != null) {
            Context bound = tool.getOpContext(definition, args, context, areConstant);
            String instances = name().substring(0, name().lastIndexOf('!') + 1);
            return List.of(new Formula(tool, from, to, definition.getBody(), bound, instances));
        }
        Object operator = operator();
        return operator instanceof LazyValue
                ? List.of(part(((LazyValue) operator).expr, ((LazyValue) operator).con))
                : List.of();
    }
}
