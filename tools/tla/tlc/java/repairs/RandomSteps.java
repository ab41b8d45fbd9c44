package formal.repairs;

import tlc2.TLCGlobals;
import tlc2.tool.TLCState;
import tlc2.tool.TLCStateInfo;
import tlc2.tool.impl.Tool;

/** TLC 1.7's simulator takes each step again to print it, and crashes if RandomElement now draws otherwise. */
public final class RandomSteps {
    private RandomSteps() {}

    public static TLCStateInfo getState(Tool tool, TLCState to, TLCState from) {
        TLCStateInfo step = tool.unrepairedGetState(to, from);
        return step != null || TLCGlobals.simulator == null ? step : new TLCStateInfo(to, "<a random step>");
    }
}
