package formal.tlc;

import java.util.ArrayList;
import java.util.List;

/** The most events that the search has consumed, and the states that it was in after them. */
final class Furthest {
    private static final int MAX_VISITS_KEPT = 200;

    final int[] order;
    volatile int count = -1;
    final List<Visit> visits = new ArrayList<>();
    long visitCount;
    /** How many events are left that are not optional. */
    int required = Integer.MAX_VALUE;
    private long hash;
    /** How much of {@code order} is still the frontier's. */
    private int shared;

    Furthest(int events) {
        order = new int[events];
    }

    void rewoundTo(int frontierCount) {
        shared = Math.min(shared, frontierCount);
    }

    void offer(Visit visit, Frontier frontier) {
        if (frontier.required < required) {
            System.arraycopy(frontier.order, shared, order, shared, frontier.count - shared);
            count = frontier.count;
            shared = frontier.count;
            required = frontier.required;
            hash = frontier.hash;
            visits.clear();
            visitCount = 0;
        }
        if (frontier.hash == hash && visitCount++ < MAX_VISITS_KEPT) {
            visits.add(visit);
        }
    }
}
