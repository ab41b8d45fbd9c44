package util;

/**
 * Takes the place of TLC 1.7's class of this name, which only copies messages to the Java Flight Recorder. The JVM
 * rewrites that class's events as they load, so the start-up archive cannot hold them. TLC 1.8 has dropped it.
 */
public final class TLAFlightRecorder {
    private TLAFlightRecorder() {}

    public static void progress(
            boolean isFinal, int depth, long generated, long distinct, long queued, long rate, long distinctRate) {}

    public static String message(String message) {
        return message;
    }
}
