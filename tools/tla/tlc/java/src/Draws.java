package formal.tlc;

import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/**
 * Hands a simulation's behaviours to its workers, in a fixed order. Only the first that fails in that order is
 * reported, so the outcome is that of one worker.
 *
 * <p>The behaviours of a swarm are numbered in rounds, with one of each shard in a round.
 */
final class Draws {
    private static final long TRACES = Settings.number("traces", Long.MAX_VALUE);
    private static final long SHARDS = Settings.number("shards", 1);
    /** Negative for those of every shard. */
    private static final long SHARD = Settings.number("shard", 0);
    /** The number of the one behaviour to draw, if it is not negative. */
    private static final long ONLY = Settings.number("only", -1);
    /** How long it may go on with the behaviours of other shards. */
    private static final long SPARE_MILLIS = Settings.number("spareMillis", 0);

    private final TreeSet<Long> running = new TreeSet<>();
    private final BooleanSupplier lacksWitness;
    private long turns;
    private long own;
    private long borrowed;
    private long finished;
    private long firstFailure = Long.MAX_VALUE;

    Draws(BooleanSupplier lacksWitness) {
        this.lacksWitness = lacksWitness;
    }

    /** Null when there are no more. */
    synchronized Draw next() {
        Draw draw = firstFailure == Long.MAX_VALUE ? choose() : null;
        if (draw != null) {
            running.add(turns++);
        }
        return draw;
    }

    private Draw choose() {
        if (ONLY >= 0) {
            return turns == 0 ? new Draw(turns, SHARD, ONLY) : null;
        }
        long place = SHARD < 0 ? own : own * SHARDS + SHARD;
        if (place < TRACES && (turns == 0 || !Settings.isTimeUp(SHARD < 0 ? SPARE_MILLIS : 0))) {
            own++;
            return at(place);
        }
        // A witness counts whichever shard would meet it, and the first shard answers for all.
        borrowed += borrowed % SHARDS == 0 ? 1 : 0;
        boolean borrows = SHARD == 0 && SHARDS > 1 && borrowed < TRACES && !Settings.isTimeUp(SPARE_MILLIS);
        return borrows && lacksWitness.getAsBoolean() ? at(borrowed++) : null;
    }

    private Draw at(long place) {
        return new Draw(turns, place % SHARDS, place / SHARDS);
    }

    /** Waits for all earlier behaviours. Throws if one of them failed. */
    synchronized void awaitTurn(Draw draw) throws InterruptedException {
        while (running.first() < draw.turn && firstFailure >= draw.turn) {
            wait();
        }
        if (firstFailure < draw.turn) {
            throw new InterruptedException();
        }
    }

    /** Returns only if no earlier behaviour fails. */
    synchronized void fail(Draw draw) throws InterruptedException {
        firstFailure = Math.min(firstFailure, draw.turn);
        notifyAll();
        awaitTurn(draw);
    }

    synchronized void end(Draw draw, boolean isFinished) {
        running.remove(draw.turn);
        finished += isFinished ? 1 : 0;
        notifyAll();
    }

    synchronized long finished() {
        return finished;
    }
}
