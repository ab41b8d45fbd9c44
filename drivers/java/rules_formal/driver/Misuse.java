package rules_formal.driver;

/** A fault of the driver, and not of the code that it drives, whose handlers must not catch it. */
final class Misuse extends Error {
  private static final long serialVersionUID = 1;

  Misuse(String message) {
    super(message);
  }

  @Override
  public String toString() {
    return getMessage();
  }
}
