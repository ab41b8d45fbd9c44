package formal.tlc;

import tlc2.tool.TLCState;

/** A state that the search reached, and how. */
final class Visit {
    static final int NO_EVENT = -1;

    /** One that ends in the state. */
    final Move move;
    /** {@link #NO_EVENT} for an initial state or a hidden step. */
    final int event;
    /** The hidden steps since the last event. */
    final int hiddenRun;
    /** The first violation on the way here, or null. */
    final Incident fault;
    /** Null in an initial state, and where the older part of a long behaviour was let go. */
    Visit previous;

    Visit(Visit previous, int event, Move move, Incident fault) {
        this.fault = fault;
        this.previous = previous;
        this.event = event;
        this.move = move;
        hiddenRun = event == NO_EVENT && previous != null ? previous.hiddenRun + 1 : 0;
    }

    static Visit initial(TLCState state, Incident fault) {
        return new Visit(null, NO_EVENT, new Move(state, null, null), fault);
    }

    TLCState state() {
        return move.to;
    }
}
