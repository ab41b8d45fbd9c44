import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import rules_formal.Recorder;

/** Every kind of capture, for test_instrumentation.py. marked_sources.py says how to read the comments. */
final class Points {
  private enum Kind { SMALL, BIG }

  private final ReentrantLock lock = new ReentrantLock();
  // state free: guard=lock
  private int free = 3;
  // state label: guard=this.lock
  private String label = "a\"\\\né😀";
  // state rows: guard=this
  private final Map<Integer, Object> rows = new HashMap<>();
  // state jobs: guard=this fields=size
  private final Job[] jobs = {new Job()};
  private final long id;

  private record Row(Set<Kind> kinds, Optional<Row> next) {}

  private static final class Job {
    final int size = 4;
    final double started = 0.5;
  }

  private Points(long id) {
    super();
    // step made: commit operation=$call entity=this
    this.id = id;
  }

  private void take(Kind kind, int count, boolean isUrgent, Runnable meanwhile) {
    lock.lock();
    try {
      meanwhile.run();
      // step take: invoke observe=free arguments=count,isUrgent actor=id operation=$call
      // step take: commit observe=free,label arguments=count,isUrgent operation=$call entity=kind
      free -= count;
    } finally {
      if (lock.isHeldByCurrentThread()) {
        lock.unlock();
      }
    }
  }

  private void giveLocked() {
    // step helper: commit observe=free
    free++;
  }

  private void putLocked(int key, Kind kind, Object row) {
    // step put: commit observe=rows,jobs parameters=b:key,a:kind actor= operation=
    rows.put(key, row);
  }

  private synchronized void put(Object row) {
    putLocked(1, Kind.BIG, row);
  }

