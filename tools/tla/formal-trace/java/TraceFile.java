package formal.tlc;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import tlc2.value.impl.Value;

/**
 * One trace of a {@link PackedLog}.
 *
 * <p>Events are numbered from 0, each after its predecessors. They stay in the file, and out of the heap.
 */
final class TraceFile {
    final PackedLog log;
    final boolean isInOneOrder;
    /** By set. */
    final int[] idCounts;
    final int[] ranks;
    final int size;
    /** By set, the member that each id stands for in the reading that is being tried. */
    Value[][] members;
    private final ByteBuffer bytes;
    private final int initialState;
    private final int eventTable;
    private final int successorStarts;
    private final int successorTable;

    TraceFile(PackedLog log, int start) {
        this.log = log;
        bytes = log.bytes;
        bytes.position(start);
        initialState = bytes.getInt();
        isInOneOrder = bytes.getInt() != 0;
        idCounts = log.numbers(TraceSettings.ID_SETS.size());
        ranks = log.numbers(bytes.getInt());
        size = bytes.getInt();
        eventTable = bytes.position();
        successorStarts = eventTable + size * Integer.BYTES;
        successorTable = successorStarts + (size + 1) * Integer.BYTES;
    }

    /** An object from name to value. It is empty if the trace says nothing of its start. */
    Recorded initialState() {
        bytes.position(initialState);
        return new Recorded(bytes, this);
    }

    /** By set, as TLA+ writes the members that stand for ids. */
    List<List<String>> namesOfMembers() {
        List<List<String>> names = new ArrayList<>();
        for (int set = 0; set < members.length; set++) {
            names.add(Arrays.stream(members[set], 0, idCounts[set]).map(Value::toString).collect(Collectors.toList()));
        }
        return names;
    }

    private int entry(int table, int index) {
        return bytes.getInt(table + index * Integer.BYTES);
    }

    Shape shapeOf(int event) {
        return log.shapes[bytes.getInt(entry(eventTable, event))];
    }

    Occurrence event(int event) {
        bytes.position(entry(eventTable, event));
        return new Occurrence(event, log.shapes[bytes.getInt()], this);
    }

    /** The events that directly follow this one are in the slots from here to the next event's first. */
    int firstSlot(int event) {
        return entry(successorStarts, event);
    }

    int successorIn(int slot) {
        return entry(successorTable, slot);
    }
}
