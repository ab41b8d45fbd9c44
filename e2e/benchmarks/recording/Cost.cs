// Usage: THREADS STEPS [bare]. Each step changes a counter under a lock.

using System;
using System.Linq;
using System.Threading;

internal static class Cost
{
    private static readonly object Gate = new();
    // state free: guard=Gate type=int
    private static long free;

    private static void Captured(int worker)
    {
        lock (Gate)
        {
            // step add: commit actor=worker operation=$call observe=free
            free += worker;
        }
    }

    private static void Bare(int worker)
    {
        lock (Gate)
        {
            // step bare:
            Cost.free += worker;
        }
    }

    private static void Main(string[] arguments)
    {
        var (count, steps) = (int.Parse(arguments[0]), int.Parse(arguments[1]));
        Action<int> step = arguments.Length > 2 ? Bare : Captured;
        Captured(0);
        var threads = Enumerable.Range(0, count).Select(worker => new Thread(() =>
        {
            for (var done = 0; done < steps / count; done++) step(worker);
        })).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        RulesFormal.Recorder.Complete();
    }
}
