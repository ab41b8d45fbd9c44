package formal.tlc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.SymbolNode;

/**
 * One change to one node of the loaded model. The node is changed in place, because TLC keeps references to parts of
 * formulas.
 */
final class Mutant {
    final OpApplNode node;
    private final String kind;
    private final SymbolNode operator;
    private final ExprOrOpArgNode[] operands;
    private final SymbolNode writtenOperator;
    private final ExprOrOpArgNode[] writtenOperands;
    /** The same change as text, in which {@code $0} and {@code $1} stand for the written operands. */
    private final String template;

    Mutant(OpApplNode node, String kind, String template, SymbolNode operator, ExprOrOpArgNode... operands) {
        this.node = node;
        this.kind = kind;
        this.template = template;
        this.operator = operator;
        this.operands = operands;
        writtenOperator = node.getOperator();
        writtenOperands = node.getArgs();
    }

    void apply() throws ReflectiveOperationException {
        become(operator, operands);
    }

    void undo() throws ReflectiveOperationException {
        become(writtenOperator, writtenOperands);
    }

    private void become(SymbolNode newOperator, ExprOrOpArgNode[] newOperands) throws ReflectiveOperationException {
        Reflection.set(node, "operator", newOperator);
        Reflection.set(node, "operands", newOperands);
    }

    Map<String, Object> description() {
        List<String> parts = new ArrayList<>();
        if (kind.equals("skip")) {
            parts.add(operands[1].getLocation().toString());
        } else if (!kind.equals("drop")) {
            parts.add(writtenOperands[0].getLocation().toString());
            parts.add(writtenOperands[1].getLocation().toString());
        }
        return Map.of("kind", kind, "position", node.getLocation().toString(), "template", template, "parts", parts);
    }
}
