package rules_formal;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Records the events of instrumented copies, for {@code tla_trace_check}.
 *
 * <p>A harness calls {@link #complete} once its work is joined, and may use {@link #setHook} and hand-offs. The rest is
 * for the copies. Recording never throws: a failure is kept, and {@link #complete} throws it and leaves the trace
 * unfinished.
 */
public final class Recorder {
  private static final int BUFFER_CHARS = 1 << 16;
  private static final AtomicLong CALLS = new AtomicLong();
  private static final AtomicLong THREADS = new AtomicLong();
  private static final ThreadLocal<Lane> LANE = ThreadLocal.withInitial(Lane::new);
  private static volatile Hook hook;

  /** Guards all below. */
  private static final Object LOCK = new Object();
  /** Whole lines only, so that the program's own output never splits one. */
  private static final StringBuilder BUFFER = new StringBuilder();
  private static final Numbering GUARDS = new Numbering();
  private static final Numbering OBJECTS = new Numbering();
  private static String bindingId;
  private static OutputStream output;
  private static long events;
  private static long unusedHandoffs;
  private static String failure;
  private static boolean complete;

  private Recorder() {}

  /** Finishes the trace. It throws if there is no event, an accepted hand-off is unused, or recording failed. */
  public static void complete() {
    synchronized (LOCK) {
      if (complete) {
        fail("the trace was completed twice");
      } else if (events == 0) {
        fail("no event was recorded. Was the program built from the instrumented copies?");
      } else if (unusedHandoffs > 0) {
        fail("a thread accepted a hand-off, and recorded no event after it");
      }
      if (failure == null) {
        BUFFER.append("{\"end\":{\"events\":").append(events).append("}}\n");
      }
      complete = true;
      flush();
      if (failure != null) {
        throw new IllegalStateException(failure);
      }
    }
  }

  /** Is called at each capture with a {@code hook}, on the thread that reached it. */
  public interface Hook {
    void reached(String step, String point, String actor);
  }

  public static void setHook(Hook callback) {
    hook = callback;
  }

  /** Stands for all that one thread had recorded at some moment. */
  public static final class Handoff {
    private final SortedSet<Long> causes = new TreeSet<>();

    private Handoff() {}
  }

  /** Call it before passing work to another thread, and send the result along. */
  public static Handoff captureHandoff() {
    Lane lane = LANE.get();
    Handoff handoff = new Handoff();
    handoff.causes.addAll(lane.accepted);
    if (lane.last != 0) {
      handoff.causes.add(lane.last);
    }
    lane.setUnused(false);
    return handoff;
  }

  /** Orders this thread's next event after all that {@code handoff} stands for. */
  public static void acceptHandoff(Handoff handoff) {
    if (!handoff.causes.isEmpty()) {
      LANE.get().accepted.addAll(handoff.causes);
      LANE.get().setUnused(true);
    }
  }

  private static final class Lane {
    final long id = THREADS.incrementAndGet();
    final SortedSet<Long> accepted = new TreeSet<>();
    long last;
    boolean unused;

    void setUnused(boolean now) {
      if (unused != now) {
        unused = now;
        synchronized (LOCK) {
          unusedHandoffs += now ? 1 : -1;
        }
      }
    }
  }

  /** Numbers objects by reference, without keeping them alive. */
  private static final class Numbering {
    private final Map<Key, Long> numbers = new HashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private long count;

    long of(Object object) {
      for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
        numbers.remove(key);
      }
      return numbers.computeIfAbsent(new Key(object, collected), key -> ++count);
    }
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      Object object = get();
      return this == other || object != null && other instanceof Key && object == ((Key) other).get();
    }
  }

  private static void fail(String cause) {
    if (failure == null) {
      failure = cause;
      System.err.println("rules_formal recorder: " + cause);
    }
  }

  private static void flush() {
    try {
      if (output != null) {
        output.write(BUFFER.toString().getBytes(StandardCharsets.UTF_8));
        output.flush();
      }
    } catch (IOException error) {
      fail("cannot write the trace: " + error);
    }
    BUFFER.setLength(0);
  }

  private static void begin(String binding) {
    bindingId = binding;
    BUFFER.append("{\"header\":{\"version\":1,\"binding_id\":\"").append(binding).append("\"}}\n");
    String directory = System.getenv("FORMAL_TRACE_DIR");
    try {
      // Unlike a channel, this stream survives a write from an interrupted thread.
      output = directory == null || directory.isEmpty()
          ? System.out
          : new java.io.FileOutputStream(Files.createTempFile(Paths.get(directory), "trace-", ".ndjson").toFile());
    } catch (IOException error) {
      fail("cannot create the trace: " + error);
    }
  }

  private static void record(Event event, Lane lane) {
    if (events == 0) {
      begin(event.binding);
    } else if (!bindingId.equals(event.binding)) {
      fail("the program holds instrumented copies of two different bindings");
    }
    lane.last = ++events;
    BUFFER.append("{\"sequence\":").append(events).append(event.fields).append(event.closer);
    if (event.guard != null) {
      BUFFER.append(",\"guard\":").append(GUARDS.of(event.guard));
    }
    if (!lane.accepted.isEmpty()) {
      BUFFER.append(",\"causes\":").append(lane.accepted);
      lane.accepted.clear();
      lane.setUnused(false);
    }
    BUFFER.append(",\"thread\":").append(lane.id).append("}\n");
    // An event after the end must reach the file, so that the check refuses the trace.
    if (complete || BUFFER.length() >= BUFFER_CHARS) {
      flush();
    }
  }

  /** Names one call of an instrumented method. */
  public static String call() {
    return "call:".concat(Long.toString(CALLS.incrementAndGet()));
  }

  public static Event event(String binding, String step, String point) {
    return new Event(binding, step, point);
  }

  /** Takes identities, then arguments, then observations. */
  public static final class Event {
    private final String binding;
    private final String step;
    private final String point;
    private final StringBuilder fields = new StringBuilder(192);
    /** Ends the list or object that {@code fields} is in. */
    private String closer = "";
    private int actorStart;
    private int actorEnd;
    private Object guard;
    private String hookTime;

    private Event(String binding, String step, String point) {
      this.binding = binding;
      this.step = step;
      this.point = point;
      fields.append(",\"step\":\"").append(step).append("\",\"point\":\"").append(point).append('"');
    }

    public Event identity(String key, Object value) {
      int start = fields.append(",\"").append(key).append("\":").length();
      value(key, value, true);
      if (key.equals("actor")) {
        actorStart = start;
        actorEnd = fields.length();
      }
      return this;
    }

    public Event argument(Object value) {
      enter(",\"arguments\":[", "]");
      return value("an argument", value, false);
    }

    public Event observe(String state, Object value) {
      enter(",\"observations\":{", "}");
      fields.append('"').append(state).append("\":");
      return value(state, value, false);
    }

    public Event guard(Object lock) {
      guard = lock;
      // The source shows that it was locked, but not that a callee left it so.
      boolean free = lock instanceof ReentrantLock && !((ReentrantLock) lock).isHeldByCurrentThread();
      return free && !Thread.holdsLock(lock) ? refuse("the guard is not held") : this;
    }

    public Event hook(String when) {
      hookTime = when;
      return this;
    }

    public void emit() {
      callHook("before");
      Lane lane = LANE.get();
      synchronized (LOCK) {
        record(this, lane);
      }
      callHook("after");
    }

    private void callHook(String when) {
      Hook callback = hook;
      if (callback != null && when.equals(hookTime)) {
        callback.reached(step, point, fields.substring(actorStart, actorEnd).replace("\"", ""));
      }
    }

    private void enter(String opener, String newCloser) {
      fields.append(closer.equals(newCloser) ? "," : closer.concat(opener));
      closer = newCloser;
    }

    private Event value(String role, Object value, boolean identity) {
      if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
        fields.append(((Number) value).longValue());
      } else if (value instanceof String) {
        text((String) value);
      } else if (value instanceof Enum) {
        fields.append(((Enum<?>) value).ordinal());
      } else if (value instanceof Character) {
        fields.append((int) (Character) value);
      } else if (value instanceof Boolean && !identity) {
        fields.append(value);
      } else if (identity && value != null && !(value instanceof Number || value instanceof Boolean)) {
        synchronized (LOCK) {
          fields.append("\"object:").append(OBJECTS.of(value)).append('"');
        }
      } else {
        fields.append("null");
        refuse(role + " is " + (value == null ? null : value.getClass().getName()) + ", which cannot be recorded");
      }
      return this;
    }

    private void text(String text) {
      fields.append('"');
      for (int i = 0; i < text.length(); i++) {
        char unit = text.charAt(i);
        if (unit < ' ' || unit == '"' || unit == '\\' || Character.isSurrogate(unit)) {
          fields.append(String.format("\\u%04x", (int) unit));
        } else {
          fields.append(unit);
        }
      }
      fields.append('"');
    }

    private Event refuse(String cause) {
      synchronized (LOCK) {
        fail(step + ": " + cause);
      }
      return this;
    }
  }
}
