package formal.patching;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Where TLC is made to call each class in {@code repairs}. The edited classes go into the bridge's jar, which comes
 * before TLC's on every class path, so the repairs hold for whatever evaluates with TLC.
 */
public final class Patches {
    private static final String VALUES = "tlc2/value/impl/";
    private static final String LIVENESS = "tlc2/tool/liveness/";
    private static final String REPAIRS = "formal/repairs/";
    private static final String TOOL = "tlc2/tool/impl/Tool";
    private static final String VALUE = "L" + VALUES + "Value;";
    private static final String INTEGER = "L" + VALUES + "IntValue;";
    private static final String ELEMENTS = "()L" + VALUES + "ValueEnumeration;";
    private static final String EQUALS = "(Ljava/lang/Object;)Z";
    private static final String COMPARE = "(Ljava/lang/Object;)I";

    private final ZipFile jar;
    private final Set<String> leftOut;
    private final Map<String, ClassFile> classes = new TreeMap<>();
    private final List<String> misfits = new ArrayList<>();
    private String repair;

    private Patches(ZipFile jar, Set<String> leftOut) {
        this.jar = jar;
        this.leftOut = leftOut;
    }

    /** Writes the edited classes. To {@code leftOut} it adds the repairs that have no place in this TLC. */
    public static void write(ZipFile jar, Set<String> leftOut, Path directory) throws IOException {
        Patches patches;
        do {
            patches = new Patches(jar, leftOut);
            patches.ofValues();
            patches.ofEvaluation();
            patches.ofTheBridge();
        } while (leftOut.addAll(patches.misfits));
        for (Map.Entry<String, ClassFile> entry : patches.classes.entrySet()) {
            Path file = directory.resolve(entry.getKey() + ".class");
            Files.createDirectories(file.getParent());
            Files.write(file, entry.getValue().edited());
        }
    }

    private void ofValues() throws IOException {
        repair = REPAIRS + "LazyFunctions";
        expose(VALUES + "FcnLambdaValue", "excepts");
        wrap(VALUES + "FcnLambdaValue", "toTuple", "()" + VALUE);
        wrap(VALUES + "FcnLambdaValue", "toFcnRcd", "()" + VALUE);
        edit(TOOL, file -> file.divertReads(".*", VALUES + "FcnLambdaValue", "fcnRcd", repair, "unlessItsBodySaysAll",
                "(L" + VALUES + "FcnLambdaValue;)" + VALUE));

        repair = REPAIRS + "FunctionSets";
        wrap(VALUES + "SetOfFcnsValue", "equals", EQUALS);
        wrap(VALUES + "SetOfFcnsValue", "size", "()I");
        wrap(VALUES + "SetOfFcnsValue", "elements", ELEMENTS);
        for (String set : List.of("SetOfFcnsValue", "SetOfRcdsValue", "SetOfTuplesValue")) {
            wrap(VALUES + set, "isFinite", "()Z");
        }
        expose("tlc2/module/Sequences", "range");
        wrap("tlc2/module/Sequences", "isFinite", "()Z");

        repair = REPAIRS + "Numbers";
        for (String module : List.of("tlc2/module/Naturals", "tlc2/module/Integers")) {
            replace(module, "DotDot", "(" + INTEGER + INTEGER + ")L" + VALUES + "IntervalValue;", "interval");
        }
        replace("tlc2/module/Naturals", "Divide", "(" + INTEGER + INTEGER + ")" + INTEGER, "quotient");
        wrap(VALUES + "IntervalValue", "elements", ELEMENTS);
        wrap(VALUES + "IntervalValue", "fingerPrint", "(J)J");
        for (String operation : List.of("diff", "cap", "cup")) {
            wrap(VALUES + "IntervalValue", operation, "(" + VALUE + ")" + VALUE);
        }

        repair = REPAIRS + "FunctionOrder";
        wrap(VALUES + "FcnRcdValue", "compareToInterval", "(L" + VALUES + "FcnRcdValue;)I");
        wrap(VALUES + "FcnRcdValue", "compareOtherInterval", "(L" + VALUES + "FcnRcdValue;)I");

        repair = REPAIRS + "FunctionCopies";
        wrap(VALUES + "FcnRcdValue", "deepCopy", "()Ltlc2/value/IValue;");

        repair = REPAIRS + "WideCharacters";
        replace("tlc2/util/FP64", "Extend", "(JLjava/lang/String;)J", "extended");
        wrap("util/UniqueString", "write", "(Lutil/IDataOutputStream;)V");
        wrap("util/UniqueString", "read", "(Lutil/IDataInputStream;)Lutil/UniqueString;");

        repair = REPAIRS + "SizedSubsets";
        wrap(VALUES + "SubsetValue", "equals", EQUALS);
        wrap(VALUES + "SubsetValue", "compareTo", COMPARE);
        wrap(VALUES + "SubsetValue", "isSubsetEq", "(" + VALUE + ")" + VALUE);
        replace(VALUES + "KSubsetValue", "compareTo", COMPARE, "compareListed");
    }

