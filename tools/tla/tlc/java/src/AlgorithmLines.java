package formal.tlc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import pcal.MappingObject;
import pcal.PcalParams;

/** Runs the PlusCal translator, and reports the algorithm's line for each line that follows BEGIN TRANSLATION. */
public final class AlgorithmLines {
    private AlgorithmLines() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        // The translator ends the JVM.
        Runtime.getRuntime().addShutdownHook(new Thread(AlgorithmLines::report));
        Reflection.call(Class.forName("pcal.trans"), null, "main", (Object) args);
    }

    private static MappingObject[][] marksByLine() {
        try {
            Object mapping = PcalParams.tlaPcalMapping;
            return mapping == null ? new MappingObject[0][] : (MappingObject[][]) Reflection.get(mapping, "mapping");
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException(cause);
        }
    }

    private static void report() {
        List<Integer> origins = new ArrayList<>();
        // Where each construct starts that the translator is inside.
        Deque<Integer> constructs = new ArrayDeque<>();
        for (MappingObject[] line : marksByLine()) {
            Integer origin = null;
            for (MappingObject mark : line) {
                if (mark instanceof MappingObject.LeftParen) {
                    constructs.push(((MappingObject.LeftParen) mark).getLocation().getLine() + 1);
                } else if (mark instanceof MappingObject.RightParen) {
                    origin = origin == null ? constructs.peek() : origin;
                    constructs.poll();
                } else if (mark instanceof MappingObject.SourceToken && origin == null) {
                    origin = ((MappingObject.SourceToken) mark).getOrigin().getBegin().getLine() + 1;
                }
            }
            origin = origin == null ? constructs.peek() : origin;
            // What the translator adds by itself is inside a construct that starts with the file.
            origins.add(origin == null || origin == 1 ? null : origin);
        }
        new Event("origins").with("lines", origins).print();
    }
}
