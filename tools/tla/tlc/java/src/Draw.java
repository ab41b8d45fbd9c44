package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import tlc2.tool.Action;

/** One behaviour of a simulation. Two numbers decide all that is random about it, whichever worker draws it. */
final class Draw {
    private static final int[] WEIGHTS = {1, 4, 16};
    private static final int[] DEPTH_DIVISORS = {1, 1, 2, 4};

    /** Its place in the order in which this JVM draws. */
    final long turn;
    private final long shard;
    private final long number;
    private final SplittableRandom random;

    Draw(long turn, long shard, long number) {
        this.turn = turn;
        this.shard = shard;
        this.number = number;
        random = new SplittableRandom(new SplittableRandom(seedOfShard()).nextLong() + number);
    }

    /** The target's seed has 32 bits, so no two pairs of seed and shard share this. */
    private long seedOfShard() {
        return Settings.number("seed", 0) + (shard << Integer.SIZE);
    }

    String name() {
        return seedOfShard() + ":" + number;
    }

    long nextSeed() {
        return random.nextLong();
    }

    /** The first shard of a swarm is a plain simulation. */
    boolean isVaried() {
        return shard != 0;
    }

    int depth(int most) {
        return isVaried() ? Math.max(most / pick(DEPTH_DIVISORS), 1) : most;
    }

    /** TLC picks among these evenly, so each is listed as often as its weight. All of one name weigh the same. */
    Action[] weighted(Action[] actions) {
        Map<String, Integer> weights = new HashMap<>();
        List<Action> listed = new ArrayList<>();
        for (Action action : actions) {
            int weight = weights.computeIfAbsent(action.getName().toString(), name -> pick(WEIGHTS));
            listed.addAll(Collections.nCopies(weight, action));
        }
        return listed.toArray(new Action[0]);
    }

    private int pick(int[] choices) {
        return choices[Math.floorMod(random.nextLong(), choices.length)];
    }
}
