package formal.tlc;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import tla2sany.semantic.APSubstInNode;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.semantic.ThmOrAssumpDefNode;
import tlc2.tool.Action;
import tlc2.tool.BuiltInOPs;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.util.Context;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.EvaluatingValue;
import tlc2.value.impl.LazyValue;
import tlc2.value.impl.MethodValue;
import tlc2.value.impl.OpValue;
import tlc2.value.impl.UserValue;
import tlc2.value.impl.Value;

/** Writes SANY's nodes as the terms and symbols of the engine's model.rs. Each name means what it does to TLC. */
final class Export {
    private static final Set<String> STANDARD_MODULES = Set.of("tlc2.module.Naturals", "tlc2.module.Integers",
            "tlc2.module.Sequences", "tlc2.module.FiniteSets", "tlc2.module.Strings", "tlc2.module.TLC",
            "tlc2.module.TLCEval");
    /** Its definitions say the same as its Java, so the engine takes those. */
    private static final String BAGS = "tlc2.module.Bags";
    private static final Set<String> INFINITE_SETS = Set.of("Nat", "Int", "STRING");

    final Wire wire = new Wire();
    private final ITool tool;
    private final List<String> terms = new ArrayList<>();
    /** By term. Null for one that is not written in the model. */
    private final List<SemanticNode> origins = new ArrayList<>();
    private final Map<Object, Integer> known = new IdentityHashMap<>();
    /** Each is a SymbolNode, or the name of an operator of the language. */
    private final List<Object> symbols = new ArrayList<>();
    private final Map<String, Integer> standardSymbols = new HashMap<>();
    private final Map<SymbolNode, Integer> symbolNumbers = new IdentityHashMap<>();

    Export(ITool tool) {
        this.tool = tool;
    }

    static String quoted(String text) {
        return Itf.string(new StringBuilder(), text).toString();
    }

    /** In SANY's words, or null. */
    String locationOf(int term) {
        return term < origins.size() && origins.get(term) != null ? origins.get(term).getLocation().toString() : null;
    }

    private int add(String kind, Object contents, SemanticNode origin) {
        terms.add("{\"" + kind + "\":" + contents + "}");
        origins.add(origin);
        return terms.size() - 1;
    }

    int symbol(SymbolNode symbol) {
        if (symbolNumbers.putIfAbsent(symbol, symbols.size()) == null) {
            symbols.add(symbol);
        }
        return symbolNumbers.get(symbol);
    }

    private List<Integer> symbols(FormalParamNode[] names) {
        List<Integer> numbers = new ArrayList<>();
        for (FormalParamNode name : names) {
            numbers.add(symbol(name));
        }
        return numbers;
    }

    /** A formula that the model does not write, with one of SANY's operators. */
    int apply(String operator, List<Integer> operands) {
        if (standardSymbols.putIfAbsent(operator, symbols.size()) == null) {
            symbols.add(operator);
        }
        return add("apply", List.of(standardSymbols.get(operator), operands), null);
    }

    int value(Value value, SemanticNode origin) {
        try {
            return add("value", wire.write(value), origin);
        } catch (RuntimeException cannotBeWrittenOut) {
            return add("unsupported", quoted("an argument that is an operator or an infinite set"), origin);
        }
    }

    /** The innermost binding of each name, as SymbolNodes and what they stand for in turn. */
    static List<Object> bindingsOf(Context context) throws ReflectiveOperationException {
        List<Object> bindings = new ArrayList<>();
        Map<Object, Object> met = new IdentityHashMap<>();
        for (Object link = context; link != null; link = Reflection.get(link, "next")) {
            Object name = Reflection.get(link, "name");
            if (name != null && met.put(name, name) == null) {
                bindings.addAll(Arrays.asList(name, Reflection.get(link, "value")));
            }
        }
        return bindings;
    }

    int closed(int body, Context context, SemanticNode origin) throws ReflectiveOperationException {
        List<Object> bindings = bindingsOf(context);
        List<List<Integer>> pairs = new ArrayList<>();
        for (int index = 0; index < bindings.size(); index += 2) {
            pairs.add(List.of(symbol((SymbolNode) bindings.get(index)), bound(bindings.get(index + 1), origin)));
        }
        return pairs.isEmpty() ? body : add("closed", List.of(pairs, body), origin);
    }

