package formal.tlc;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Copies a jar's modules into a directory, from the two places where SANY looks for them. For each, it prints its name
 * and those of its words that the jar may override: the ones in a class that also names the module.
 */
public final class ExtractModules {
    private ExtractModules() {}

    public static void main(String[] args) throws IOException {
        Path directory = Files.createDirectories(Path.of(args[1]));
        Map<String, Set<String>> wordsByModule = new TreeMap<>();
        try (ZipFile jar = new ZipFile(args[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName().replaceFirst("^tla2sany/StandardModules/", "");
                if (name.matches("\\w+\\.tla") && !Files.exists(directory.resolve(name))) {
                    try (InputStream module = jar.getInputStream(entry)) {
                        Files.copy(module, directory.resolve(name));
                    }
                    wordsByModule.put(name.replace(".tla", ""), words(Files.readAllBytes(directory.resolve(name))));
                }
            }
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    try (InputStream java = jar.getInputStream(entry)) {
                        printOverrides(java.readAllBytes(), wordsByModule);
                    }
                }
            }
        }
    }

    private static Set<String> words(byte[] bytes) {
        return new TreeSet<>(Arrays.asList(new String(bytes, StandardCharsets.ISO_8859_1).split("\\W+")));
    }

    private static void printOverrides(byte[] java, Map<String, Set<String>> wordsByModule) {
        String constants = new String(java, StandardCharsets.ISO_8859_1);
        wordsByModule.forEach((module, words) -> {
            if (constants.contains(module)) {
                words.stream().filter(word -> constants.contains((char) word.length() + word))
                        .forEach(word -> System.out.println(module + " " + word));
            }
        });
    }
}
