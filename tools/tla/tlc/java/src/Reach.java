package formal.tlc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.ITool;

/** Notes which nodes TLC has evaluated, for {@code bazel coverage}. Otherwise the compiler removes the note. */
public final class Reach {
    private static final String FILE = Settings.text("reachFile");
    private static final boolean IS_ON = !FILE.isEmpty();
    /** By SANY's number of the node. */
    private static final boolean[] EVALUATED = new boolean[IS_ON ? 1 << 22 : 0];

    private Reach() {}

    /** TLC's evaluators call this in the place of {@code node.getKind()}, which is the first thing that each does. */
    public static int kindOf(SemanticNode node) {
        // Writing each time would have the workers fight over the cache line.
        if (IS_ON && !wasEvaluated(node)) {
            EVALUATED[node.getUid() & (EVALUATED.length - 1)] = true;
        }
        return node.getKind();
    }

    static boolean wasEvaluated(SemanticNode node) {
        return EVALUATED[node.getUid() & (EVALUATED.length - 1)];
    }

    static void report(ITool tool, Set<SemanticNode> idleActions) throws IOException {
        if (IS_ON) {
            List<String> lines = new ReachedParts(idleActions).of(tool);
            Files.write(Path.of(FILE), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }
}
