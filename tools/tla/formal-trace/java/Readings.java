package formal.tlc;

/** Looks for a reading of a trace that fits and violates nothing, and then for one that fits and is at fault. */
final class Readings {
    /** Longer runs of hidden steps are tried only when shorter ones fail, since they may never end. */
    private static final int FIRST_HIDDEN_RUN = 16;
    private static final int HIDDEN_RUN_GROWTH = 8;
    /** The extra states, beside one for each event, that go on other readings when none could fail the test. */
    private static final long GLANCE = 2000;

    final InitialStates start;
    /** The one that looks for a fit, until there is one. */
    volatile TraceSearch search;
    TraceSearch.Outcome outcome;
    private final Steps steps;
    private final TraceFile trace;
    private int hiddenRun = Math.min(FIRST_HIDDEN_RUN, TraceSettings.MAX_HIDDEN_STEPS);
    /** The extra states of searches that were given up. */
    private long spent;

    Readings(Steps steps, TraceFile trace, InitialStates start) {
        this.steps = steps;
        this.trace = trace;
        this.start = start;
        search = new TraceSearch(steps, trace, start, hiddenRun, false);
    }

    void findFit() {
        outcome = explore(TraceSettings.MAX_STATES);
    }

    /** With {@code FITS}, {@link TraceSearch#fault} says what is wrong. Only {@code EXHAUSTED} says that nothing is. */
    TraceSearch.Outcome findFault() {
        long budget = TraceSettings.TRIES_EVERY_READING ? TraceSettings.MAX_STATES
                : Math.min(TraceSettings.MAX_STATES, spent + search.extraStates() + GLANCE + trace.size);
        search.seeksFault = true;
        if (search.fault == null && (search.hasMetViolation || start.violating != null)) {
            restart();
        }
        return explore(budget);
    }

    /** A fit comes first, then a search that was left open, then the rejection that got furthest. */
    boolean isMoreTellingThan(Readings other) {
        return rank() != other.rank() ? rank() > other.rank()
                : search.furthest.required < other.search.furthest.required;
    }

    private int rank() {
        return outcome == TraceSearch.Outcome.FITS ? 2
                : outcome != TraceSearch.Outcome.EXHAUSTED || search.error != null ? 1 : 0;
    }

    long states() {
        return spent + search.states;
    }

    private TraceSearch.Outcome explore(long budget) {
        while (true) {
            TraceSearch.Outcome reached = search.run(budget - spent);
            if (reached == TraceSearch.Outcome.OUT_OF_HIDDEN_STEPS && hiddenRun < TraceSettings.MAX_HIDDEN_STEPS) {
                hiddenRun = (int) Math.min((long) hiddenRun * HIDDEN_RUN_GROWTH, TraceSettings.MAX_HIDDEN_STEPS);
                restart();
            } else {
                return reached;
            }
        }
    }

    private void restart() {
        spent += search.extraStates();
        search = new TraceSearch(steps, trace, start, hiddenRun, search.seeksFault);
    }
}
