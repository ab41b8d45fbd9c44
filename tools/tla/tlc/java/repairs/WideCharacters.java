package formal.repairs;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tlc2.util.FP64;
import util.IDataInputStream;
import util.IDataOutputStream;
import util.UniqueString;

/** TLC keeps only the low byte of each character, both in a fingerprint and in the states that it queues on disk. */
public final class WideCharacters {
    /** No text has these bytes, so a wide character cannot be taken for several narrow ones. */
    private static final long MARK = 0x9e3779b97f4a0000L;
    /** By token, each string that was written and would be read as another. */
    private static final Map<Integer, UniqueString> GARBLED = new ConcurrentHashMap<>();

    private WideCharacters() {}

    public static long extended(long start, String text) {
        long print = start;
        for (int index = 0; index < text.length(); index++) {
            char each = text.charAt(index);
            print = each > 0xff ? FP64.Extend(print, MARK | each) : FP64.Extend(print, each);
        }
        return print;
    }

    public static void write(UniqueString string, IDataOutputStream out) throws IOException {
        String text = string.toString();
        for (int index = 0; index < text.length(); index++) {
            if (text.charAt(index) > 0x7f) {
                GARBLED.putIfAbsent(string.getTok(), string);
                break;
            }
        }
        string.unrepairedWrite(out);
    }

    public static UniqueString read(IDataInputStream in) throws IOException {
        UniqueString string = UniqueString.unrepairedRead(in);
        return GARBLED.isEmpty() ? string : GARBLED.getOrDefault(string.getTok(), string);
    }
}
