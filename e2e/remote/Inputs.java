import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.Value;

/** Overrides operators of Inputs.tla. TLC 1.7 has no other way to read a file or a variable. */
public final class Inputs {
  private Inputs() {}

  public static Value Greeting() throws IOException {
    return new StringValue(Files.readString(Path.of(System.getenv("GREETING"))).strip());
  }
}
