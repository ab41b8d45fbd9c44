package formal.tlc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * One trace, as the trace-log crate's packed.rs writes it, which also gives the layout.
 *
 * <p>Events are numbered from 0, each after its predecessors. They stay in the file, and out of the heap.
 */
final class TraceFile {
    final Recorded header;
    final Recorded constants;
    /** An object from name to value. It is empty if the trace says nothing of its start. */
    final Recorded initialState;
    /** The actors, operations and entities of a recorder's trace. */
    final Recorded identities;
    final Shape[] shapes;
    final int size;
    private final ByteBuffer bytes;
    private final int eventTable;
    private final int successorStarts;
    private final int successorTable;

    TraceFile(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        }
        bytes.position(bytes.getInt(bytes.limit() - Integer.BYTES));
        header = new Recorded(bytes);
        constants = new Recorded(bytes);
        initialState = new Recorded(bytes);
        identities = new Recorded(bytes);
        shapes = new Shape[bytes.getInt()];
        for (int index = 0; index < shapes.length; index++) {
            shapes[index] = new Shape(bytes);
        }
        size = bytes.getInt();
        eventTable = bytes.position();
        successorStarts = eventTable + size * Integer.BYTES;
        successorTable = successorStarts + (size + 1) * Integer.BYTES;
    }

    private int entry(int table, int index) {
        return bytes.getInt(table + index * Integer.BYTES);
    }

    Shape shapeOf(int event) {
        return shapes[bytes.getInt(entry(eventTable, event))];
    }

    Occurrence event(int event) {
        bytes.position(entry(eventTable, event));
        return new Occurrence(event, shapes[bytes.getInt()], bytes);
    }

    /** The events that directly follow this one are in the slots from here to the next event's first. */
    int firstSlot(int event) {
        return entry(successorStarts, event);
    }

    int successorIn(int slot) {
        return entry(successorTable, slot);
    }
}
