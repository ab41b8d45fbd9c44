package rules_formal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Function;

/** The lines between the check and the driver. */
final class Channel {
  /** The check reads UTF-8, whatever the locale. */
  private static final PrintStream LOG = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private Channel() {}

  /** Reads each request, and writes the reply unless it is null. */
  static void serve(Function<Value, String> respond) {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    OutputStream replies = new FileOutputStream(FileDescriptor.out);
    System.setIn(InputStream.nullInputStream());
    System.setOut(LOG);
    try {
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        String reply = respond.apply(JsonReader.read(line));
        if (reply != null) {
          replies.write((reply + "\n").getBytes(UTF_8));
        }
      }
    } catch (IOException | RuntimeException | Misuse fault) {
      throw fail("talking to the check", fault);
    }
  }

  /** The cause comes last, since the check shows the end of stderr. */
  static Error fail(String culprit, Throwable thrown) {
    thrown.printStackTrace(LOG);
    return fail(culprit + " failed: " + thrown);
  }

  /** Ends the program, even if it has other threads. The result lets a caller write {@code throw}. */
  static Error fail(String message) {
    LOG.println(message);
    System.exit(1);
    return new AssertionError(message);
  }
}
