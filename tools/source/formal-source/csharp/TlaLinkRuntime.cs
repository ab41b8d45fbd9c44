// Declares what a workload written for TlaLink calls, so that it compiles in a source_set. Nothing runs this.

namespace TlaLink.Runtime;

internal sealed class TraceHandoff;

internal static class TraceRuntime
{
    public static extern TraceHandoff CaptureHandoff();

    public static extern void AcceptHandoff(TraceHandoff handoff);

    public static extern void Complete(string path);
}
