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
        if ((Integer) Reflection.call(Class.forName("pcal.trans"), null, "runMe", (Object) args) < 0) {
            System.exit(1);
        }
        List<Integer> origins = new ArrayList<>();
        // Where each construct starts that the translator is inside.
        Deque<Integer> constructs = new ArrayDeque<>();
        for (MappingObject[] line : (MappingObject[][]) Reflection.get(PcalParams.tlaPcalMapping, "mapping")) {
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
            origins.add(origin == null ? constructs.peek() : origin);
        }
        new Event("origins").with("lines", origins).print();
    }
}