    private int bound(Object meaning, SemanticNode origin) throws ReflectiveOperationException {
        if (!known.containsKey(meaning)) {
            LazyValue lazy = meaning instanceof LazyValue ? (LazyValue) meaning : null;
            known.put(meaning, lazy != null ? closed(term(lazy.expr), lazy.con, origin)
                    : meaning instanceof SymbolNode ? add("operator", symbol((SymbolNode) meaning), origin)
                    : value((Value) meaning, origin));
        }
        return known.get(meaning);
    }

    int action(Action action) throws ReflectiveOperationException {
        return closed(term(action.pred), action.con, action.pred);
    }

    List<Integer> terms(SemanticNode[] nodes) {
        List<Integer> numbers = new ArrayList<>();
        for (SemanticNode node : nodes) {
            // The guard of OTHER is null.
            numbers.add(node == null ? value(BoolValue.ValTrue, null) : term(node));
        }
        return numbers;
    }

    int term(SemanticNode node) {
        if (!known.containsKey(node)) {
            known.put(node, newTerm(node));
        }
        return known.get(node);
    }

    private int newTerm(SemanticNode node) {
        switch (node.getKind()) {
            case ASTConstants.OpApplKind:
                return application((OpApplNode) node);
            case ASTConstants.LetInKind:
                return term(((LetInNode) node).getBody());
            case ASTConstants.LabelKind:
                return term(((LabelNode) node).getBody());
            case ASTConstants.SubstInKind:
                return instance(((SubstInNode) node).getSubsts(), ((SubstInNode) node).getBody());
            case ASTConstants.APSubstInKind:
                return instance(((APSubstInNode) node).getSubsts(), ((APSubstInNode) node).getBody());
            case ASTConstants.NumeralKind:
            case ASTConstants.StringKind:
                return value((Value) tool.eval(node, Context.Empty, TLCState.Empty), node);
            case ASTConstants.AtNodeKind:
                return add("at", null, node);
            case ASTConstants.OpArgKind:
                return add("operator", symbol(((OpArgNode) node).getOp()), node);
            default:
                return add("unsupported", quoted("this kind of expression"), node);
        }
    }

    private int instance(Subst[] substitutions, SemanticNode body) {
        List<List<Integer>> pairs = new ArrayList<>();
        for (Subst each : substitutions) {
            pairs.add(List.of(symbol(each.getOp()), term(each.getExpr())));
        }
        return add("instance", List.of(pairs, term(body)), body);
    }

    private int application(OpApplNode node) {
        String form = node.getOperator().getName().toString();
        FormalParamNode[] unbounded = node.getUnbdedQuantSymbols();
        int groups = node.getBdedQuantBounds() == null ? 0 : node.getBdedQuantBounds().length;
        if (groups == 0 && (unbounded == null || unbounded.length == 0)) {
            return add("apply", List.of(symbol(node.getOperator()), terms(node.getArgs())), node);
        }
        List<String> binders = new ArrayList<>();
        for (int index = 0; index < groups; index++) {
            binders.add("{\"names\":" + symbols(node.getBdedQuantSymbolLists()[index]) + ",\"is_tuple\":"
                    + node.isBdedQuantATuple()[index] + ",\"set\":" + term(node.getBdedQuantBounds()[index]) + "}");
        }
        int body = term(node.getArgs()[0]);
        return form.equals("$RecursiveFcnSpec") ? add("recursive", List.of(symbol(unbounded[0]), binders, body), node)
                : add("binding", List.of(quoted(form), binders, body), node);
    }

