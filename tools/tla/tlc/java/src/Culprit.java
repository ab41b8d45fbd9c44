package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tlc2.tool.ToolGlobals;

/** A formula with the wrong truth value, and the way to it. The tlc crate's culprit.rs puts it in words. */
final class Culprit {
    private static final int MAX_TEXT_LENGTH = 300;
    private static final int MAX_ALTERNATIVES = 4;
    /** Ends the expansion of a recursive definition. */
    private static final int MAX_DEPTH = 200;

    final Formula formula;
    /** The value that it has, and should not. */
    private final boolean isTrue;
    /** Null for the whole formula. */
    private final Culprit whole;
    final int depth;

    Culprit(Formula formula) {
        this(formula, false, null);
    }

    private Culprit(Formula formula, boolean isTrue, Culprit whole) {
        this.formula = formula;
        this.isTrue = isTrue;
        this.whole = whole;
        depth = whole == null ? 0 : whole.depth + 1;
    }

    Culprit part(Formula part) {
        return new Culprit(part, isTrue, this);
    }

    /** The smallest parts that account for the value. There are several if each of a few alternatives does. */
    List<Culprit> narrowed() {
        int opcode = formula.opcode();
        if (depth > MAX_DEPTH) {
            return List.of(this);
        } else if (opcode == ToolGlobals.OPCODE_lnot) {
            Formula negated = formula.part(((OpApplNode) formula.node).getArgs()[0], formula.context);
            return new Culprit(negated, !isTrue, this).narrowed();
        }
        // One part decides a false conjunction or a true disjunction. Otherwise every part has its share.
        boolean isConjunctive = formula.isConjunction() || opcode == ToolGlobals.OPCODE_bf;
        boolean takesAll = isTrue ? isConjunctive : formula.isChoice();
        if (takesAll && formula.isQuantifier()) {
            return List.of(this);
        }
        List<Culprit> found = new ArrayList<>();
        for (Formula part : formula.parts()) {
            if ((takesAll || found.isEmpty()) && part.isTrue() == isTrue) {
                found.addAll(part(part).narrowed());
            }
        }
        return found.isEmpty() || found.size() > MAX_ALTERNATIVES ? List.of(this) : found;
    }

    Map<String, Object> describe() {
        List<String> calls = new ArrayList<>();
        List<String> witnesses = new ArrayList<>();
        for (Culprit inner = this; inner.whole != null; inner = inner.whole) {
            Formula outer = inner.whole.formula;
            OpDefNode called = outer.definition();
            if (called != null && !(inner.depth == 1 && called.getLevel() >= ActionTree.ACTION_LEVEL)) {
                calls.add(0, call(outer));
            } else if (outer.isQuantifier()) {
                witnesses.addAll(0, bindings((OpApplNode) outer.node, inner.formula));
            }
        }
        Map<String, Object> description = describe(formula, calls);
        description.put("witnesses", witnesses);
        description.put("is_true", isTrue);
        return description;
    }

    static Map<String, Object> describe(Formula atom, List<String> calls) {
        Map<String, Object> description = new TreeMap<>();
        description.put("location", atom.node.getLocation().toString());
        description.put("calls", calls);
        description.put("operands", operands(atom));
        return description;
    }

    static String call(Formula call) {
        String text = call.call();
        return text.length() <= MAX_TEXT_LENGTH / 3 ? text : call.name() + "(...)";
    }

    private static List<String> bindings(OpApplNode quantifier, Formula body) {
        List<String> bindings = new ArrayList<>();
        for (FormalParamNode[] group : quantifier.getBdedQuantSymbolLists()) {
            for (FormalParamNode name : group) {
                bindings.add(name.getName() + " = " + shortened(String.valueOf(body.context.lookup(name))));
            }
        }
        return bindings;
    }

    /** The values that it compared, with their places. */
    private static List<Map<String, String>> operands(Formula atom) {
        List<Map<String, String>> operands = new ArrayList<>();
        if (atom.node instanceof OpApplNode && (atom.isQuantifier() || !(atom.isChoice() || atom.isConjunction()))) {
            OpApplNode node = (OpApplNode) atom.node;
            for (ExprOrOpArgNode operand : atom.isQuantifier() ? node.getBdedQuantBounds() : node.getArgs()) {
                try {
                    String value = shortened(atom.evaluate(operand).toString());
                    operands.add(Map.of("location", operand.getLocation().toString(), "value", value));
                } catch (RuntimeException | StackOverflowError hasNoValue) {
                    // The others may still help.
                }
            }
        }
        return operands;
    }

    private static String shortened(String text) {
        return text.length() <= MAX_TEXT_LENGTH ? text : text.substring(0, MAX_TEXT_LENGTH) + " ...";
    }
}
