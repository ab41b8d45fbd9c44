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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Compiles the bridge against one TLC jar, and prints what that jar can do, one fact a line.
 *
 * <p>Arguments: the TLC jar, the bridge's source directory, the jar to write, then the cfg keywords to look for. To
 * compile an extension of the bridge: {@code --extension}, the TLC jar, the bridge's jar, the jar to write, then the
 * source files.
 */
public final class BuildBridge {
    private static final String STANDARD_MODULES = "tla2sany/StandardModules/";

    private BuildBridge() {}

    public static void main(String[] args) throws IOException {
        if (args[0].equals("--extension")) {
            Path jar = Path.of(args[3]);
            Path classes = Files.createTempDirectory(jar.getParent(), "classes");
            compile(args[1] + File.pathSeparator + args[2], classes, Stream.of(args).skip(4).map(Path::of));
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
            boolean isNewer = jar.getEntry("tlc2/output/IMessagePrinterRecorder.class") != null;
            Path classes = Files.createTempDirectory("classes");
            compile(tlc.toString(), classes, Stream.concat(filesIn(sources.resolve("src")).stream(),
                    filesIn(sources.resolve(isNewer ? "tlc_1_8" : "tlc_1_7")).stream()));
            pack(classes, Path.of(args[2]));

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

    private static void compile(String classPath, Path classes, Stream<Path> sources) {
        // Inline concatenation spares every run the JVM's bootstrap of the dynamic kind.
        List<String> arguments = new ArrayList<>(List.of("-cp", classPath, "-d", classes.toString(),
                "-source", "11", "-target", "11", "-encoding", "UTF-8", "-Xlint:-options", "-nowarn", "-proc:none",
                "-XDstringConcat=inline"));
        sources.forEach(file -> arguments.add(file.toString()));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler.run(null, null, null, arguments.toArray(new String[0])) != 0) {
            fail("This TLC's Java interface differs from those of 1.7.4 and 1.8.0, which are supported.");
        }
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
