package formal.repairs;

import tlc2.value.IValue;
import tlc2.value.impl.FcnRcdValue;

/** Print sorts a copy of a function. In TLC 1.7 that copy shares its keys, and not its values, with the original. */
public final class FunctionCopies {
    private FunctionCopies() {}

    public static IValue deepCopy(FcnRcdValue function) {
        FcnRcdValue copy = (FcnRcdValue) function.unrepairedDeepCopy();
        return copy.isNormalized() ? copy : new FcnRcdValue(copy.domain.clone(), copy.values, false);
    }
}
