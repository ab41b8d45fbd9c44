package formal.tlc;

import tlc2.tool.TLCState;

/** Where another engine can take over one of TLC's searches. This one leaves all to TLC. */
class Companion {
    static volatile Companion current = new Companion();

    /** For each distinct initial state. {@code observer} is null if the search has none. */
    void initial(TLCState state, Observer observer) {}

    /** TLC starts its workers when this returns. */
    void afterInitialStates() throws ReflectiveOperationException, InterruptedException {}

    /** If so, TLC's own progress means nothing. */
    boolean isSearching() {
        return false;
    }
}