  private static void shared() {
    // step shared: commit
    // also shared: commit
    String.valueOf(1);
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void fail(boolean should, String what) throws IOException {
    if (should) {
      throw new IOException(what);
    }
  }

  /** Checks what was thrown, and what that suppressed. */
  private static void throwsThis(String expected, Work work) {
    String thrown = "";
    try {
      work.run();
    } catch (IOException error) {
      thrown = error.getMessage() + (error.getSuppressed().length > 0 ? error.getSuppressed()[0].getMessage() : "");
    }
    if (!thrown.equals(expected)) {
      throw new AssertionError(thrown);
    }
  }

  private static void call(boolean fails) throws IOException {
    // step call: fault; complete
    fail(fails, "call");
  }

  private static Closeable acquire(int number, boolean closeFails) throws IOException {
    fail(number == 0, "acquire");
    return number < 0 ? null : () -> {
      // step closing: invoke actor=number operation=$call
      fail(closeFails, "close");
    };
  }

  private static void with(int number, boolean bodyFails, boolean closeFails) throws IOException {
    // step inner: cleanup entity=number; fault
    try (Closeable inner = acquire(number, closeFails)) {
      fail(bodyFails && inner != null, "body");
    }
  }

  private static int existing(Closeable given) {
    // step existing: cleanup; fault
    try (given;) {
      return 1;
    } catch (IOException error) {
      return 2;
    } finally {
      mark("finally");
    }
  }

  private static void mark(Object who) {
    // step mark: commit actor=who hook=before
    String.valueOf(who);
  }

  private static int hooked(String who) {
    // step hooked: invoke actor=who hook=after
    return who.length();
  }

  private static void elsewhere(Runnable work) throws InterruptedException {
    Thread thread = new Thread(work);
    thread.start();
    thread.join();
  }

  private static void everything() throws Exception {
    // expect made.commit operation="call:1" entity="object:1"
    // expect take.invoke actor=5 operation="call:2" arguments=[2,true] free=3 guard=1
    // expect take.commit operation="call:2" entity=1 arguments=[2,true] free=1 label="a\"\\\né😀" guard=1
    new Points(5).take(Kind.BIG, 2, true, () -> { });
    // expect made.commit operation="call:3" entity="object:2"
    new Points(6);

    // expect call.complete; call.fault
    throwsThis("", () -> call(false));
    throwsThis("call", () -> call(true));

    // expect closing.invoke actor=1 operation="call:4"; inner.cleanup entity=1
    throwsThis("", () -> with(1, false, false));
    // expect closing.invoke actor=2 operation="call:5"; inner.cleanup entity=2
    throwsThis("body", () -> with(2, true, false));
    // expect closing.invoke actor=3 operation="call:6"; inner.fault
    throwsThis("close", () -> with(3, false, true));
    // expect closing.invoke actor=4 operation="call:7"; inner.fault
    throwsThis("bodyclose", () -> with(4, true, true));
    throwsThis("acquire", () -> with(0, false, false));
    throwsThis("", () -> with(-1, false, false));
    // expect existing.cleanup; mark.commit actor="finally"; existing.fault; mark.commit actor="finally"
    throwsThis("", () -> fail(existing(() -> { }) != 1 || existing(() -> fail(true, "close")) != 2, "result"));

    // expect mark.commit actor="relayed" causes=["mark"] thread=2; mark.commit actor="again" thread=2
    Recorder.Handoff[] handoff = {Recorder.captureHandoff()};
    elsewhere(() -> {
      Recorder.acceptHandoff(handoff[0]);
      handoff[0] = Recorder.captureHandoff();
    });
    elsewhere(() -> {
      Recorder.acceptHandoff(handoff[0]);
      mark("relayed");
      mark("again");
    });

    // expect hooked.invoke actor="w"; mark.commit actor="t::hooked/invoke/w"; call.complete; mark.commit actor="m"
    Recorder.setHook((step, point, actor) -> {
      if (step.equals("t::hooked")) {
        mark(step + "/" + point + "/" + actor);
      } else if (actor.equals("m")) {
        throwsThis("", () -> call(false));
      }
    });
    hooked("w");
    mark("m");

    // expect made.commit operation="call:8" entity="object:3"; helper.commit free=4 guard=2
    Points points = new Points(7);
    points.lock.lock();
    points.giveLocked();
    // expect put.commit actor=null operation=null arguments=["BIG",1] guard=3 jobs=[{"size":4}]
    // and rows={"#map":[[1,[{"kinds":{"#set":["SMALL"]},"next":null},"object:3"]]]}
    points.put(List.of(new Row(Set.of(Kind.SMALL), Optional.empty()), points));
    Thread.currentThread().interrupt();
  }

  public static void main(String[] arguments) throws Exception {
    switch (String.join("", arguments)) {
      case "" -> everything();
      case "unused_handoff" -> {
        mark("a");
        Recorder.acceptHandoff(Recorder.captureHandoff());
      }
      case "late_event" -> {
        mark("a");
        Recorder.complete();
        mark("b");
        return;
      }
      case "failed_hook" -> {
        mark("a");
        Recorder.setHook((step, point, actor) -> {
          throw new IllegalStateException("failed");
        });
        new java.util.concurrent.FutureTask<>(() -> mark("b"), null).run();
      }
      case "bad_value" -> mark(1.5);
      case "bad_state" -> new Points(1).put(List.of(0.5));
      case "unheld_helper" -> new Points(1).giveLocked();
      case "several" -> {
        mark("a");
        shared();
        Recorder.Handoff handoff = Recorder.captureHandoff();
        elsewhere(() -> {
          Recorder.acceptHandoff(handoff);
          mark("relayed");
          shared();
        });
      }
      case "killed" -> {
        mark("a");
        System.err.println("ready");
        Thread.sleep(100_000);
      }
      case "released_guard" -> {
        Points points = new Points(1);
        points.take(Kind.SMALL, 1, false, points.lock::unlock);
      }
      default -> { }
    }
    System.err.println("line " + new Throwable().getStackTrace()[0].getLineNumber());
    Recorder.complete();
  }
}
