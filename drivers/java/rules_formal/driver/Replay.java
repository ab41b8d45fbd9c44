package rules_formal.driver;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/**
 * Makes a Java program the driver of a {@code tla_replay_check}.
 *
 * <pre>{@code
 * new Replay()
 *     .reset(initial -> counter = new Counter(initial.get("total").asInt()))
 *     .action("Add", with -> counter.add(with.get("amount").asInt()))
 *     .state(() -> Map.of("total", counter.total()))
 *     .run();
 * }</pre>
 */
public final class Replay {
  /** Does something to the program. If it throws, the replay ends. */
  @FunctionalInterface
  public interface Step {
    void perform(Value given) throws Exception;
  }

  private final Map<String, Step> actions = new TreeMap<>();
  private Step reset;
  private Callable<?> state;

  /** Says how to start afresh, given a record of the model's variables. */
  public Replay reset(Step step) {
    reset = step;
    return this;
  }

  /** Says what an action does to the program, given a record of its arguments. */
  public Replay action(String name, Step step) {
    if (actions.put(name, step) != null) {
      throw new IllegalArgumentException("the action " + name + " is given twice");
    }
    return this;
  }

  /**
   * Says how to read the program's state, as a map or a record with the model's variables. It may hold Booleans,
   * integers, strings, enums, arrays, collections, maps, records and {@link Value}s.
   */
  public Replay state(Callable<?> read) {
    state = read;
    return this;
  }

  /** Serves the check until it is done. From here on, {@code System.out} goes to stderr. */
  public void run() {
    if (reset == null || state == null) {
      throw new IllegalStateException("a Replay needs reset and state");
    }
    Channel.serve(this::respond);
  }

  private String respond(Value request) {
    String kind = request.get("proto_step").asString();
    if (kind.equals("initial_state")) {
      perform("reset", reset, request.get("state").without("action_taken"));
    } else if (kind.equals("next_step")) {
      String name = request.get("action").asString();
      if (!actions.containsKey(name)) {
        throw Channel.fail("the driver has no action \"" + name + "\", only " + actions.keySet());
      }
      perform(name, actions.get(name), request.get("parameters"));
    } else {
      return null;
    }
    try {
      return "{\"proto_step\":\"report_state\",\"state\":" + JsonWriter.forTla(state.call()) + "}";
    } catch (Throwable thrown) {
      throw Channel.fail("state", thrown);
    }
  }

  private static void perform(String name, Step step, Value given) {
    try {
      step.perform(given);
    } catch (Throwable thrown) {
      throw Channel.fail(name, thrown);
    }
  }
}
