package tlc2.module;

import formal.tlc.TraceConstants;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.Value;

/** For the module of that name, which the formal-trace crate adds to every model. */
public final class FormalSupport {
    private FormalSupport() {}

    public static Value FormalConstant(Value index) {
        return TraceConstants.constant(((IntValue) index).val);
    }
}
