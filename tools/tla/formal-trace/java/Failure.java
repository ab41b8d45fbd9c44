package formal.tlc;

/** TLC's exceptions, as messages. */
final class Failure {
    private static final int MAX_LENGTH = 4000;

    private Failure() {}

    static String describe(Throwable failure) {
        if (failure instanceof StackOverflowError) {
            return "The evaluation overflowed the stack. Look for a recursion that does not end.";
        }
        Throwable explained = failure;
        while (explained.getMessage() == null && explained.getCause() != null) {
            explained = explained.getCause();
        }
        String text = explained.getMessage() == null ? explained.toString() : explained.getMessage();
        return text.substring(0, Math.min(text.length(), MAX_LENGTH));
    }

    static boolean isAssertion(Throwable failure) {
        return describe(failure).contains("The first argument of Assert evaluated to FALSE");
    }
}
