package formal.tlc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tlc2.tool.TLCState;

/** Seeded walks. Each step draws an action, then its arguments, so that an action with few arguments is not rare. */
final class RandomWalks {
    private RandomWalks() {}

    static void write(Machine machine, TraceFiles files) throws IOException {
        // Its algorithm is the same in every JDK. The first draws of nearby seeds are alike, so one is passed over.
        Random random = new Random(new Random(TraceSettings.SEED).nextLong());
        files.meta.put("seed", String.valueOf(TraceSettings.SEED));
        List<Machine.Transition> initial = machine.initial();
        while (files.count() < TraceSettings.COUNT) {
            TLCState state = anyOf(initial, random).to;
            files.begin(machine.text(state));
            while (files.steps() < TraceSettings.LENGTH) {
                Map<String, List<Machine.Transition>> byAction = new LinkedHashMap<>();
                for (Machine.Transition transition : machine.transitions(state)) {
                    byAction.computeIfAbsent(transition.call.name, name -> new ArrayList<>()).add(transition);
                }
                if (byAction.isEmpty()) {
                    break;
                }
                Machine.Transition drawn = anyOf(anyOf(new ArrayList<>(byAction.values()), random), random);
                state = drawn.to;
                files.step(drawn.call, machine.text(state), TraceFiles.NO_TRANSITION);
            }
            files.end();
        }
    }

    private static <T> T anyOf(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }
}