    private void ofEvaluation() throws IOException {
        repair = REPAIRS + "EnabledScope";
        String call = "([" + VALUE + "I)" + VALUE;
        // TLC 1.8 renamed it.
        edit(VALUES + "OpLambdaValue",
                file -> file.divert("apply", call, repair, "call", "unrepairedCall", ClassFile.PUBLIC)
                        || file.divert("eval", call, repair, "call", "unrepairedCall", ClassFile.PUBLIC));
        expose(VALUES + "FcnLambdaValue", "state");
        expose(VALUES + "FcnLambdaValue", "pstate");
        wrap(VALUES + "FcnLambdaValue", "apply", "(" + VALUE + "I)" + VALUE);

        repair = REPAIRS + "LazyArguments";
        wrap(VALUES + "LazyValue", "setValue", "(" + VALUE + ")V");
        wrap(TOOL, "getInitStates", "(Ltlc2/tool/IStateFunctor;)V");
        edit(TOOL, file -> file.divertReads("enabledUnchangedImpl", "tlc2/tool/TLCState", "Empty", repair, "noState",
                "()Ltlc2/tool/TLCState;"));

        repair = REPAIRS + "WorkerConstants";
        expose("tlc2/tool/impl/WorkerValue", "values");
        replace("tlc2/tool/impl/WorkerValue", "mux", "(Ljava/lang/Object;)Ljava/lang/Object;", "mux");

        repair = REPAIRS + "RandomSteps";
        wrap(TOOL, "getState", "(Ltlc2/tool/TLCState;Ltlc2/tool/TLCState;)Ltlc2/tool/TLCStateInfo;");

        repair = LIVENESS + "NormalForm";
        wrap(LIVENESS + "Liveness", "parseLiveness", "(Ltlc2/tool/ITool;)L" + LIVENESS + "LiveExprNode;");

        repair = LIVENESS + "SampledLasso";
        expose(LIVENESS + "LiveCheck1", "stateTrace");
        replace(LIVENESS + "LiveCheck1", "constructBEGraph",
                "(Ltlc2/tool/ITool;L" + LIVENESS + "OrderOfSolution;)Ltlc2/util/Vect;", "find");
    }

    /** These repair nothing. They let the bridge see and steer what TLC does. */
    private void ofTheBridge() throws IOException {
        repair = "formal/tlc/Sampler";
        wrap("tlc2/tool/SimulationWorker", "simulateRandomTrace", "()Ljava/util/Optional;");

        repair = "formal/tlc/Reach";
        String node = "tla2sany/semantic/SemanticNode";
        String evaluators = "getActions|getInitStates|getNextStatesImpl|evalImpl|enabledImpl";
        edit(TOOL, file -> file.divertReads(evaluators, node, "getKind", repair, "kindOf", "(L" + node + ";)I"));
    }

    /** The repair's method has the same name, and can call TLC's own as {@code unrepairedName}. */
    private void wrap(String owner, String name, String type) throws IOException {
        String newName = "unrepaired" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        edit(owner, file -> file.divert(name, type, repair, name, newName, ClassFile.PUBLIC));
    }

    private void replace(String owner, String name, String type, String hook) throws IOException {
        edit(owner, file -> file.divert(name, type, repair, hook, "replaced" + name, ClassFile.PRIVATE));
    }

    private void expose(String owner, String field) throws IOException {
        edit(owner, file -> file.expose(field));
    }

    private interface Edit {
        boolean fits(ClassFile file) throws IOException;
    }

    private void edit(String owner, Edit edit) throws IOException {
        String name = repair.substring(repair.lastIndexOf('/') + 1);
        if (leftOut.contains(name)) {
            return;
        }
        ZipEntry entry = jar.getEntry(owner + ".class");
        if (entry != null && !classes.containsKey(owner)) {
            try (InputStream in = jar.getInputStream(entry)) {
                classes.put(owner, new ClassFile(in.readAllBytes()));
            }
        }
        if (entry == null || !edit.fits(classes.get(owner))) {
            misfits.add(name);
        }
    }
}
