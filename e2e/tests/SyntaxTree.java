import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import tla2sany.drivers.SANY;
import tla2sany.modanalyzer.SpecObj;
import tla2sany.parser.TLAplusParser;
import tla2sany.st.TreeNode;

/** Prints SANY's syntax tree for each file: a node's line, column, depth, kind and text on each line. */
public final class SyntaxTree {
    private SyntaxTree() {}

    public static void main(String[] files) throws Exception {
        initialize();
        StringBuilder out = new StringBuilder();
        for (String file : files) {
            try (InputStream in = new FileInputStream(file)) {
                TLAplusParser parser = parser(in);
                if (!parser.parse()) {
                    throw new IOException("SANY cannot parse " + file);
                }
                print(parser.rootNode(), 0, out.append("TREE\n"));
            }
        }
        System.out.print(out);
    }

    private static void initialize() throws ReflectiveOperationException {
        try {
            SANY.class.getMethod("frontEndInitialize").invoke(null);
        } catch (NoSuchMethodException olderLine) {
            SANY.class.getMethod("frontEndInitialize", SpecObj.class, java.io.PrintStream.class)
                    .invoke(null, new SpecObj("None", null), System.err);
        }
    }

    private static TLAplusParser parser(InputStream in) throws ReflectiveOperationException, IOException {
        for (Constructor<?> constructor : TLAplusParser.class.getConstructors()) {
            Class<?>[] types = constructor.getParameterTypes();
            if (types.length == 2 && types[1] == InputStream.class) {
                Object silence = Class.forName("tla2sany.output.SilentSanyOutput").getConstructor().newInstance();
                return (TLAplusParser) constructor.newInstance(silence, in);
            }
        }
        return TLAplusParser.class.getConstructor(InputStream.class).newInstance(in);
    }

    private static void print(TreeNode node, int depth, StringBuilder out) {
        out.append(node.getLocation().beginLine()).append(' ').append(node.getLocation().beginColumn()).append(' ')
                .append(depth).append(' ').append(node.getKind()).append(' ').append(node.getImage()).append('\n');
        for (TreeNode child : node.heirs()) {
            print(child, depth + 1, out);
        }
    }
}
