package formal.repairs;

import tlc2.tool.EvalControl;
import tlc2.tool.TLCState;
import tlc2.tool.TLCStateFun;
import tlc2.value.impl.FcnLambdaValue;
import tlc2.value.impl.OpLambdaValue;
import tlc2.value.impl.Value;

/**
 * Under ENABLED, a primed variable must not be looked up through an INSTANCE. TLC knows that from flags, which it loses
 * when it applies a LAMBDA or an unevaluated function. The states that those hold tell the same, since only ENABLED
 * makes a {@code TLCStateFun}.
 */
public final class EnabledScope {
    private EnabledScope() {}

    public static Value call(OpLambdaValue operator, Value[] arguments, int flags) {
        return operator.unrepairedCall(arguments, restored(flags, operator.state, operator.pstate));
    }

    public static Value apply(FcnLambdaValue function, Value argument, int flags) {
        return function.unrepairedApply(argument, restored(flags, function.state, function.pstate));
    }

    private static int restored(int flags, TLCState state, TLCState next) {
        if (next instanceof TLCStateFun) {
            return EvalControl.setEnabled(flags);
        }
        return state instanceof TLCStateFun ? EvalControl.setPrimed(EvalControl.setEnabled(flags)) : flags;
    }
}
