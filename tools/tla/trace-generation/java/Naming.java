package formal.tlc;

import java.util.List;
import tla2sany.semantic.FormalParamNode;
import tlc2.tool.EvalControl;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.value.IValue;
import tlc2.value.impl.LazyValue;

/**
 * What a step is called, on the way down the next-state relation. The name is that of the first definition after the
 * last choice of definitions. The arguments are that definition's, and the variables of each {@code \E} below it.
 */
final class Naming {
    enum Stage {
        /** No choice has been made yet. */
        RELATION,
        /** A choice has been made, and no definition entered since. */
        UNNAMED,
        /** The definitions that this one merely stands for do not replace its name. */
        NAMED,
        /** The named definition is itself a choice, whose definitions replace its name. */
        RENAMABLE,
        /** Inside the action's body. */
        SETTLED
    }

    final Stage stage;
    private final List<String> settlingNames;
    private final String name;
    /** The instances that lead here, as in {@code Net!}. Within them, names lack it. */
    private final String prefix;
    private final Argument lastArgument;
    private Call kept;

    private static final class Argument {
        private final Argument previous;
        private final String name;
        private final Object value;

        Argument(Argument previous, String name, Object value) {
            this.previous = previous;
            this.name = name;
            this.value = value;
        }
    }

    private Naming(Stage stage, List<String> settlingNames, String name, String prefix, Argument lastArgument) {
        this.stage = stage;
        this.settlingNames = settlingNames;
        this.name = name;
        this.prefix = prefix;
        this.lastArgument = lastArgument;
    }

    static Naming ofRelation(String name, List<String> settlingNames) {
        return new Naming(Stage.RELATION, settlingNames, name, "", null).namedAfter(name);
    }

    /** Whether the name is still that of the whole relation, which says nothing about a step. */
    boolean isOpen() {
        return stage == Stage.RELATION || stage == Stage.UNNAMED;
    }

    private Naming at(Stage next) {
        return next == stage ? this : new Naming(next, settlingNames, name, prefix, lastArgument);
    }

    Naming afterChoice() {
        return at(stage == Stage.RELATION ? Stage.UNNAMED : stage == Stage.NAMED ? Stage.RENAMABLE : stage);
    }

    Naming settled() {
        return at(Stage.SETTLED);
    }

    /** A wrapper is a definition that is given an action, as in {@code Atomically(Send(m))}. */
    boolean takesNameOf(String definition, boolean isWrapper) {
        return stage != Stage.SETTLED
                && (settlingNames.contains(prefix + definition) || (stage != Stage.NAMED && !isWrapper));
    }

    Naming namedAfter(String definition) {
        String whole = prefix + definition;
        Stage next = settlingNames.contains(whole) ? Stage.SETTLED : stage == Stage.RELATION ? stage : Stage.NAMED;
        return new Naming(next, settlingNames, whole, prefix, null).within(definition);
    }

    Naming within(String definition) {
        String instances = definition.substring(0, definition.lastIndexOf('!') + 1);
        return new Naming(stage, settlingNames, name, prefix + instances, lastArgument);
    }

    /** A lazy value is evaluated only for a step that is taken, since the action's guard may be what makes it safe. */
    Naming with(FormalParamNode parameter, Object value) {
        Argument argument = new Argument(lastArgument, parameter.getName().toString(), value);
        return new Naming(stage, settlingNames, name, prefix, argument);
    }

    Call call(ITool tool, TLCState from, TLCState to, boolean isFixed) {
        if (kept != null) {
            return kept;
        }
        Call.Builder builder = new Call.Builder();
        add(lastArgument, builder, tool, from, to);
        Call call = builder.named(name);
        kept = isFixed ? call : null;
        return call;
    }

    private static void add(Argument argument, Call.Builder builder, ITool tool, TLCState from, TLCState to) {
        if (argument == null) {
            return;
        }
        add(argument.previous, builder, tool, from, to);
        StringBuilder text = new StringBuilder();
        try {
            LazyValue lazy = argument.value instanceof LazyValue ? (LazyValue) argument.value : null;
            Itf.CANONICAL.value(text, lazy == null ? (IValue) argument.value
                    : tool.eval(lazy.expr, lazy.con, from, to, EvalControl.Clear));
        } catch (RuntimeException unusedInThisStep) {
            return;
        }
        builder.add(argument.name, text.toString());
    }
}
