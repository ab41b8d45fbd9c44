package rules_formal.driver;

import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * Makes a Java function the driver of a {@code dafny_oracle_check}.
 *
 * <pre>{@code
 * Oracle.run(inputs -> Search.middle(inputs.get("low").asInt(), inputs.get("high").asInt()));
 * }</pre>
 */
public final class Oracle {
  /**
   * Gives the result for a record of inputs, or a list of several results. A record or an enum stands for the
   * constructor of its name, and an {@code Optional} for {@code None} or {@code Some}.
   */
  @FunctionalInterface
  public interface Function {
    Object apply(Value inputs) throws Exception;
  }

  /**
   * Thrown for an input that the function's types cannot hold. The check counts it, and tries another. It is an error,
   * so that the function's own handlers let it through.
   */
  public static final class Skip extends Error {
    private static final long serialVersionUID = 1;

    public Skip(String reason) {
      super(reason);
    }
  }

  private Oracle() {}

  /**
   * Serves the check until it is done. What the function throws differs from Dafny's result. From here on,
   * {@code System.out} goes to stderr.
   */
  public static void run(Function function) {
    Channel.serve(request -> answer(function, request.get("inputs")));
  }

  private static String answer(Function function, Value inputs) {
    try {
      return "{\"result\":" + JsonWriter.forDafny(function.apply(inputs)) + "}";
    } catch (Skip skip) {
      return noResult("skip", String.valueOf(skip.getMessage()));
    } catch (Misuse | LinkageError | OutOfMemoryError fault) {
      // These must not pass for a defect of the function.
      throw Channel.fail("the driver", fault);
    } catch (Throwable thrown) {
      return noResult("error", thrown.toString());
    }
  }

  private static String noResult(String kind, String text) {
    String wellFormed = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    return JsonWriter.forDafny(Map.of(kind, wellFormed));
  }
}
