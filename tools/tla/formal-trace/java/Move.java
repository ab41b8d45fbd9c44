package formal.tlc;

import tlc2.tool.TLCState;

/** The steps that one event stands for, from the last to the first. */
final class Move {
    final TLCState to;
    /** Null for a step that changes nothing and takes no action. */
    final String action;
    final Move earlier;

    Move(TLCState to, String action, Move earlier) {
        this.to = to;
        this.action = action;
        this.earlier = earlier;
    }
}
