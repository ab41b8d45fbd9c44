package formal.repairs;

import tlc2.tool.impl.WorkerValue;
import tlc2.util.IdThread;

/** Reading a constant may change it, so each worker has a copy. TLC 1.7's simulator gives the first to them all. */
public final class WorkerConstants {
    private WorkerConstants() {}

    public static Object mux(Object meaning) {
        if (!(meaning instanceof WorkerValue)) {
            return meaning;
        }
        Thread thread = Thread.currentThread();
        return ((WorkerValue) meaning).values[thread instanceof IdThread ? ((IdThread) thread).myGetId() : 0];
    }
}
