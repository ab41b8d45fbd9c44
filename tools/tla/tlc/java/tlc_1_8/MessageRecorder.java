package formal.tlc;

/** What TLC 1.8 hands its messages to. */
abstract class MessageRecorder implements tlc2.output.IMessagePrinterRecorder {}
