package formal.tlc;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import tla2sany.modanalyzer.SpecObj;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.st.Location;
import tla2sany.st.SyntaxTreeConstants;
import tla2sany.st.TreeNode;

/**
 * Describes operators, all the definitions that they need, and where each lies in its module.
 *
 * <p>The crate formal-fuzz gives the settings, and reads the file, in library/description.rs.
 */
public final class Describe {
    private final Map<String, Object> definitions = new TreeMap<>();
    private final Map<String, List<OpDefNode>> needed = new HashMap<>();
    private final Map<String, ModuleNode> modules = new TreeMap<>();

    private Describe() {}

    public static void main(String[] args) throws Exception {
        Describe describer = new Describe();
        Map<String, Object> roots = new TreeMap<>();
        for (String module : Settings.list("modules")) {
            SpecObj spec = Parse.load(module);
            if (spec != null) {
                roots.put(module, describer.root(spec, Settings.list("operators." + module)));
                new Event("parsed").with("module", module).print();
            }
        }
        Map<String, Object> units = new TreeMap<>();
        describer.modules.forEach((name, module) -> units.put(name, describer.units(name, module)));
        String event = new Event("described").with("roots", roots).with("definitions", describer.definitions)
                .with("units", units).toString();
        Files.writeString(Path.of(Settings.text("output")), event.substring(event.indexOf('{')));
    }

    private Object root(SpecObj spec, List<String> wanted) {
        for (ModuleNode module : spec.getExternalModuleTable().getModuleNodes()) {
            modules.put(module.getName().toString(), module);
        }
        Set<String> visible = new TreeSet<>();
        Map<String, Object> operators = new TreeMap<>();
        for (OpDefNode operator : spec.getRootModule().getOpDefs()) {
            String name = operator.getName().toString();
            if (!operator.isLocal() && visible.add(name) && wanted.contains(name)) {
                List<Integer> arities = new ArrayList<>();
                for (FormalParamNode parameter : operator.getParams()) {
                    arities.add(parameter.getArity());
                }
                operators.put(name, Map.of("definition", require(operator.getSource()), "arities", arities,
                        "level", operator.getLevel()));
            }
        }
        String file = spec.getRootModule().getName() + ".class";
        boolean hasClass = ClassLoader.getSystemResource(file) != null
                || ClassLoader.getSystemResource("tlc2/module/" + file) != null;
        return Map.of("visible", visible, "operators", operators, "has_class", hasClass);
    }

    private String require(OpDefNode source) {
        String name = Terms.nameOf(source);
        if (definitions.putIfAbsent(name, "") == null) {
            Location place = source.getLocation();
            needed.computeIfAbsent(place.source(), module -> new ArrayList<>()).add(source);
            Terms terms = new Terms(this::require);
            definitions.put(name, Map.of("term", terms.lambda(source), "facts", terms.facts, "start", start(place)));
        }
        return name;
    }

    private static List<Integer> start(Location place) {
        return List.of(place.beginLine(), place.beginColumn());
    }

    private List<Object> units(String name, ModuleNode module) {
        List<Object> units = new ArrayList<>();
        List<OpDefNode> kept = needed.getOrDefault(name, List.of());
        for (TreeNode unit : module.getTreeNode().heirs()[2].heirs()) {
            Location place = unit.getLocation();
            Map<String, Object> entry = new HashMap<>(Map.of("start", start(place),
                    "end", List.of(place.endLine(), place.endColumn())));
            if (unit.isKind(SyntaxTreeConstants.N_Instance) || unit.isKind(SyntaxTreeConstants.N_ModuleDefinition)) {
                entry.put("kind", "instance");
            } else if (unit.isKind(SyntaxTreeConstants.N_Module)
                    || kept.stream().anyMatch(each -> place.includes(each.getBody().getLocation()))) {
                entry.put("kind", "needed");
            } else {
                entry.put("kind", "unneeded");
                entry.put("replacement", unit.isKind(SyntaxTreeConstants.N_Recursive) ? recursive(unit, kept) : "");
            }
            units.add(entry);
        }
        return units;
    }

    /** A {@code RECURSIVE} statement without the operators that are left out. */
    private static String recursive(TreeNode unit, List<OpDefNode> kept) {
        StringJoiner statement = new StringJoiner(", ", "RECURSIVE ", "").setEmptyValue("");
        for (TreeNode item : unit.heirs()) {
            for (OpDefNode each : kept) {
                if (item.heirs().length > 0 && item.heirs()[0].getImage().equals(each.getName().toString())) {
                    String blanks = String.join(", ", Collections.nCopies(each.getArity(), "_"));
                    statement.add(each.getName() + (blanks.isEmpty() ? "" : "(" + blanks + ")"));
                }
            }
        }
        return statement.toString();
    }
}
