package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.TLCState;
import tlc2.value.impl.Enumerable;
import tlc2.value.impl.IntValue;
import tlc2.value.impl.IntervalValue;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueEnumeration;
import util.UniqueString;

/**
 * Evaluates a formula that held in an earlier state, at the cost of what has changed since.
 *
 * <p>Each conjunct held then, and each instance of a {@code \A}. Only those are evaluated that are new, or that read
 * something which changed. So an invariant over a growing history looks only at its new entries.
 */
final class Recheck {
    private enum Kind { PARTS, FOR_ALL, IMPLICATION, LEAF }

    /** A conjunct that is not divided further, for any one value of the names that are bound around it. */
    static final class Instance {
        private final List<Reads.Read> all;
        /** A name that selects entries. If several do, an instance sees entries under different keys. */
        private final Object name;
        /** The variable of {@code f \in [S -> T]}, which is about each entry by itself. */
        private UniqueString typed;

        private Instance(List<Reads.Read> all) {
            this.all = all;
            name = all.stream().map(Reads.Read::entry).filter(FormalParamNode.class::isInstance).findFirst()
                    .orElse(null);
        }

        boolean reads(UniqueString variable) {
            return all.stream().anyMatch(read -> read.variable == variable);
        }

        /** Whether a write to one entry is seen only by the instance that has its key. */
        boolean readsOneEntryOf(UniqueString variable) {
            return variable == typed
                    || name != null && all.stream().allMatch(read -> read.variable != variable || read.entry() == name);
        }
    }

    private final Reads reads;
    /** What a {@code \A} or an implication reads to tell whether its part is asked for. */
    private final List<Reads.Read> condition = new ArrayList<>();
    private UniqueString typed;
    private final List<Recheck> parts = new ArrayList<>();
    /** Of a {@code \A}: its names, and the set of each. */
    private final List<FormalParamNode> names = new ArrayList<>();
    private final List<SemanticNode> sets = new ArrayList<>();
    private final Kind kind;

    Recheck(Machine machine, SemanticNode formula) {
        this(machine, formula, StaticScope.within("", null, machine.tool::lookup), List.of());
    }

    private Recheck(Machine machine, SemanticNode node, StaticScope scope, List<FormalParamNode> outer) {
        reads = new Reads(machine, node, scope);
        StaticScope.Argument argument = scope.argumentAt(node);
        OpDefNode definition = scope.definitionAt(node);
        String operator = node instanceof OpApplNode ? ((OpApplNode) node).getOperator().getName().toString() : "";
        Kind found = Kind.PARTS;
        if (argument != null) {
            parts.add(new Recheck(machine, argument.node, argument.scope, outer));
        } else if (definition != null && !reads.isOpaque) {
            parts.add(new Recheck(machine, definition.getBody(), scope.entering((OpApplNode) node), outer));
        } else if (node instanceof LetInNode) {
            parts.add(new Recheck(machine, ((LetInNode) node).getBody(), scope, outer));
        } else if (node instanceof SubstInNode) {
            parts.add(new Recheck(machine, ((SubstInNode) node).getBody(), scope.substituting((SubstInNode) node),
                    outer));
        } else if (operator.equals("\\land") || operator.equals("$ConjList")) {
            for (SemanticNode conjunct : ((OpApplNode) node).getArgs()) {
                parts.add(new Recheck(machine, conjunct, scope, outer));
            }
        } else if (operator.equals("=>")) {
            found = Kind.IMPLICATION;
            condition.addAll(new Reads(machine, ((OpApplNode) node).getArgs()[0], scope).all);
            parts.add(new Recheck(machine, ((OpApplNode) node).getArgs()[1], scope, outer));
        } else if (operator.equals("$BoundedForall") && bind((OpApplNode) node, outer)) {
            found = Kind.FOR_ALL;
            List<FormalParamNode> inner = new ArrayList<>(outer);
            inner.addAll(names);
            sets.forEach(set -> condition.addAll(new Reads(machine, set, scope).all));
            parts.add(new Recheck(machine, ((OpApplNode) node).getArgs()[0], scope, inner));
        } else if (operator.equals("\\in") && Reads.operandsOf("$SetOfFcns", ((OpApplNode) node).getArgs()[1]) != null
                && new Reads(machine, ((OpApplNode) node).getArgs()[1], scope).all.isEmpty()) {
            typed = Reads.variableAt(((OpApplNode) node).getArgs()[0], scope);
        }
        // TLC is quicker by itself where there is nothing to leave out.
        boolean isPlain = found != Kind.FOR_ALL && parts.size() < 2
                && parts.stream().allMatch(part -> part.kind == Kind.LEAF);
        kind = isPlain ? Kind.LEAF : found;
    }

