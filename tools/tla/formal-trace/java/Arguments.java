package formal.tlc;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.ITool;
import tlc2.util.Context;
import tlc2.value.impl.Enumerable;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.Value;
import tlc2.value.impl.ValueEnumeration;

/**
 * Takes the witnesses of {@code \E} from an event's arguments, where they are passed straight to its action.
 *
 * <p>So a step costs the same whatever the size of the set, and {@code \E n \in Nat : Put(n)} can be followed.
 */
final class Arguments {
    private static final int NONE = -1;
    private static final int MAX_DEPTH = 100;
    private static final int SMALL_SET = 16;

    private final ITool tool;
    private final Mentions action;
    private final Predicate<String> isAction;
    private final Map<FormalParamNode, Integer> places = new IdentityHashMap<>();

    Arguments(ITool tool, Mentions action, Predicate<String> isAction) {
        this.tool = tool;
        this.action = action;
        this.isAction = isAction;
    }

    /** The body of {@code exists}, for each witness that may lead to the action with these arguments. */
    List<Formula> bodiesOf(Formula exists, Recorded[] arguments) {
        OpApplNode node = (OpApplNode) exists.node;
        for (boolean isTuple : node.isBdedQuantATuple()) {
            if (isTuple) {
                return exists.parts();
            }
        }
        SemanticNode body = node.getArgs()[0];
        List<Formula> bodies = List.of(exists.part(body, exists.context));
        for (int group = 0; group < node.getBdedQuantBounds().length; group++) {
            Value set = (Value) exists.evaluate(node.getBdedQuantBounds()[group]);
            for (FormalParamNode name : node.getBdedQuantSymbolLists()[group]) {
                int place = places.computeIfAbsent(name, unused -> placeOf(name, body, 0));
                Recorded wanted = place == NONE || place >= arguments.length ? null : arguments[place];
                List<Formula> bound = new ArrayList<>();
                for (Value witness : members(set, wanted)) {
                    for (Formula partly : bodies) {
                        Context bindings = partly.context.cons(name, witness);
                        bound.add(exists.part(body, bindings));
                    }
                }
                bodies = bound;
            }
        }
        return bodies;
    }

    private static List<Value> members(Value set, Recorded wanted) {
        boolean isListed = set instanceof SetEnumValue;
        if (wanted != null && wanted.kind != Recorded.Kind.ANY
                && !(isListed && (wanted.items != null || set.size() <= SMALL_SET))) {
            try {
                Value likeliest = wanted.toValue();
                if (set.member(likeliest)) {
                    return List.of(likeliest);
                }
                if (wanted.items == null) {
                    Value text = wanted.kind == Recorded.Kind.TEXT ? new StringValue(wanted.text) : likeliest;
                    return text.getKind() != likeliest.getKind() && set.member(text) ? List.of(text) : List.of();
                }
            } catch (RuntimeException ofAnotherType) {
                // Each member says how to read the argument.
            }
        }
        List<Value> members = new ArrayList<>();
        ValueEnumeration elements = ((Enumerable) set).elements();
        for (Value member = elements.nextElement(); member != null; member = elements.nextElement()) {
            if (wanted == null || Comparison.matches(member, wanted)) {
                members.add(member);
            }
        }
        return members;
    }

    /** The place among the action's arguments that {@code name} has in every call under {@code node}. */
    private int placeOf(FormalParamNode name, SemanticNode node, int depth) {
        Object meaning = node instanceof OpApplNode ? tool.lookup(((OpApplNode) node).getOperator()) : null;
        if (meaning instanceof OpDefNode && ((OpDefNode) meaning).getBody() != null) {
            OpApplNode call = (OpApplNode) node;
            int place = NONE;
            for (int index = 0; index < call.getArgs().length; index++) {
                ExprOrOpArgNode argument = call.getArgs()[index];
                if (action.isIn(argument)) {
                    return NONE;
                }
                place = argument instanceof OpApplNode && ((OpApplNode) argument).getOperator() == name ? index : place;
            }
            if (place == NONE || isAction.test(call.getOperator().getName().toString())) {
                return place;
            }
            OpDefNode definition = (OpDefNode) meaning;
            return depth == MAX_DEPTH ? NONE : placeOf(definition.getParams()[place], definition.getBody(), depth + 1);
        }
        Integer agreed = null;
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            if (action.isIn(children[index])) {
                int place = placeOf(name, children[index], depth);
                agreed = agreed == null || agreed == place ? place : NONE;
            }
        }
        return agreed == null ? NONE : agreed;
    }
}
