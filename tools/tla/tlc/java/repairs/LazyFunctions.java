package formal.repairs;

import tlc2.value.impl.FcnLambdaValue;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueExcept;

/** TLC keeps the EXCEPTs of an unevaluated function in a list beside its body, and in places forgets that list. */
public final class LazyFunctions {
    private LazyFunctions() {}

    public static Value toTuple(FcnLambdaValue function) {
        return function.excepts == null ? function.unrepairedToTuple() : function.toFcnRcd().toTuple();
    }

    /** Applying an EXCEPT moves a cursor in it, and several functions may hold the same one. */
    public static Value toFcnRcd(FcnLambdaValue function) {
        if (function.excepts == null || function.fcnRcd != null) {
            return function.unrepairedToFcnRcd();
        }
        FcnLambdaValue plain = new FcnLambdaValue(function);
        plain.excepts = null;
        Value table = plain.unrepairedToFcnRcd();
        for (ValueExcept change : function.excepts) {
            table = table.takeExcept(new ValueExcept(change, change.idx));
        }
        function.fcnRcd = (FcnRcdValue) table;
        return table;
    }

    /** What to apply where {@code f[x]} is an action or an initial predicate. With null, TLC expands the body. */
    public static Value unlessItsBodySaysAll(FcnLambdaValue function) {
        return function.excepts == null ? function.fcnRcd : function;
    }
}
