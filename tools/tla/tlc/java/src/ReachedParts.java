package formal.tlc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.ITool;
import tlc2.tool.impl.Tool;

/** Lists the definitions, conjuncts and branches of a model, each with whether it ran. The tlc crate reads the list. */
final class ReachedParts {
    private static final Set<String> CONJUNCTIONS = Set.of("\\land", "$ConjList");
    private static final Set<String> CHOICES = Set.of("\\lor", "$DisjList", "$BoundedExists");
    private static final Set<String> JUNCTIONS = Set.of("\\land", "$ConjList", "\\lor", "$DisjList", "=>");

    private final Set<SemanticNode> idleActions;
    private final List<String> lines = new ArrayList<>();
    private final Set<Integer> listed = new HashSet<>();
    /** The definitions that {@link #ran} is inside. */
    private final Set<Integer> entered = new HashSet<>();

    ReachedParts(Set<SemanticNode> idleActions) {
        this.idleActions = idleActions;
    }

    List<String> of(ITool tool) {
        for (ModuleNode module : ((Tool) tool).getSpecProcessor().getModuleTbl().getModuleNodes()) {
            for (OpDefNode definition : module.getOpDefs()) {
                if (definition == definition.getSource() && hasLogic(definition) && listed.add(definition.getUid())) {
                    boolean isAction = definition.getLevel() == ActionTree.ACTION_LEVEL;
                    SemanticNode body = definition.getBody();
                    add(definition, definition.getName().toString(), isAction ? ran(body) : Reach.wasEvaluated(body));
                    addBody(body);
                }
            }
        }
        return lines;
    }

    /** TLC evaluates neither a temporal formula as a whole, nor a tuple such as {@code vars}. */
    private static boolean hasLogic(OpDefNode definition) {
        return definition.getBody() != null && definition.getLevel() <= ActionTree.ACTION_LEVEL
                && !(definition.getBody() instanceof SubstInNode) && !isVariables(definition.getBody());
    }

    private static boolean isVariables(SemanticNode node) {
        if (!(node instanceof OpApplNode) || ((LevelNode) node).getLevel() != 1) {
            return false;
        }
        OpApplNode application = (OpApplNode) node;
        if (operator(node).equals("$Tuple")) {
            return Arrays.stream(application.getArgs()).allMatch(ReachedParts::isVariables);
        }
        return application.getArgs().length == 0 && (!(application.getOperator() instanceof OpDefNode)
                || isVariables(((OpDefNode) application.getOperator()).getBody()));
    }

    private void add(SemanticNode node, String definition, boolean hasRun) {
        lines.add(new Event("part").with("location", node.getLocation().toString()).with("definition", definition)
                .with("ran", hasRun).toString());
    }

    /** A junction has no entry of its own, since its operands have. */
    private void addBody(SemanticNode node) {
        if (!JUNCTIONS.contains(operator(node))) {
            add(node, null, Reach.wasEvaluated(node));
        }
        addParts(node);
    }

    private void addParts(SemanticNode node) {
        String operator = operator(node);
        if (node instanceof LetInNode) {
            Arrays.stream(((LetInNode) node).getLets()).filter(ReachedParts::hasLogic)
                    .forEach(local -> addBody(local.getBody()));
            addBody(((LetInNode) node).getBody());
        } else if (node instanceof LabelNode) {
            addParts(((LabelNode) node).getBody());
        } else if (node instanceof OpArgNode && ((OpArgNode) node).getName().toString().equals("LAMBDA")) {
            addBody(((OpDefNode) ((OpArgNode) node).getOp()).getBody());
        } else if (operator.equals("$Case")) {
            Arrays.stream(operands(node)).flatMap(arm -> Arrays.stream(operands(arm))).filter(side -> side != null)
                    .forEach(this::addBody);
        } else if (JUNCTIONS.contains(operator) || operator.equals("$IfThenElse") || operator.startsWith("$Bounded")) {
            Arrays.stream(operands(node)).forEach(this::addBody);
        } else if (node instanceof OpApplNode) {
            Arrays.stream(operands(node)).filter(operand -> operand != null).forEach(this::addParts);
        }
    }

    /** Whether an action was evaluated up to its last conjunct, and is not known to have made no step. */
    private boolean ran(SemanticNode node) {
        String operator = operator(node);
        if (!Reach.wasEvaluated(node) || idleActions.contains(node)) {
            return false;
        } else if (node instanceof LetInNode) {
            return ran(((LetInNode) node).getBody());
        } else if (!(node instanceof OpApplNode) || ((LevelNode) node).getLevel() < ActionTree.ACTION_LEVEL) {
            return true;
        }
        SemanticNode[] operands = operands(node);
        if (CONJUNCTIONS.contains(operator)) {
            return ran(operands[operands.length - 1]);
        } else if (CHOICES.contains(operator) || operator.equals("$IfThenElse")) {
            return Arrays.stream(operands).skip(CHOICES.contains(operator) ? 0 : 1).anyMatch(this::ran);
        } else if (operator.equals("$Case")) {
            return Arrays.stream(operands).anyMatch(arm -> ran(operands(arm)[1]));
        }
        Object callee = ((OpApplNode) node).getOperator();
        SemanticNode body = callee instanceof OpDefNode ? ((OpDefNode) callee).getBody() : null;
        if (body == null || !Reach.wasEvaluated(body) || !entered.add(body.getUid())) {
            return true;
        }
        boolean hasRun = ran(body instanceof SubstInNode ? ((SubstInNode) body).getBody() : body);
        entered.remove(body.getUid());
        return hasRun;
    }

    private static SemanticNode[] operands(SemanticNode node) {
        return ((OpApplNode) node).getArgs();
    }

    private static String operator(SemanticNode node) {
        return node instanceof OpApplNode ? ((OpApplNode) node).getOperator().getName().toString() : "";
    }
}
