package formal.tlc;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Copies a jar's modules into a directory, from the two places where SANY looks for them. */
public final class ExtractModules {
    private ExtractModules() {}

    public static void main(String[] args) throws IOException {
        Path directory = Files.createDirectories(Path.of(args[1]));
        try (ZipFile jar = new ZipFile(args[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName().replaceFirst("^tla2sany/StandardModules/", "");
                if (name.matches("\\w+\\.tla") && !Files.exists(directory.resolve(name))) {
                    try (InputStream module = jar.getInputStream(entry)) {
                        Files.copy(module, directory.resolve(name));
                    }
                }
            }
        }
    }
}
