package formal.tlc;

import java.util.List;
import tla2sany.drivers.FrontEndException;
import tla2sany.modanalyzer.SpecObj;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.st.Location;

/**
 * Finds the conjuncts {@code Constant = expression} of a predicate such as Apalache's {@code --cinit}, which TLC lacks.
 * Arguments: the module and the predicate.
 */
public final class ConstantValues {
    private ConstantValues() {}

    public static void main(String[] args) throws FrontEndException {
        SpecObj spec = Parse.load(args[0]);
        OpDefNode predicate = spec == null ? null : spec.getRootModule().getOpDef(args[1]);
        if (predicate != null) {
            report(predicate.getBody());
        }
    }

    private static void report(SemanticNode node) {
        if (!(node instanceof OpApplNode)) {
            return;
        }
        SymbolNode operator = ((OpApplNode) node).getOperator();
        ExprOrOpArgNode[] operands = ((OpApplNode) node).getArgs();
        String name = operator.getName().toString();
        if (name.equals("$ConjList") || name.equals("\\land")) {
            List.of(operands).forEach(ConstantValues::report);
        } else if (name.equals("=") && isConstant(operands[0])) {
            Location place = operands[1].getLocation();
            new Event("constant").with("name", ((OpApplNode) operands[0]).getOperator().getName().toString())
                    .with("module", place.source())
                    .with("start", List.of(place.beginLine(), place.beginColumn()))
                    .with("end", List.of(place.endLine(), place.endColumn())).print();
        } else if (operands.length == 0 && operator instanceof OpDefNode && !((OpDefNode) operator).getInRecursive()) {
            report(((OpDefNode) operator).getBody());
        }
    }

    private static boolean isConstant(SemanticNode node) {
        return node instanceof OpApplNode && ((OpApplNode) node).getArgs().length == 0
                && ((OpApplNode) node).getOperator().getKind() == ASTConstants.ConstantDeclKind;
    }
}