    private String meaningOf(SymbolNode symbol) throws ReflectiveOperationException {
        if (BuiltInOPs.getOpCode(symbol.getName()) != 0) {
            return standard(symbol.getName().toString());
        }
        Object meant = tool.lookup(symbol);
        if (meant instanceof OpDefNode) {
            return definition((OpDefNode) meant);
        } else if (meant instanceof ThmOrAssumpDefNode) {
            return definition(((ThmOrAssumpDefNode) meant).getParams(), ((ThmOrAssumpDefNode) meant).getBody(), false);
        } else if (meant instanceof MethodValue || meant instanceof EvaluatingValue) {
            Method method = (Method) Reflection.get(meant, "md");
            String owner = method.getDeclaringClass().getName();
            return owner.equals(BAGS) ? definition(evaluatedFor(symbol))
                    : standard(STANDARD_MODULES.contains(owner) ? method.getName() : "");
        } else if (meant instanceof OpValue) {
            return standard("");
        } else if (meant instanceof Value && Wire.isExplicit((Value) meant)) {
            return "{\"term\":" + value((Value) meant, symbol) + "}";
        } else if (meant instanceof UserValue && INFINITE_SETS.contains(meant.toString())) {
            return standard(meant.toString());
        } else if (meant instanceof Value) {
            return definition(evaluatedFor(symbol));
        } else if (symbol.getKind() != ASTConstants.VariableDeclKind) {
            return "\"none\"";
        }
        OpDeclNode[] variables = TLCState.Empty.getVars();
        for (int index = 0; index < variables.length; index++) {
            if (variables[index].getName() == symbol.getName()) {
                return "{\"variable\":" + index + "}";
            }
        }
        return "{\"variable\":null}";
    }

    /** The definition whose value TLC has put in the place of {@code symbol}, or null. */
    private OpDefNode evaluatedFor(SymbolNode symbol) {
        Object replacement = symbol.getToolObject(tool.getId());
        return replacement instanceof OpDefNode && replacement != symbol ? evaluatedFor((OpDefNode) replacement)
                : symbol instanceof OpDefNode ? (OpDefNode) symbol : null;
    }

    private static String standard(String name) {
        return "{\"standard\":" + quoted(name) + "}";
    }

    private String definition(OpDefNode definition) {
        return definition == null ? standard("")
                : definition.getBody() == null ? standard(definition.getName().toString())
                : definition(definition.getParams(), definition.getBody(), definition.getInRecursive());
    }

    private String definition(FormalParamNode[] parameters, SemanticNode body, boolean isRecursive) {
        return "{\"definition\":{\"parameters\":" + symbols(parameters == null ? new FormalParamNode[0] : parameters)
                + ",\"body\":" + term(body) + ",\"is_recursive\":" + isRecursive + "}}";
    }

    /** The model as JSON. {@code fields} are its others, and may use the terms written so far. */
    String model(Map<String, Object> fields) throws ReflectiveOperationException {
        List<String> written = new ArrayList<>();
        // A meaning may add symbols.
        while (written.size() < symbols.size()) {
            Object symbol = symbols.get(written.size());
            String name = symbol instanceof String ? (String) symbol : ((SymbolNode) symbol).getName().toString();
            written.add("{\"name\":" + quoted(name) + ",\"is_declared\":" + (symbol instanceof OpDeclNode)
                    + ",\"meaning\":" + (symbol instanceof String ? standard(name) : meaningOf((SymbolNode) symbol))
                    + "}");
        }
        fields.put("symbols", written);
        fields.put("terms", terms);
        fields.put("orders_by_domain", ordersByDomain());
        return object(fields);
    }

    /** Each value must print as JSON. */
    static String object(Map<String, Object> fields) {
        StringBuilder json = new StringBuilder("{");
        for (Map.Entry<String, Object> field : fields.entrySet()) {
            json.append(json.length() > 1 ? ",\"" : "\"").append(field.getKey()).append("\":").append(field.getValue());
        }
        return json.append('}').toString();
    }

    /** Whether {@code 0 :> 1 @@ 2 :> 0} comes before {@code 0 :> 0 @@ 3 :> 0}. */
    private boolean ordersByDomain() {
        Value first = wire.read(new StringTokenizer("5 2  0 0 0 1  0 2 0 0"));
        return first.compareTo(wire.read(new StringTokenizer("5 2  0 0 0 0  0 3 0 0"))) < 0;
    }
}
