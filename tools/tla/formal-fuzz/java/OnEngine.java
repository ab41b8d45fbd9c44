package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.impl.Tool;
import tlc2.tool.liveness.Liveness;
import tlc2.tool.liveness.OrderOfSolution;

/** Puts cases to the compiled engine. Nothing audits it here, so the answers are its own. */
final class OnEngine {
    private static final int HEAP_BYTES = 128 << 20;

    private final Engine engine = Takeover.engine();
    private final Export export;

    /** Sends all the terms at once. */
    OnEngine(Tool tool, SemanticNode[] terms) throws ReflectiveOperationException, InterruptedException {
        export = new Export(tool);
        String task = "{\"evaluate\":" + export.terms(terms) + "}";
        String limits = Export.object(Map.of("heap_bytes", HEAP_BYTES));
        engine.send(Export.object(Map.of("task", task, "model", export.model(new HashMap<>()), "limits", limits)));
    }

    String nextValue() throws InterruptedException {
        String line = engine.receive();
        if (!line.startsWith("value ")) {
            throw failure(engine, line);
        }
        return Itf.AS_HELD.of(export.wire.read(new StringTokenizer(line.substring("value ".length()))));
    }

    private static RuntimeException failure(Engine engine, String line) {
        String[] words = line.split(" ", 3);
        if (words[0].equals("error") || words[0].equals("unsupported") || words[0].equals("out_of_memory")) {
            String what = words.length > 2 ? words[2] : "a value of this size";
            return new MachineValue.Failure((words[0].equals("error") ? "it meets " : "it does not cover ") + what);
        } else if (!words[0].equals("crash") && !engine.isGone()) {
            // The fuzzer reports this as a crash, and starts another JVM.
            System.err.println(line);
            Runtime.getRuntime().halt(1);
        }
        return new IllegalStateException(line);
    }

    /** As {@link MachineValue#of}. A violation ends a search, so one with no property finds the states. */
    static String machine(Tool tool) throws ReflectiveOperationException, InterruptedException {
        Request plain = new Request(tool, List.of(), List.of());
        List.of("invariants", "initial_properties", "step_properties").forEach(plain.model::remove);
        Set<String> states = new TreeSet<>();
        search(plain, states);
        List<OrderOfSolution> solutions = new ArrayList<>();
        if (!tool.livenessIsTrue()) {
            solutions.addAll(Arrays.asList(Liveness.processLiveness(tool)));
        }
        boolean holds = tool.getModelConfig().getProperties().size() == 0
                || search(new Request(tool, solutions, List.of()), new TreeSet<>());
        return MachineValue.written(holds, states);
    }

    private static boolean search(Request request, Set<String> states)
            throws ReflectiveOperationException, InterruptedException {
        Engine engine = Takeover.engine();
        request.limits.putAll(Map.of("shows_all", true, "max_states", MachineValue.MAX_STATES));
        engine.send(request.json());
        while (true) {
            String[] words = engine.receive().split(" ", 2);
            if (words[0].equals("state")) {
                states.add(MachineValue.text(request.export.wire.readState(new StringTokenizer(words[1]))));
            } else if (Engine.GONE.equals(words[0] + " ")) {
                throw new IllegalStateException(words[1]);
            } else if (words[0].equals("end") && !Set.of("passed", "violation").contains(words[1])) {
                throw failure(engine, words[1]);
            } else if (words[0].equals("end")) {
                return words[1].equals("passed");
            }
        }
    }
}
