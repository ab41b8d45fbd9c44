package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.LevelNode;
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
import tlc2.value.impl.LazyValue;

/** A part of the next-state relation, with its bindings and the name that its steps have so far. */
final class Branch {
    static final int ACTION_LEVEL = 2;

    final SemanticNode node;
    final Context context;
    final Naming naming;
    /** Whether no binding depends on the state, so that what follows from them alone can be kept. */
    final boolean isFixed;
    private final ITool tool;
    private List<Branch> keptAlternatives;
    private Action action;

    Branch(ITool tool, SemanticNode node, Context context, Naming naming, boolean isFixed) {
        this.tool = tool;
        this.node = node;
        this.context = context;
        this.naming = naming;
        this.isFixed = isFixed;
    }

    Branch part(SemanticNode part, Naming named) {
        return new Branch(tool, part, context, named, isFixed);
    }

    Action action() {
        if (action == null) {
            action = new Action(node, context);
        }
        return action;
    }

    int opcode() {
        return node instanceof OpApplNode ? BuiltInOPs.getOpCode(((OpApplNode) node).getOperator().getName()) : -1;
    }

    ExprOrOpArgNode[] operands() {
        return ((OpApplNode) node).getArgs();
    }

    /** Whether it is about a step, be that only through an action that was passed in. */
    boolean isAction() {
        return isAction(node, context);
    }

    private static boolean isAction(SemanticNode formula, Context bindings) {
        LevelNode levels = (LevelNode) formula;
        return levels.getLevel() >= ACTION_LEVEL || levels.getLevelParams().stream().map(name -> bindings.lookup(name))
                .anyMatch(value -> value instanceof LazyValue && isAction((LazyValue) value));
    }

    private static boolean isAction(LazyValue argument) {
        return isAction(argument.expr, argument.con);
    }

    private static boolean isDefinedAction(ExprOrOpArgNode argument) {
        return argument instanceof OpApplNode && argument.getLevel() >= ACTION_LEVEL
                && BuiltInOPs.getOpCode(((OpApplNode) argument).getOperator().getName()) == 0;
    }

    boolean isChoice() {
        int opcode = opcode();
        return opcode == ToolGlobals.OPCODE_dl || opcode == ToolGlobals.OPCODE_lor || opcode == ToolGlobals.OPCODE_be;
    }

    /**
     * The branches whose steps together are this one's, or null if it is no choice and stands for nothing else.
     * {@code to} is empty while the step is not yet known.
     */
    List<Branch> alternatives(TLCState from, TLCState to) {
        if (keptAlternatives != null) {
            return keptAlternatives;
        }
        if (opcode() == ToolGlobals.OPCODE_be) {
            boolean isConstant = isFixed && areConstant(((OpApplNode) node).getBdedQuantBounds());
            List<Branch> choices = choices(from, to, isConstant);
            keptAlternatives = isConstant ? choices : null;
            return choices;
        }
        if (isChoice()) {
            keptAlternatives = new ArrayList<>();
            for (ExprOrOpArgNode disjunct : operands()) {
                keptAlternatives.add(part(disjunct, naming.afterChoice()));
            }
        } else {
            Branch meaning = meaning();
            keptAlternatives = meaning == null ? null : List.of(meaning);
        }
        return keptAlternatives;
    }

    private static boolean areConstant(ExprOrOpArgNode[] expressions) {
        for (ExprOrOpArgNode expression : expressions) {
            if (expression.getLevel() > 0) {
                return false;
            }
        }
        return true;
    }

    private List<Branch> choices(TLCState from, TLCState to, boolean isConstant) {
        OpApplNode quantifier = (OpApplNode) node;
        List<Branch> choices = new ArrayList<>();
        IContextEnumerator bindings = tool.contexts(quantifier, context, from, to, EvalControl.Clear);
        for (Context bound = bindings.nextElement(); bound != null; bound = bindings.nextElement()) {
            Naming named = naming.afterChoice();
            for (FormalParamNode[] variables : quantifier.getBdedQuantSymbolLists()) {
                for (FormalParamNode variable : variables) {
                    named = named.with(variable, bound.lookup(variable));
                }
            }
            choices.add(new Branch(tool, operands()[0], bound, named, isConstant));
        }
        return choices;
    }

    /** What this stands for, if it is a definition, a parameter, a LET, a label or an instance. Otherwise null. */
    Branch meaning() {
        if (node instanceof LetInNode) {
            return part(((LetInNode) node).getBody(), naming);
        }
        if (node instanceof LabelNode) {
            return part(((LabelNode) node).getBody(), naming);
        }
        if (node instanceof SubstInNode) {
            Context substituted = context;
            for (Subst subst : ((SubstInNode) node).getSubsts()) {
                substituted = substituted.cons(subst.getOp(), tool.getVal(subst.getExpr(), context, false));
            }
            return new Branch(tool, ((SubstInNode) node).getBody(), substituted, naming, isFixed);
        }
        Object operator = opcode() == 0 ? tool.lookup(((OpApplNode) node).getOperator(), context, false) : null;
        if (operator instanceof LazyValue) {
            return new Branch(tool, ((LazyValue) operator).expr, ((LazyValue) operator).con, naming, isFixed);
        }
        boolean isDefinition = operator instanceof OpDefNode && ((OpDefNode) operator).getBody() != null;
        return isDefinition ? body((OpDefNode) operator) : null;
    }

    private Branch body(OpDefNode definition) {
        ExprOrOpArgNode[] arguments = operands();
        boolean isConstant = isFixed && areConstant(arguments);
        Context bound = tool.getOpContext(definition, arguments, context, isConstant);
        String name = ((OpApplNode) node).getOperator().getName().toString();
        boolean isNamed = naming.takesNameOf(name, Arrays.stream(arguments).anyMatch(Branch::isDefinedAction));
        Naming named = isNamed ? naming.namedAfter(name) : naming.within(name);
        for (int index = 0; isNamed && index < arguments.length; index++) {
            // An operator or an action has no value to pass on.
            if (arguments[index] instanceof ExprNode && arguments[index].getLevel() < ACTION_LEVEL) {
                named = named.with(definition.getParams()[index], new LazyValue(arguments[index], context, null));
            }
        }
        return new Branch(tool, definition.getBody(), bound, named, isConstant);
    }
}
