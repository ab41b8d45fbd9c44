package formal.tlc;

import tlc2.tool.TLCState;

/** Why there are no traces. The Rust side has the words for each reason. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_TEXT_LENGTH = 4000;

    final String reason;
    private final String detail;
    private String where = "";
    private String state = "";

    Refusal(String reason, Object detail) {
        this.reason = reason;
        this.detail = cut(String.valueOf(detail));
    }

    /** {@code where} has SANY's locations, the innermost last. It and {@code state} may be null. */
    static Refusal evaluating(Throwable error, Object where, TLCState state) {
        if (error instanceof Refusal) {
            return (Refusal) error;
        }
        Refusal refusal = error instanceof StackOverflowError ? new Refusal("stack_overflow", "")
                : new Refusal("evaluation", error.getMessage() == null ? error : error.getMessage());
        String locations = where == null ? "" : where.toString();
        refusal.where = locations.substring(Math.max(0, locations.length() - MAX_TEXT_LENGTH));
        refusal.state = state == null ? "" : cut(state.toString());
        return refusal;
    }

    private static String cut(String text) {
        return text.length() <= MAX_TEXT_LENGTH ? text : text.substring(0, MAX_TEXT_LENGTH) + " ...";
    }

    void report() {
        new Event("refused").with("reason", reason).with("detail", detail).with("at", where).with("state", state)
                .print();
    }
}
