package formal.patching;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A compiled class, with edits that move no instruction and add no branch, so that its stack maps stay true. The
 * JDK has no library for this before version 24.
 */
final class ClassFile {
    static final int PUBLIC = 1;
    static final int PRIVATE = 2;
    private static final int PROTECTED = 4;
    private static final int STATIC = 8;

    private static final int TEXT = 1;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int NAME_AND_TYPE = 12;
    private static final int CONSTANTS_START = 10;

    private static final int GETSTATIC = 0xb2;
    private static final int GETFIELD = 0xb4;
    private static final int INVOKEVIRTUAL = 0xb6;
    private static final int INVOKESTATIC = 0xb8;

    private final ByteBuffer bytes;
    /** The same, with the edits that are made in place. */
    private final ByteBuffer changed;
    /** Where each constant starts. */
    private final int[] constants;
    private final int constantsEnd;
    /** Where each starts, and then where the last one ends. */
    private final List<Integer> fields;
    private final List<Integer> methods;
    private final ByteArrayOutputStream addedConstants = new ByteArrayOutputStream();
    private final ByteArrayOutputStream addedMethods = new ByteArrayOutputStream();
    private int constantCount;
    private int addedMethodCount;

    ClassFile(byte[] original) {
        bytes = ByteBuffer.wrap(original);
        changed = ByteBuffer.wrap(original.clone());
        constantCount = bytes.getChar(CONSTANTS_START - 2);
        constants = new int[constantCount];
        int at = CONSTANTS_START;
        for (int index = 1; index < constantCount; index++) {
            constants[index] = at;
            int tag = bytes.get(at);
            // By tag. A constant of eight bytes takes two places.
            int size = tag == TEXT ? 2 + bytes.getChar(at + 1) : "...4488224444..324422".charAt(tag) - '0';
            index += tag != TEXT && size == 8 ? 1 : 0;
            at += 1 + size;
        }
        constantsEnd = at;
        fields = members(at + 8 + 2 * bytes.getChar(at + 6));
        methods = members(fields.get(fields.size() - 1));
    }

    private List<Integer> members(int start) {
        List<Integer> offsets = new ArrayList<>(List.of(start + 2));
        for (int left = bytes.getChar(start); left > 0; left--) {
            int at = offsets.get(offsets.size() - 1) + 8;
            for (int attributes = bytes.getChar(at - 2); attributes > 0; attributes--) {
                at += 6 + bytes.getInt(at + 2);
            }
            offsets.add(at);
        }
        return offsets;
    }

    /** The text that the two bytes at this offset refer to. */
    private String text(int reference) {
        int at = constants[bytes.getChar(reference)];
        return new String(bytes.array(), at + 3, bytes.getChar(at + 1), StandardCharsets.UTF_8);
    }

    /** Where the contents start of the constant that the two bytes at this offset refer to. */
    private int follow(int reference) {
        return constants[bytes.getChar(reference)] + 1;
    }

    private void setAccess(int member, int access) {
        changed.putChar(member, (char) (bytes.getChar(member) & ~(PUBLIC | PRIVATE | PROTECTED) | access));
    }

    /** Makes a field public. False if there is none of that name. */
    boolean expose(String name) {
        for (int at : fields.subList(0, fields.size() - 1)) {
            if (text(at + 2).equals(name)) {
                setAccess(at, PUBLIC);
                return true;
            }
        }
        return false;
    }

    /**
     * Has a method call a static one in its place, with the receiver as the first argument. The method's own code gets
     * another name and access. False if there is no such method.
     */
    boolean divert(String name, String type, String hookClass, String hook, String newName, int newAccess)
            throws IOException {
        for (int at : methods.subList(0, methods.size() - 1)) {
            if (text(at + 2).equals(name) && text(at + 4).equals(type)) {
                String receiver = (bytes.getChar(at) & STATIC) == 0 ? "L" + text(follow(constantsEnd + 2)) + ";" : "";
                String hookType = "(" + receiver + type.substring(1);
                addMethod(at, hookType, methodConstant(hookClass, hook, hookType));
                setAccess(at, newAccess);
                changed.putChar(at + 2, (char) textConstant(newName));
                return true;
            }
        }
        return false;
    }

