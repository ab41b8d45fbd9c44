package rules_formal;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock.WriteLock;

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
  /** The program may catch an exception that cuts an event short. */
  private static final AtomicLong BEGUN = new AtomicLong();
  private static final ThreadLocal<Lane> LANE = ThreadLocal.withInitial(Lane::new);
  private static final int MAX_DEPTH = 100;
  private static final String[] NO_FIELDS = {};
  /** Those of each instance, inherited ones too. */
  private static final ClassValue<List<Field>> FIELDS = new ClassValue<List<Field>>() {
    @Override
    protected List<Field> computeValue(Class<?> type) {
      List<Field> all = new ArrayList<>(Arrays.asList(type.getDeclaredFields()));
      all.removeIf(field -> Modifier.isStatic(field.getModifiers()));
      if (type.getSuperclass() != null) {
        all.addAll(get(type.getSuperclass()));
      }
      return all;
    }
  };
  private static volatile Hook hook;

  /** Guards all below. */
  private static final Object LOCK = new Object();
  /** By the binding's ID. */
  private static final Map<String, Trace> TRACES = new HashMap<>();
  private static final Numbering GUARDS = new Numbering();
  private static final Numbering OBJECTS = new Numbering();
  private static long unusedHandoffs;
  private static String failure;
  private static boolean complete;

  private Recorder() {}

  /** Finishes each trace. It throws if there is no event, an accepted hand-off is unused, or recording failed. */
  public static void complete() {
    synchronized (LOCK) {
      if (complete) {
        fail("the trace was completed twice");
      } else if (BEGUN.get() != TRACES.values().stream().mapToLong(trace -> trace.events).sum()) {
        fail("an event is lost: reading a value or a hook threw, or its thread was not joined");
      } else if (TRACES.isEmpty()) {
        fail("no event was recorded. Was the program built from the instrumented copies?");
      } else if (unusedHandoffs > 0) {
        fail("a thread accepted a hand-off, and recorded no event after it");
      }
      for (Trace trace : TRACES.values()) {
        if (failure == null) {
          trace.buffer.append("{\"end\":{\"events\":").append(trace.events).append("}}\n");
        }
        trace.flush();
      }
      complete = true;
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
    private final Map<Trace, SortedSet<Long>> causes = new HashMap<>();

    private Handoff() {}
  }

  /** Call it before passing work to another thread, and send the result along. */
  public static Handoff captureHandoff() {
    Lane lane = LANE.get();
    Handoff handoff = new Handoff();
    lane.pasts.forEach((trace, past) -> {
      SortedSet<Long> causes = new TreeSet<>(past.accepted);
      if (past.last != 0) {
        causes.add(past.last);
      }
      handoff.causes.put(trace, causes);
    });
    lane.setUnused(false);
    return handoff;
  }

  /** Orders this thread's next event after all that {@code handoff} stands for. */
  public static void acceptHandoff(Handoff handoff) {
    Lane lane = LANE.get();
    handoff.causes.forEach((trace, causes) -> {
      lane.in(trace).accepted.addAll(causes);
      lane.setUnused(true);
    });
  }

  /** What a thread's next event in one trace follows. */
  private static final class Past {
    final SortedSet<Long> accepted = new TreeSet<>();
    long last;
  }

  private static final class Lane {
    final long id = THREADS.incrementAndGet();
    final Map<Trace, Past> pasts = new HashMap<>();
    boolean unused;

    Past in(Trace trace) {
      return pasts.computeIfAbsent(trace, unknown -> new Past());
    }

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

  /** The events of one binding. */
  private static final class Trace {
    /** Whole lines only, so that the program's own output never splits one. */
    final StringBuilder buffer = new StringBuilder();
    OutputStream output;
    long events;

    Trace(String binding) {
      buffer.append("{\"header\":{\"version\":1,\"binding_id\":\"").append(binding).append("\"}}\n");
      String directory = System.getenv("FORMAL_TRACE_DIR");
      try {
        if (directory != null && !directory.isEmpty()) {
          // Unlike a channel, this stream survives a write from an interrupted thread.
          output = new FileOutputStream(Files.createTempFile(Paths.get(directory), "trace-", ".ndjson").toFile());
        } else if (TRACES.isEmpty()) {
          output = System.out;
        } else {
          fail("a program that records for several bindings needs $FORMAL_TRACE_DIR");
        }
      } catch (IOException error) {
        fail("cannot create the trace: " + error);
      }
    }

    void flush() {
      try {
        if (output != null) {
          output.write(buffer.toString().getBytes(StandardCharsets.UTF_8));
          output.flush();
        }
      } catch (IOException error) {
        fail("cannot write the trace: " + error);
      }
      buffer.setLength(0);
    }

    void record(Event event, Lane lane) {
      Past past = lane.in(this);
      past.last = ++events;
      buffer.append("{\"sequence\":").append(events).append(event.fields).append(event.closer);
      if (event.guard != null) {
        buffer.append(",\"guard\":").append(GUARDS.of(event.guard));
      }
      if (!past.accepted.isEmpty()) {
        buffer.append(",\"causes\":").append(past.accepted);
        past.accepted.clear();
      }
      lane.setUnused(false);
      buffer.append(",\"thread\":").append(lane.id).append("}\n");
      // The check must see that a killed program began a trace, and that an event came after the end.
      if (events == 1 || complete || buffer.length() >= BUFFER_CHARS) {
        flush();
      }
    }
  }

  /** Names one call of an instrumented method. */
  public static String call() {
    return "call:".concat(Long.toString(CALLS.incrementAndGet()));
  }

  public static Event event(String binding, String step, String point) {
    BEGUN.incrementAndGet();
    return new Event(binding, step, point);
  }

  private static final class Unrecordable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unrecordable(String cause) {
      super(cause);
    }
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
      if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte
          || value instanceof String || value instanceof Character) {
        whole(key, value, NO_FIELDS);
      } else if (value instanceof Enum) {
        fields.append(((Enum<?>) value).ordinal());
      } else if (value == null || value instanceof Number || value instanceof Boolean) {
        fields.append("null");
        refuse(key + " is " + (value == null ? null : value.getClass().getName()) + ", which cannot be recorded");
      } else {
        object(value);
      }
      if (key.equals("actor")) {
        actorStart = start;
        actorEnd = fields.length();
      }
      return this;
    }

    /** An enum is recorded as its ordinal. */
    public Event argument(Object value) {
      return parameter(value instanceof Enum ? ((Enum<?>) value).ordinal() : value);
    }

    public Event parameter(Object value) {
      enter(",\"arguments\":[", "]");
      return whole("an argument", value, NO_FIELDS);
    }

    public Event observe(String state, Object value) {
      return observe(state, value, NO_FIELDS);
    }

    /** Each object that has any of {@code kept} is recorded as just those fields. */
    public Event observe(String state, Object value, String... kept) {
      enter(",\"observations\":{", "}");
      fields.append('"').append(state).append("\":");
      return whole(state, value, kept);
    }

    /** Tests a lock that only the method's caller can have taken. */
    public Event held(Object lock) {
      if (Thread.holdsLock(lock) || lock instanceof ReentrantLock && ((ReentrantLock) lock).isHeldByCurrentThread()
          || lock instanceof WriteLock && ((WriteLock) lock).isHeldByCurrentThread()) {
        return this;
      }
      return refuse(lock instanceof Lock && !(lock instanceof ReentrantLock || lock instanceof WriteLock)
          ? "this method does not take the guard, and a " + lock.getClass().getName() + " cannot show who holds it"
          : "the guard is not held");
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
        TRACES.computeIfAbsent(binding, Trace::new).record(this, lane);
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

    private Event whole(String role, Object value, String[] kept) {
      int start = fields.length();
      try {
        value(value, kept, 0);
        return this;
      } catch (ReflectiveOperationException | RuntimeException error) {
        fields.setLength(start);
        fields.append("null");
        return refuse(role + " cannot be recorded: " + (error instanceof Unrecordable ? error.getMessage() : error));
      }
    }

    private void value(Object value, String[] kept, int depth) throws ReflectiveOperationException {
      if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
        fields.append(((Number) value).longValue());
      } else if (value instanceof String) {
        text((String) value);
      } else if (value == null || value instanceof Boolean || value instanceof BigInteger) {
        fields.append(value);
      } else if (value instanceof Enum) {
        text(((Enum<?>) value).name());
      } else if (value instanceof Character) {
        fields.append((int) (Character) value);
      } else if (value instanceof Number) {
        throw new Unrecordable("it has a " + value.getClass().getName());
      } else if (depth > MAX_DEPTH) {
        throw new Unrecordable("it is nested too deeply, or contains itself");
      } else {
        compound(value, kept, depth + 1);
      }
    }

    private void compound(Object value, String[] kept, int depth) throws ReflectiveOperationException {
      if (value instanceof Optional) {
        value(((Optional<?>) value).orElse(null), kept, depth);
      } else if (value instanceof Map) {
        List<Object> pairs = new ArrayList<>();
        ((Map<?, ?>) value).forEach((key, item) -> pairs.add(Arrays.asList(key, item)));
        list("{\"#map\":[", pairs, "]}", kept, depth);
      } else if (value instanceof Set) {
        list("{\"#set\":[", (Set<?>) value, "]}", kept, depth);
      } else if (value instanceof Collection) {
        list("[", (Collection<?>) value, "]", kept, depth);
      } else if (value.getClass().isArray()) {
        List<Object> items = new ArrayList<>();
        for (int index = 0; index < Array.getLength(value); index++) {
          items.add(Array.get(value, index));
        }
        list("[", items, "]", kept, depth);
      } else {
        struct(value, kept, depth);
      }
    }

    private void list(String opener, Collection<?> items, String end, String[] kept, int depth)
        throws ReflectiveOperationException {
      String separator = "";
      fields.append(opener);
      for (Object item : items) {
        fields.append(separator);
        value(item, kept, depth);
        separator = ",";
      }
      fields.append(end);
    }

    /** A record is a value. Any other object is an identity, unless it has a field that is kept. */
    private void struct(Object value, String[] kept, int depth) throws ReflectiveOperationException {
      List<Field> all = FIELDS.get(value.getClass());
      List<Field> shown = new ArrayList<>(all);
      shown.removeIf(field -> !Arrays.asList(kept).contains(field.getName()));
      Class<?> parent = value.getClass().getSuperclass();
      if (shown.isEmpty() && (parent == null || !parent.getName().equals("java.lang.Record"))) {
        object(value);
        return;
      }
      String separator = "";
      fields.append('{');
      for (Field field : shown.isEmpty() ? all : shown) {
        field.setAccessible(true);
        fields.append(separator).append('"').append(field.getName()).append("\":");
        value(field.get(value), kept, depth);
        separator = ",";
      }
      fields.append('}');
    }

    private void object(Object value) {
      synchronized (LOCK) {
        fields.append("\"object:").append(OBJECTS.of(value)).append('"');
      }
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
