package formal.tlc;

import java.io.FileInputStream;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import tla2sany.drivers.SANY;
import tla2sany.modanalyzer.SpecObj;
import tla2sany.parser.Operators;
import tla2sany.parser.TLAplusParser;
import tla2sany.st.SyntaxTreeConstants;
import tla2sany.st.TreeNode;
import util.UniqueString;

/** Prints a line for each file, with a digest of SANY's syntax tree that leaves out the layout, or with nothing. */
public final class SyntaxTrees {
    private SyntaxTrees() {}

    public static void main(String[] args) throws Exception {
        try {
            Reflection.call(SANY.class, null, "frontEndInitialize");
        } catch (NoSuchMethodException tlcOfThe17Line) {
            Reflection.call(SANY.class, null, "frontEndInitialize", new SpecObj("None", null), System.err);
        }
        for (int index = 0; index < Integer.parseInt(args[0]); index++) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            String text = "";
            try (InputStream in = new FileInputStream(index + ".tla")) {
                TLAplusParser parser = parser(in);
                if (parser.parse()) {
                    add(parser.rootNode(), digest);
                    text = Base64.getEncoder().encodeToString(digest.digest());
                }
            }
            System.out.println("@!@!@TREE " + text);
        }
    }

    private static TLAplusParser parser(InputStream in) throws ReflectiveOperationException {
        for (Constructor<?> constructor : TLAplusParser.class.getConstructors()) {
            Class<?>[] types = constructor.getParameterTypes();
            if (types.length == 2 && types[1] == InputStream.class) {
                Object silence = Class.forName("tla2sany.output.SilentSanyOutput").getConstructor().newInstance();
                return (TLAplusParser) constructor.newInstance(silence, in);
            }
        }
        return TLAplusParser.class.getConstructor(InputStream.class).newInstance(in);
    }

    private static void add(TreeNode node, MessageDigest digest) {
        String image = node.getImage();
        // The length of a line of dashes or equals signs is layout, and so is the spelling of an operator.
        boolean isRule = image.startsWith("----") || image.startsWith("====");
        String name = isRule ? "" : Operators.resolveSynonym(UniqueString.uniqueStringOf(image)).toString();
        boolean isString = node.getKind() == SyntaxTreeConstants.N_String;
        String text = node.heirs().length + " " + (isString ? image : name) + "\n";
        digest.update(text.getBytes(StandardCharsets.UTF_8));
        for (TreeNode child : node.heirs()) {
            add(child, digest);
        }
    }
}
