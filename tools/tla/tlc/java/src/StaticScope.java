package formal.tlc;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;

/** What the names in a part of a relation stand for, as far as that is known without evaluating anything. */
final class StaticScope {
    /** How many definitions lead here. */
    final int depth;
    /** What a cfg makes of a symbol. */
    private final Function<SymbolNode, Object> meaning;
    /** The instances that lead here, as in {@code Net!}. Within them, names lack it. */
    private final String prefix;
    private final Map<SymbolNode, Argument> arguments;

    /** What is written in the place of a parameter, and where. */
    static final class Argument {
        final SemanticNode node;
        final StaticScope scope;

        private Argument(SemanticNode node, StaticScope scope) {
            this.node = node;
            this.scope = scope;
        }
    }

    private StaticScope(int depth, Function<SymbolNode, Object> meaning, String name, Map<SymbolNode, Argument> outer) {
        this.depth = depth;
        this.meaning = meaning;
        prefix = name.substring(0, name.lastIndexOf('!') + 1);
        arguments = new HashMap<>(outer);
    }

    /** {@code definition} is null for a relation that is written out in its specification. */
    static StaticScope within(String name, OpDefNode definition, Function<SymbolNode, Object> meaning) {
        return new StaticScope(definition == null ? 0 : 1, meaning, name, Map.of());
    }

    /** The scope of the body of the definition that {@code call} applies. */
    StaticScope entering(OpApplNode call) {
        StaticScope inner = new StaticScope(depth + 1, meaning, nameAt(call), operatorAt(call).scope.arguments);
        for (int index = 0; index < call.getArgs().length; index++) {
            inner.arguments.put(definitionAt(call).getParams()[index], new Argument(call.getArgs()[index], this));
        }
        return inner;
    }

    StaticScope substituting(SubstInNode instance) {
        StaticScope inner = new StaticScope(depth, meaning, prefix, arguments);
        for (Subst subst : instance.getSubsts()) {
            inner.arguments.put(subst.getOp(), new Argument(subst.getExpr(), this));
        }
        return inner;
    }

    /** Where the operator that {@code node} applies is written, which is elsewhere if it was passed in. */
    private Argument operatorAt(SemanticNode node) {
        Argument passed = arguments.get(Mentions.operatorOf(node));
        return passed != null && passed.node instanceof OpArgNode ? passed.scope.operatorAt(passed.node)
                : new Argument(node, this);
    }

    /** Null unless {@code node} is a parameter that stands for an expression. */
    Argument argumentAt(SemanticNode node) {
        Argument passed = arguments.get(Mentions.operatorOf(node));
        return passed == null || passed.node instanceof OpArgNode ? null : passed;
    }

    /** Null unless {@code node} applies a definition. */
    OpDefNode definitionAt(SemanticNode node) {
        boolean isCall = node instanceof OpApplNode && argumentAt(node) == null;
        Object meant = isCall ? meaning.apply(Mentions.operatorOf(operatorAt(node).node)) : null;
        return meant instanceof OpDefNode && ((OpDefNode) meant).getBody() != null ? (OpDefNode) meant : null;
    }

    /** The definition that {@code call} applies, as the root module would write it. */
    String nameAt(SemanticNode call) {
        Argument written = operatorAt(call);
        return written.scope.prefix + Mentions.operatorOf(written.node).getName();
    }

    boolean isAction(SemanticNode node) {
        if (((LevelNode) node).getLevel() >= ActionTree.ACTION_LEVEL) {
            return true;
        }
        for (SymbolNode parameter : ((LevelNode) node).getLevelParams()) {
            Argument passed = arguments.get(parameter);
            if (passed != null && passed.scope.isAction(passed.node)) {
                return true;
            }
        }
        return false;
    }
}