    /** False for a tuple of names, and for a name that an outer use of the same definition has bound. */
    private boolean bind(OpApplNode forAll, List<FormalParamNode> outer) {
        for (int group = 0; group < forAll.getBdedQuantBounds().length; group++) {
            if (forAll.isBdedQuantATuple()[group]) {
                return false;
            }
            for (FormalParamNode name : forAll.getBdedQuantSymbolLists()[group]) {
                names.add(name);
                sets.add(forAll.getBdedQuantBounds()[group]);
            }
        }
        return Collections.disjoint(names, outer);
    }

    /** False if it may read more than they say. */
    boolean addInstances(List<Reads.Read> outer, List<Instance> found) {
        List<Reads.Read> within = new ArrayList<>(outer);
        within.addAll(parts.isEmpty() ? reads.all : condition);
        if (parts.isEmpty()) {
            Instance instance = new Instance(within);
            instance.typed = outer.isEmpty() ? typed : null;
            found.add(instance);
        }
        return !reads.isOpaque && parts.stream().allMatch(part -> part.addInstances(within, found));
    }

    boolean stillHolds(Formula formula, Changes changes) {
        if (!changes.affecting(reads, null).isAll) {
            return true;
        }
        if (kind == Kind.FOR_ALL) {
            return new Instances(formula, changes).hold();
        }
        if (kind == Kind.LEAF) {
            return formula.isTrue();
        }
        List<Formula> asked = formula.parts();
        if (kind == Kind.IMPLICATION) {
            return asked.isEmpty() || (formula.between(changes.earlier, TLCState.Empty).parts().isEmpty()
                    ? asked.get(0).isTrue() : parts.get(0).stillHolds(asked.get(0), changes));
        }
        // An argument that TLC has already evaluated has no parts.
        if (asked.size() != parts.size()) {
            return formula.isTrue();
        }
        for (int index = 0; index < asked.size(); index++) {
            if (!parts.get(index).stillHolds(asked.get(index), changes)) {
                return false;
            }
        }
        return true;
    }

    /** Those of a {@code \A}, for one step. */
    private final class Instances {
        private final Formula whole;
        private final Changes changes;
        private final Value[] now = new Value[names.size()];
        private final Value[] before = new Value[names.size()];
        /** The last name whose set may have new members. */
        private int lastGrown = -1;

        Instances(Formula whole, Changes changes) {
            this.whole = whole;
            this.changes = changes;
        }

        boolean hold() {
            for (int index = 0; index < now.length; index++) {
                now[index] = (Value) whole.evaluate(sets.get(index));
                before[index] = (Value) whole.between(changes.earlier, TLCState.Empty).evaluate(sets.get(index));
                if (!(now[index] instanceof Enumerable && before[index] instanceof Enumerable)) {
                    return whole.isTrue();
                }
                // A set such as {x \in S : P(x)} may be lazy, and must not be worked out again for each member.
                now[index] = now[index] instanceof IntervalValue ? now[index] : now[index].toSetEnum().normalize();
                before[index] = before[index] instanceof IntervalValue ? before[index]
                        : before[index].toSetEnum().normalize();
                lastGrown = now[index] == before[index] ? lastGrown : index;
            }
            return hold(0, whole.part(((OpApplNode) whole.node).getArgs()[0], whole.context), true);
        }

        private boolean hold(int index, Formula body, boolean hasHeld) {
            if (index == now.length) {
                return hasHeld ? parts.get(0).stillHolds(body, changes) : body.isTrue();
            }
            FormalParamNode name = names.get(index);
            Changes.Affected affected = hasHeld && index >= lastGrown ? changes.affecting(parts.get(0).reads, name)
                    : null;
            ValueEnumeration members = ((Enumerable) fromFirstOfNote(index, affected)).elements();
            boolean holds = true;
            for (Value member = members.nextElement(); holds && member != null; member = members.nextElement()) {
                boolean isOld = hasHeld && Comparison.isMember(member, before[index]);
                if (!isOld || affected == null || affected.has(member)) {
                    changes.bound.put(name, member);
                    holds = hold(index + 1, body.part(body.node, body.context.cons(name, member)), isOld);
                }
            }
            changes.bound.remove(name);
            return holds;
        }

        /** Of a range that only grows, such as the indexes of a history, the start need not even be visited. */
        private Value fromFirstOfNote(int index, Changes.Affected affected) {
            if (affected == null || affected.isAll
                    || !(now[index] instanceof IntervalValue && before[index] instanceof IntervalValue)) {
                return now[index];
            }
            IntervalValue range = (IntervalValue) now[index];
            IntervalValue old = (IntervalValue) before[index];
            long first = old.low > range.low ? range.low : Math.min(affected.from, old.high + 1L);
            for (Value key : affected.keys) {
                first = Math.min(first, key instanceof IntValue ? ((IntValue) key).val : range.low);
            }
            return first > range.high ? new IntervalValue(1, 0)
                    : new IntervalValue((int) Math.max(first, range.low), range.high);
        }
    }
}
