package formal.tlc;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.tool.impl.Tool;
import tlc2.tool.liveness.OrderOfSolution;
import tlc2.value.IMVPerm;
import tlc2.value.impl.FcnRcdValue;
import tlc2.value.impl.ModelValue;
import tlc2.value.impl.Value;

/** All that the engine needs to search in a checker's place, as the Request of its model.rs. */
final class Request {
    final Export export;
    final Tableaux tableaux;
    /** The fields of its Model and of its Limits. */
    final Map<String, Object> model = new HashMap<>();
    final Map<String, Object> limits = new HashMap<>();
    private final ITool tool;

    /** Each of {@code goals} is met by a state that satisfies any of its predicates. */
    Request(ITool tool, List<OrderOfSolution> solutions, List<List<Action>> goals) throws ReflectiveOperationException {
        this.tool = tool;
        export = new Export(tool);
        tableaux = new Tableaux(export);
        tableaux.addAll(solutions);
        List<Integer> initial = new ArrayList<>();
        while (initial.size() < tool.getInitStateSpec().size()) {
            initial.add(export.action((Action) tool.getInitStateSpec().elementAt(initial.size())));
        }
        List<Integer> goalTerms = new ArrayList<>();
        for (List<Action> predicates : goals) {
            goalTerms.add(export.apply("$DisjList", terms(predicates.toArray(new Action[0]))));
        }
        List<String> mustFire = new ArrayList<>();
        for (String name : Settings.MUST_FIRE) {
            mustFire.add(Export.quoted(name));
        }
        addActions();
        model.putAll(Map.of("variables", TLCState.Empty.getVars().length, "initial", initial, "goals", goalTerms,
                "must_fire", mustFire, "symmetry", symmetry(), "tableaux", tableaux.written,
                "state_checks", tableaux.states.terms, "step_checks", tableaux.steps.terms));
        model.put("invariants", terms(tool.getInvariants()));
        model.put("initial_properties", terms(tool.getImpliedInits()));
        model.put("step_properties", terms(tool.getImpliedActions()));
        model.put("constraints", export.terms(((Tool) tool).getModelConstraints()));
        model.put("step_constraints", export.terms(((Tool) tool).getActionConstraints()));
        model.put("view", tool.getViewSpec() == null ? null : export.term(tool.getViewSpec()));
        limits.put("workers", Settings.integer("engineWorkers", 1));
        limits.put("heap_bytes", Runtime.getRuntime().maxMemory());
        limits.put("millis", Settings.millisLeft());
        limits.put("max_depth", Settings.MAX_DEPTH == 0 ? null : Settings.MAX_DEPTH);
        limits.put("max_states", Settings.MAX_STATES == 0 ? null : Settings.MAX_STATES);
    }

    private List<Integer> terms(Action[] formulas) throws ReflectiveOperationException {
        List<Integer> terms = new ArrayList<>();
        for (Action formula : formulas) {
            terms.add(export.action(formula));
        }
        return terms;
    }

    /** TLC has an action for each value of a leading {@code \E}. Those that differ only by values share their code. */
    private void addActions() throws ReflectiveOperationException {
        List<String> groups = new ArrayList<>();
        Map<String, Integer> groupNumbers = new HashMap<>();
        List<String> actions = new ArrayList<>();
        for (Action action : tool.getActions()) {
            List<Object> bindings = Export.bindingsOf(action.con);
            List<Integer> parameters = new ArrayList<>();
            List<String> arguments = new ArrayList<>();
            for (int index = 0; index < bindings.size(); index += 2) {
                Object argument = bindings.get(index + 1);
                if (argument instanceof Value && Wire.isExplicit((Value) argument)) {
                    parameters.add(export.symbol((SymbolNode) bindings.get(index)));
                    arguments.add(export.wire.write((Value) argument));
                }
            }
            boolean isShared = 2 * arguments.size() == bindings.size();
            String group = isShared ? "{\"parameters\":" + parameters + ",\"body\":" + export.term(action.pred) + "}"
                    : "{\"parameters\":[],\"body\":" + export.action(action) + "}";
            if (groupNumbers.putIfAbsent(group, groups.size()) == null) {
                groups.add(group);
            }
            actions.add("{\"name\":" + Export.quoted(action.getName().toString()) + ",\"group\":"
                    + groupNumbers.get(group) + ",\"arguments\":" + (isShared ? arguments : List.of()) + "}");
        }
        model.put("groups", groups);
        model.put("actions", actions);
    }

    private List<String> symmetry() throws ReflectiveOperationException {
        List<String> functions = new ArrayList<>();
        IMVPerm[] permutations = tool.getSymmetryPerms();
        for (IMVPerm permutation : permutations == null ? new IMVPerm[0] : permutations) {
            Field all = ModelValue.class.getDeclaredField("mvs");
            all.setAccessible(true);
            List<Value> keys = new ArrayList<>();
            List<Value> images = new ArrayList<>();
            for (ModelValue value : (ModelValue[]) all.get(null)) {
                if (permutation.get(value) != null) {
                    keys.add(value);
                    images.add((Value) permutation.get(value));
                }
            }
            Value function = new FcnRcdValue(keys.toArray(new Value[0]), images.toArray(new Value[0]), false);
            functions.add(export.wire.write(function));
        }
        return functions;
    }

    /** Whether states that differ can count as one. */
    boolean mergesStates() {
        return model.get("view") != null || !((List<?>) model.get("symmetry")).isEmpty();
    }

    private static String task() {
        if (!Takeover.IS_SIMULATION) {
            return "\"search\"";
        }
        Map<String, Object> draws = new HashMap<>();
        for (String name : List.of("depth", "seed", "shards")) {
            draws.put(name, Settings.number(name, 0));
        }
        for (String name : List.of("shard", "only")) {
            draws.put(name, Settings.number(name, -1) < 0 ? null : Settings.number(name, -1));
        }
        draws.put("traces", Settings.number("traces", Long.MAX_VALUE));
        draws.put("spare_millis", Settings.number("spareMillis", 0));
        return "{\"simulate\":" + Export.object(draws) + "}";
    }

    String json() throws ReflectiveOperationException {
        return Export.object(Map.of("model", export.model(model), "limits", Export.object(limits), "task", task()));
    }
}
