package formal.tlc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.StringNode;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.semantic.ThmOrAssumpDefNode;
import tlc2.value.impl.Value;
import util.UniqueString;

/** All that a formula is made of, through every definition that it uses. */
final class Contents {
    private static final Set<String> IMPURE = Set.of("TLCGet", "TLCSet", "RandomElement", "JavaTime");

    private final Machine machine;
    private final Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>());

    private final SymbolNode leftOut;

    Contents(Machine machine) {
        this(machine, null);
    }

    /** It does not look into {@code leftOut}. */
    Contents(Machine machine, SymbolNode leftOut) {
        this.machine = machine;
        this.leftOut = leftOut;
    }

    /** Takes a node, or the substitutions of an instance. */
    boolean contains(Object part) {
        return parts.contains(part);
    }

    Contents gather(SemanticNode node) {
        if (node == null || !parts.add(node)) {
            return this;
        }
        if (node instanceof SubstInNode) {
            parts.add(((SubstInNode) node).getSubsts());
        }
        SymbolNode operator = Mentions.operatorOf(node);
        if (operator != null && operator == leftOut) {
            return this;
        }
        // Both as written and as replaced, since a Java override hides what the definition reads.
        for (Object meaning : operator == null ? List.of() : List.of(operator, machine.tool.lookup(operator))) {
            if (meaning instanceof OpDefNode || meaning instanceof ThmOrAssumpDefNode) {
                gather(meaning instanceof OpDefNode ? ((OpDefNode) meaning).getBody()
                        : ((ThmOrAssumpDefNode) meaning).getBody());
            }
        }
        SemanticNode[] children = node.getChildren();
        for (int index = 0; children != null && index < children.length; index++) {
            gather(children[index]);
        }
        return this;
    }

    /** Whether it names this string or model value, or could pick it from a set. */
    boolean maySingleOut(String name) {
        for (Object part : parts) {
            SymbolNode operator = part instanceof OpApplNode ? ((OpApplNode) part).getOperator() : null;
            Object value = operator == null || operator == leftOut ? null : machine.tool.lookup(operator);
            if (part instanceof StringNode ? ((StringNode) part).getRep().toString().equals(name)
                    : operator != null && operator.getName().toString().equals("$BoundedChoose")
                    || value instanceof Value && operator instanceof OpDeclNode
                    && List.of(value.toString().split("[\\s\",{}<>()\\[\\]]")).contains(name)) {
                return true;
            }
        }
        return false;
    }

    /** Those that it reads, or null if its value may depend on more. */
    List<UniqueString> variables() {
        Set<SymbolNode> used = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Object part : parts) {
            if (part instanceof OpApplNode) {
                used.add(((OpApplNode) part).getOperator());
            }
        }
        if (used.stream().anyMatch(symbol -> IMPURE.contains(symbol.getName().toString()))) {
            return null;
        }
        List<UniqueString> variables = new ArrayList<>();
        for (SymbolNode variable : machine.root.getVariableDecls()) {
            // By name, which is how TLC finds the value of one that an instance does not substitute.
            if (used.stream().anyMatch(symbol -> symbol.getName().equals(variable.getName()))) {
                variables.add(variable.getName());
            }
        }
        return variables;
    }
}