    private void addMethod(int original, String hookType, int hook) throws IOException {
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        int slots = 0;
        String[] sides = hookType.replaceAll("\\[*L[^;]*;|\\[+.", "L").substring(1).split("\\)");
        for (char parameter : sides[0].toCharArray()) {
            code.write(0x15 + kind(parameter));
            code.write(slots);
            slots += parameter == 'J' || parameter == 'D' ? 2 : 1;
        }
        code.write(new byte[] {(byte) INVOKESTATIC, (byte) (hook >> 8), (byte) hook});
        code.write(0xac + kind(sides[1].charAt(0)));

        DataOutputStream out = new DataOutputStream(addedMethods);
        // The same flags, name and type, and one attribute.
        out.write(bytes.array(), original, 6);
        out.writeShort(1);
        out.writeShort(textConstant("Code"));
        out.writeInt(12 + code.size());
        out.writeShort(Math.max(slots, 2));
        out.writeShort(slots);
        out.writeInt(code.size());
        code.writeTo(out);
        // No handlers and no attributes.
        out.writeInt(0);
        addedMethodCount++;
    }

    /** The instructions that load and return each type come in this order. Small numbers count as integers. */
    private static int kind(char type) {
        return Math.max("IJFDLV".indexOf(type), 0);
    }

    /** Has the methods whose names match call a static one in the place of a field or a getter. False if none does. */
    boolean divertReads(String readers, String owner, String member, String hookClass, String hook, String hookType)
            throws IOException {
        int method = methodConstant(hookClass, hook, hookType);
        boolean isRead = false;
        for (int at : instructions(readers)) {
            int opcode = Byte.toUnsignedInt(bytes.get(at));
            if ((opcode == GETFIELD || opcode == GETSTATIC || opcode == INVOKEVIRTUAL)
                    && text(follow(follow(at + 1))).equals(owner) && text(follow(follow(at + 1) + 2)).equals(member)) {
                changed.put(at, (byte) INVOKESTATIC).putChar(at + 1, (char) method);
                isRead = true;
            }
        }
        return isRead;
    }

    private List<Integer> instructions(String methodNames) {
        List<Integer> offsets = new ArrayList<>();
        for (int index = 0; index + 1 < methods.size(); index++) {
            for (int at = methods.get(index) + 8; at < methods.get(index + 1); at += 6 + bytes.getInt(at + 2)) {
                int start = at + 14;
                boolean isWanted = text(at).equals("Code") && text(methods.get(index) + 2).matches(methodNames);
                int end = isWanted ? start + bytes.getInt(start - 4) : start;
                for (int next = start; next < end; next += length(start, next)) {
                    offsets.add(next);
                }
            }
        }
        return offsets;
    }

    /** Of the instruction at an offset, from chapter 6 of the JVM's specification. */
    private int length(int codeStart, int at) {
        int opcode = Byte.toUnsignedInt(bytes.get(at));
        int table = codeStart + (at - codeStart + 4) / 4 * 4;
        switch (opcode) {
            case 0xaa:
                return table - at + 16 + 4 * (bytes.getInt(table + 8) - bytes.getInt(table + 4));
            case 0xab:
                return table - at + 8 + 8 * bytes.getInt(table + 4);
            case 0xc4:
                return Byte.toUnsignedInt(bytes.get(at + 1)) == 0x84 ? 6 : 4;
            default:
                return String.join("",
                        "1111111111111111", "2323322222111111", "1111111111111111", "1111112222211111",
                        "1111111111111111", "1111111111111111", "1111111111111111", "1111111111111111",
                        "1111311111111111", "1111111113333333", "3333333332..1111", "1133333335532311",
                        "3311.43355").charAt(opcode) - '0';
        }
    }

    private int textConstant(String text) throws IOException {
        addedConstants.write(TEXT);
        new DataOutputStream(addedConstants).writeUTF(text);
        return constantCount++;
    }

    private int constant(int tag, int... references) throws IOException {
        addedConstants.write(tag);
        for (int reference : references) {
            new DataOutputStream(addedConstants).writeShort(reference);
        }
        return constantCount++;
    }

    private int methodConstant(String owner, String name, String type) throws IOException {
        return constant(METHOD, constant(CLASS, textConstant(owner)),
                constant(NAME_AND_TYPE, textConstant(name), textConstant(type)));
    }

    byte[] edited() {
        byte[] old = changed.array();
        int methodsEnd = methods.get(methods.size() - 1);
        return ByteBuffer.allocate(old.length + addedConstants.size() + addedMethods.size())
                .put(old, 0, constantsEnd).put(addedConstants.toByteArray())
                .put(old, constantsEnd, methodsEnd - constantsEnd).put(addedMethods.toByteArray())
                .put(old, methodsEnd, old.length - methodsEnd)
                .putChar(CONSTANTS_START - 2, (char) constantCount)
                .putChar(methods.get(0) - 2 + addedConstants.size(), (char) (methods.size() - 1 + addedMethodCount))
                .array();
    }
}
