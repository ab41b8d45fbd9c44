package formal.tlc;

import java.util.TreeSet;

/** Which events have been consumed, in which order, and which may come next. */
final class Frontier {
    /** Those whose predecessors have all been consumed. */
    final TreeSet<Integer> ready = new TreeSet<>();
    /** The first {@code count} are the consumed events. */
    final int[] order;
    int count;
    /** Of the set of consumed events, whatever their order. */
    long hash;
    private final TraceFile trace;
    private final int[] missingPredecessors;

    Frontier(TraceFile trace) {
        this.trace = trace;
        order = new int[trace.size];
        missingPredecessors = new int[trace.size];
        for (int slot = trace.firstSlot(trace.size) - 1; slot >= 0; slot--) {
            missingPredecessors[trace.successorIn(slot)]++;
        }
        for (int event = 0; event < trace.size; event++) {
            if (missingPredecessors[event] == 0) {
                ready.add(event);
            }
        }
    }

    /** The finalizer of SplitMix64. */
    static long hashOf(int event) {
        long mixed = (event + 1L) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }

    void consume(int event) {
        ready.remove(event);
        order[count++] = event;
        hash ^= hashOf(event);
        for (int slot = trace.firstSlot(event), end = trace.firstSlot(event + 1); slot < end; slot++) {
            int successor = trace.successorIn(slot);
            if (--missingPredecessors[successor] == 0) {
                ready.add(successor);
            }
        }
    }

    void rewindTo(int earlierCount) {
        while (count > earlierCount) {
            int event = order[--count];
            hash ^= hashOf(event);
            for (int slot = trace.firstSlot(event), end = trace.firstSlot(event + 1); slot < end; slot++) {
                int successor = trace.successorIn(slot);
                if (missingPredecessors[successor]++ == 0) {
                    ready.remove(successor);
                }
            }
            ready.add(event);
        }
    }
}
