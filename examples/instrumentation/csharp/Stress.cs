// Makes two workers race for a permit, and then runs many jobs on four, one of which is cancelled.

using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Example;
using RulesFormal;

const int Jobs = 25;
var seed = long.Parse(Environment.GetEnvironmentVariable("FORMAL_SEED") ?? "0");
var pool = new Pool(2);

using Barrier bothLooked = new(2), bothHold = new(2);
var looks = 0;
Recorder.SetHook((step, point, actor) =>
{
    if (Interlocked.Increment(ref looks) <= 2) bothLooked.SignalAndWait();
});
var raced = await Together(2, [], worker => pool.Run(worker, bothHold.SignalAndWait));
await Together(4, raced, worker =>
{
    for (var job = 0; job < Jobs; job++)
    {
        var token = new CancellationToken(canceled: worker == 1 + seed % 4 && job == seed % Jobs);
        try
        {
            pool.Run(worker, () =>
            {
                token.ThrowIfCancellationRequested();
                Thread.Yield();
            });
        }
        catch (OperationCanceledException) when (token.IsCancellationRequested)
        {
        }
    }
});
Recorder.Complete();

// Runs each worker on a thread of its own, after all that `earlier` stands for.
static Task<Recorder.Handoff[]> Together(int workers, Recorder.Handoff[] earlier, Action<int> work) =>
    Task.WhenAll(Enumerable.Range(1, workers).Select(worker => Task.Factory.StartNew(
        () =>
        {
            Array.ForEach(earlier, Recorder.AcceptHandoff);
            work(worker);
            return Recorder.CaptureHandoff();
        },
        TaskCreationOptions.LongRunning)));
