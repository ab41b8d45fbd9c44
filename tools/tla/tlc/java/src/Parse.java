package formal.tlc;

import java.util.List;
import tla2sany.drivers.FrontEndException;
import tla2sany.drivers.SANY;
import tla2sany.modanalyzer.SpecObj;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.st.Location;
import util.SimpleFilenameToStream;

/** Runs SANY on each module named, and lists its symbols. SANY's own exit code is 0 for many errors. */
public final class Parse {
    private Parse() {}

    public static void main(String[] modules) throws FrontEndException {
        for (String module : modules) {
            SpecObj spec = load(module);
            if (spec != null) {
                describe(spec);
                new Event("parsed").with("module", module).print();
            }
        }
    }

    /** Null if SANY printed an error. */
    static SpecObj load(String module) throws FrontEndException {
        SpecObj spec = new SpecObj(module + ".tla", new SimpleFilenameToStream());
        boolean isSound = SANY.frontEndMain(spec, module + ".tla", System.out) == 0
                && spec.parseErrors.isSuccess() && spec.semanticErrors.isSuccess() && spec.getRootModule() != null;
        return isSound ? spec : null;
    }

    private static void describe(SpecObj spec) {
        ModuleNode root = spec.getRootModule();
        for (OpDeclNode constant : root.getConstantDecls()) {
            symbol(constant, "constant");
        }
        for (OpDeclNode variable : root.getVariableDecls()) {
            symbol(variable, "variable");
        }
        for (OpDefNode definition : root.getOpDefs()) {
            symbol(definition, "definition");
        }
        Uses.print(root);
        for (ModuleNode module : spec.getExternalModuleTable().getModuleNodes()) {
            String name = module.getName().toString();
            for (OpDefNode definition : module.getOpDefs()) {
                Location place = definition.getLocation();
                if (definition.getSource() == definition && name.equals(place.source())) {
                    new Event("extent").with("module", name).with("name", definition.getName().toString())
                            .with("lines", List.of(place.beginLine(), place.endLine())).print();
                }
            }
        }
    }

    private static void symbol(SymbolNode symbol, String kind) {
        new Event("symbol").with("name", symbol.getName().toString()).with("kind", kind).with("id", symbol.getUid())
                .with("arity", symbol.getArity()).with("level", symbol.getLevel()).print();
    }
}
