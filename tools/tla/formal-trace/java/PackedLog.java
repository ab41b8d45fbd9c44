package formal.tlc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * One recording, as the trace-log crate's packed.rs writes it, which also gives the layout. It has a trace for each
 * key.
 */
final class PackedLog {
    final ByteBuffer bytes;
    final Recorded header;
    final Recorded constants;
    /** The actors, operations and entities of a recorder's trace. */
    final Recorded identities;
    final Shape[] shapes;
    /** Where each trace starts. */
    final int[] traces;

    PackedLog(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        }
        bytes.position(bytes.getInt(bytes.limit() - Integer.BYTES));
        header = new Recorded(bytes, null);
        constants = new Recorded(bytes, null);
        identities = new Recorded(bytes, null);
        shapes = new Shape[bytes.getInt()];
        for (int index = 0; index < shapes.length; index++) {
            shapes[index] = new Shape(index, bytes);
        }
        traces = numbers(bytes.getInt());
    }

    /** The next ones. */
    int[] numbers(int count) {
        int[] numbers = new int[count];
        for (int index = 0; index < count; index++) {
            numbers[index] = bytes.getInt();
        }
        return numbers;
    }
}
