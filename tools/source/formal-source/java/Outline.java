package formal.tlc;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import tla2sany.drivers.FrontEndException;
import tla2sany.modanalyzer.SpecObj;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.InstanceNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.st.Location;
import tla2sany.st.TreeNode;

/** Lists a module's own declarations at SANY's positions, and what each action that it can see is a choice of. */
public final class Outline {
    private static final List<String> KIND_BY_LEVEL = List.of("operator", "operator", "action", "temporal");

    private Outline() {}

    public static void main(String[] arguments) throws FrontEndException, NoSuchAlgorithmException {
        String module = arguments[0];
        SpecObj spec = Parse.load(module);
        if (spec == null) {
            return;
        }
        ModuleNode root = spec.getRootModule();
        for (OpDeclNode variable : root.getVariableDecls()) {
            endpoint(module, variable, variable.getName().toString(), "variable", List.of());
        }
        for (InstanceNode instance : root.getInstances()) {
            if (instance.getName() != null) {
                endpoint(module, instance, instance.getName().toString(), "instance", List.of());
            }
        }
        for (OpDefNode definition : root.getOpDefs()) {
            String name = definition.getName().toString();
            if (definition.getSource() == definition) {
                endpoint(module, definition, name, KIND_BY_LEVEL.get(definition.getLevel()), parametersOf(definition));
            }
            if (definition.getLevel() == Choices.ACTION_LEVEL) {
                Choices choices = new Choices(definition);
                new Event("action").with("name", name).with("choices", choices.names)
                        .with("has_own_steps", choices.hasOwnSteps).print();
            }
        }
        new Event("parsed").with("module", module).print();
    }

    private static List<String> parametersOf(OpDefNode definition) {
        List<String> names = new ArrayList<>();
        for (FormalParamNode parameter : definition.getParams()) {
            names.add(parameter.getName().toString());
        }
        return names;
    }

    private static void endpoint(String module, SemanticNode node, String name, String kind, List<String> parameters)
            throws NoSuchAlgorithmException {
        Location place = node.getLocation();
        if (module.equals(place.source())) {
            StringBuilder form = new StringBuilder();
            write(node.getTreeNode(), form);
            byte[] bytes = form.toString().getBytes(StandardCharsets.UTF_8);
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(bytes);
            new Event("endpoint").with("name", name).with("kind", kind)
                    .with("arity", parameters.size()).with("parameters", parameters)
                    .with("line", place.beginLine()).with("column", place.beginColumn())
                    .with("last_line", place.endLine())
                    .with("sha256", String.format("%064x", new BigInteger(1, digest))).print();
        }
    }

    /** The tokens with their nesting, which for a bulleted list is all that its layout means. */
    private static void write(TreeNode tree, StringBuilder form) {
        TreeNode[] heirs = tree.heirs();
        if (heirs == null || heirs.length == 0) {
            form.append(tree.getImage()).append(' ');
            return;
        }
        form.append('(');
        for (TreeNode heir : heirs) {
            write(heir, form);
        }
        form.append(')');
    }
}
