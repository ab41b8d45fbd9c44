package formal.tlc;

/** What TLC 1.7 hands its messages to. */
abstract class MessageRecorder extends tlc2.output.MPRecorder {}
