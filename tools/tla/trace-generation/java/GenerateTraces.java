package formal.tlc;

import java.io.IOException;
import java.util.Set;
import tla2sany.semantic.ExprNode;
import tlc2.tool.impl.FastTool;
import tlc2.tool.impl.Tool;
import tlc2.util.FP64;
import tlc2.value.RandomEnumerableValues;
import util.SimpleFilenameToStream;

/** Writes ITF traces of a model, with TLC as a library. */
public final class GenerateTraces {
    private GenerateTraces() {}

    public static void main(String[] args) throws IOException {
        new Heartbeat().start();
        try {
            generate();
        } catch (Refusal refusal) {
            refusal.report();
        } catch (RuntimeException | StackOverflowError error) {
            Refusal.evaluating(error, null, null).report();
        }
        System.exit(0);
    }

    private static void generate() throws IOException {
        FP64.Init(0);
        RandomEnumerableValues.setSeed(TraceSettings.SEED);
        Tool tool = new FastTool(TraceSettings.ROOT, TraceSettings.ROOT, new SimpleFilenameToStream());
        checkAssumptions(tool);
        Machine machine = new Machine(tool);
        TraceFiles files = new TraceFiles(machine);
        Event outcome = new Event("generated");
        switch (TraceSettings.STRATEGY) {
            case "transitions":
                new TransitionCover(machine, files).write(outcome);
                break;
            case "random":
                RandomWalks.write(machine, files);
                break;
            case "goals":
                GoalPaths.write(machine, files);
                break;
            default:
                new ViolatingPaths(machine, files).write(outcome);
        }
        Reach.report(tool, Set.of());
        outcome.with("actions", files.actions).with("known_actions", machine.actions).with("traces", files.count())
                .with("ambiguous", machine.ambiguousActions).print();
    }

    private static void checkAssumptions(Tool tool) {
        ExprNode[] assumptions = tool.getAssumptions();
        for (int index = 0; index < assumptions.length; index++) {
            if (!tool.getAssumptionIsAxiom()[index] && !tool.isValid(assumptions[index])) {
                throw new Refusal("false_assumption", assumptions[index].getLocation().toString());
            }
        }
    }
}
