import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles the bridge and its repairs against one TLC jar, and prints what that jar can do, one fact a line.
 *
 * <p>Arguments: the TLC jar, the bridge's source directory, the jar to write, then the cfg keywords to look for. To
 * compile an extension of the bridge: {@code --extension}, the TLC jar, the bridge's jar, the jar to write, then the
 * source files.
 */
public final class BuildBridge {
    private static final String STANDARD_MODULES = "tla2sany/StandardModules/";

    private BuildBridge() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        if (args[0].equals("--extension")) {
            Path jar = Path.of(args[3]);
            Path classes = Files.createTempDirectory(jar.getParent(), "classes");
            String classPath = args[1] + File.pathSeparator + args[2];
            requireNone(compile(classPath, classes, Stream.of(args).skip(4).map(Path::of)));
            pack(classes, jar);
            try (Stream<Path> paths = Files.walk(classes)) {
                paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
            }
            return;
        }
        Path tlc = Path.of(args[0]);
        Path sources = Path.of(args[1]);
        try (ZipFile jar = new ZipFile(tlc.toFile())) {
            if (jar.getEntry("tlc2/tool/impl/FastTool.class") == null) {
                fail("This is not a tla2tools.jar of version 1.7 or later.");
            }
            Set<String> leftOut = new TreeSet<>();
            pack(compileBridge(jar, sources, leftOut), Path.of(args[2]));
            if (jar.getEntry("tlc2/value/impl/KSubsetValue.class") == null) {
                // There is nothing to repair.
                leftOut.remove("SizedSubsets");
            }
            leftOut.forEach(repair -> System.out.println("unrepaired " + repair));

            String configReader = constantsOf(jar, "tlc2/tool/impl/ModelConfig.class");
            for (String keyword : List.of(args).subList(3, args.length)) {
                if (configReader.contains((char) keyword.length() + keyword)) {
                    System.out.println("keyword " + keyword);
                }
            }
            if (constantsOf(jar, "tlc2/TLC.class").contains("-noGenerateSpecTE")) {
                System.out.println("flag -noGenerateSpecTE");
            }
            jar.stream().map(ZipEntry::getName)
                    .filter(name -> name.startsWith(STANDARD_MODULES) && name.endsWith(".tla"))
                    .forEach(name -> System.out.println(
                            "module " + name.substring(STANDARD_MODULES.length(), name.length() - ".tla".length())));
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {tlc.toUri().toURL()})) {
            System.out.println("version " + loader.loadClass("tlc2.TLCGlobals").getField("versionOfTLC").get(null));
        } catch (ReflectiveOperationException newerTlc) {
            // Only the older builds, whose faults we must know of, keep their version there.
        }
    }

    /** Adds to {@code leftOut} each repair that does not fit this TLC. */
    private static Path compileBridge(ZipFile jar, Path sources, Set<String> leftOut)
            throws IOException, ReflectiveOperationException {
        Path patcher = Files.createTempDirectory("patcher");
        requireNone(compile("", patcher, filesIn(sources.resolve("patching")).stream()));
        boolean isNewer = jar.getEntry("tlc2/output/IMessagePrinterRecorder.class") != null;
        List<Path> bridge = new ArrayList<>(filesIn(sources.resolve("src")));
        bridge.addAll(filesIn(sources.resolve(isNewer ? "tlc_1_8" : "tlc_1_7")));
        List<Path> repairs = filesIn(sources.resolve("repairs"));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {patcher.toUri().toURL()})) {
            while (true) {
                Path classes = Files.createTempDirectory("classes");
                loader.loadClass("formal.patching.Patches").getMethod("write", ZipFile.class, Set.class, Path.class)
                        .invoke(null, jar, leftOut, classes);
                repairs.removeIf(repair -> leftOut.contains(className(repair)));
                Map<Path, String> errors = compile(classes + File.pathSeparator + jar.getName(), classes,
                        Stream.concat(bridge.stream(), repairs.stream()));
                // By name, since the compiler follows the links of a sandbox.
                Set<String> misfits = errors.keySet().stream().map(BuildBridge::className).collect(Collectors.toSet());
                if (errors.isEmpty() || repairs.stream().filter(each -> misfits.contains(className(each))).count()
                        < misfits.size()) {
                    requireNone(errors);
                    return classes;
                }
                leftOut.addAll(misfits);
            }
        }
    }

    private static String className(Path source) {
        return source.getFileName().toString().replace(".java", "");
    }

    private static void requireNone(Map<Path, String> errors) {
        if (!errors.isEmpty()) {
            errors.values().forEach(System.out::println);
            fail("This TLC's Java interface differs from those of 1.7.4 and 1.8.0, which are supported.");
        }
    }

    private static void fail(String cause) {
        System.out.println(cause);
        System.exit(1);
    }

    private static String constantsOf(ZipFile jar, String classFile) throws IOException {
        try (InputStream in = jar.getInputStream(jar.getEntry(classFile))) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }

    private static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
        }
    }

    /** Returns the errors in each file that has some. */
    private static Map<Path, String> compile(String classPath, Path classes, Stream<Path> sources) throws IOException {
        // Inline concatenation spares every run the JVM's bootstrap of the dynamic kind.
        List<String> options = List.of("-cp", classPath, "-d", classes.toString(), "-source", "11", "-target", "11",
                "-Xlint:-options", "-nowarn", "-proc:none", "-XDstringConcat=inline");
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> messages = new DiagnosticCollector<>();
        Map<Path, String> errors = new TreeMap<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            compiler.getTask(null, files, messages, options, null,
                    files.getJavaFileObjects(sources.toArray(Path[]::new))).call();
            for (Diagnostic<? extends JavaFileObject> message : messages.getDiagnostics()) {
                if (message.getKind() == Diagnostic.Kind.ERROR) {
                    Path file = message.getSource() == null ? classes : files.asPath(message.getSource());
                    errors.merge(file, message + "\n", String::concat);
                }
            }
        }
        return errors;
    }

    private static void pack(Path classes, Path jar) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Path file : filesIn(classes)) {
                ZipEntry entry = new ZipEntry(classes.relativize(file).toString().replace('\\', '/'));
                entry.setTimeLocal(LocalDateTime.of(2010, 1, 1, 0, 0));
                out.putNextEntry(entry);
                Files.copy(file, out);
            }
        }
    }
}
