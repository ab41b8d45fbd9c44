package formal.tlc;

import java.io.IOException;
import java.nio.file.Path;
import tla2sany.semantic.ExprNode;
import tlc2.tool.impl.FastTool;
import tlc2.tool.impl.Tool;
import tlc2.util.FP64;
import tlc2.value.RandomEnumerableValues;
import util.SimpleFilenameToStream;

/** Writes ITF traces of a model, with TLC as a library. Arguments: the file of settings, and the output directory. */
public final class GenerateTraces {
    private GenerateTraces() {}

    public static void main(String[] args) throws IOException {
        new Heartbeat().start();
        TraceSettings settings = new TraceSettings(Path.of(args[0]));
        try {
            generate(settings, Path.of(args[1]));
        } catch (Refusal refusal) {
            refusal.report();
        } catch (RuntimeException | StackOverflowError error) {
            Refusal.evaluating(error, null, null).report();
        }
        System.exit(0);
    }

    private static void generate(TraceSettings settings, Path directory) throws IOException {
        FP64.Init(0);
        RandomEnumerableValues.setSeed(settings.seed);
        Tool tool = new FastTool(settings.root, settings.root, new SimpleFilenameToStream());
        checkAssumptions(tool);
        Machine machine = new Machine(tool, settings);
        TraceFiles files = new TraceFiles(directory, settings, machine);
        Event outcome = new Event("generated");
        switch (settings.strategy) {
            case "transitions":
                new TransitionCover(machine, settings, files).write(outcome);
                break;
            case "random":
                RandomWalks.write(machine, settings, files);
                break;
            case "goals":
                GoalPaths.write(machine, settings, files);
                break;
            default:
                new ViolatingPaths(machine, settings, files).write(outcome);
        }
        outcome.with("traces", files.count()).with("ambiguous", machine.ambiguousActions).print();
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
