package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.Action;
import tlc2.tool.TLCState;
import tlc2.value.impl.Enumerable;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.Value;

/** The ways to give a trace's ids to the members of the model's sets. Each is another reading of the trace. */
final class Ids {
    private static final int MAX_WAYS = 720;
    private static final long MAX_EVENTS_OF_ALL_WAYS = 1_000_000;

    /** The sets whose members the model may tell apart, and for which only one way was tried. */
    final Set<String> takenInOrder = new TreeSet<>();
    private final List<Value[]> members = new ArrayList<>();
    private final List<Boolean> areAlike = new ArrayList<>();

    Ids(Machine machine) {
        for (String name : TraceSettings.ID_SETS) {
            SymbolNode symbol = machine.root.getOpDef(name);
            for (OpDeclNode constant : machine.root.getConstantDecls()) {
                symbol = constant.getName().toString().equals(name) ? constant : symbol;
            }
            Object meaning = symbol == null || symbol.getArity() > 0 ? null : machine.tool.lookup(symbol);
            if (meaning instanceof OpDefNode && ((OpDefNode) meaning).getLevel() == 0) {
                Formula body = machine.call((OpDefNode) meaning, TLCState.Empty);
                meaning = body.evaluate(body.node);
            }
            Value[] set = meaning instanceof Enumerable && ((Value) meaning).isFinite()
                    ? Comparison.elementsOf((Value) meaning) : null;
            if (set == null || !Arrays.stream(set)
                    .allMatch(each -> each instanceof IntValue || Comparison.nameOf(each) != null)) {
                throw new Refusal(name,
                        "`ids` names " + name + ", which must be a constant and finite set of names or numbers.",
                        machine.definitionsAt(0));
            }
            members.add(set);
            areAlike.add(areAlike(machine, symbol, set));
        }
    }

    private static boolean areAlike(Machine machine, SymbolNode set, Value[] members) {
        Contents model = new Contents(machine, set);
        List<Action> formulas = new ArrayList<>(List.of(machine.tool.getNextStateSpec()));
        Collections.addAll(formulas, machine.tool.getInvariants());
        Collections.addAll(formulas, machine.tool.getImpliedActions());
        for (int index = 0; index < machine.tool.getInitStateSpec().size(); index++) {
            formulas.add(machine.tool.getInitStateSpec().elementAt(index));
        }
        formulas.forEach(formula -> model.gather(formula.pred));
        return Arrays.stream(members).map(Comparison::nameOf)
                .noneMatch(name -> name == null || model.maySingleOut(name));
    }

    /** Each has, by set, the member for each id. */
    List<Value[][]> waysFor(TraceFile trace) {
        List<Value[][]> ways = Collections.singletonList(members.toArray(new Value[0][]));
        for (int set = 0; set < members.size(); set++) {
            int ids = trace.idCounts[set];
            int size = members.get(set).length;
            String name = TraceSettings.ID_SETS.get(set);
            if (ids > size) {
                throw new Refusal(name, "it has " + ids + " different ids for " + name + ", which has only " + size
                        + ". Give " + name + " more members.");
            }
            long count = ways.size();
            for (int id = 0; id < ids && count <= MAX_WAYS; id++) {
                count *= size - id;
            }
            if (areAlike.get(set) || count == ways.size()) {
                continue;
            }
            if (count > MAX_WAYS || count * trace.size > MAX_EVENTS_OF_ALL_WAYS) {
                takenInOrder.add(name);
                continue;
            }
            List<Value[][]> more = new ArrayList<>();
            for (Value[][] way : ways) {
                addArrangements(way, set, 0, ids, more);
            }
            ways = more;
        }
        return ways;
    }

    private static void addArrangements(Value[][] way, int set, int id, int ids, List<Value[][]> found) {
        if (id == ids) {
            found.add(way);
            return;
        }
        for (int member = id; member < way[set].length; member++) {
            Value[][] swapped = way.clone();
            swapped[set] = way[set].clone();
            Collections.swap(Arrays.asList(swapped[set]), id, member);
            addArrangements(swapped, set, id + 1, ids, found);
        }
    }
}
