// Three clients submit and cancel jobs while two workers run them.

using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Jobs;
using RulesFormal;

const int Rounds = 40;
var seed = int.Parse(Environment.GetEnvironmentVariable("FORMAL_SEED") ?? "0");
var dispatcher = new Dispatcher(3, () => { });

// Chance alone might never cancel a job in each of its phases.
dispatcher.Submit(1, 2000);
dispatcher.Cancel(1);
dispatcher.Submit(1, 2000);
dispatcher.Start();
dispatcher.Cancel(1);
dispatcher.Finish(1);

var workers = OnThreads(2, _ => Work());
await OnThreads(3, SubmitAndCancel);
// Not ShutDown, which a leak would hang.
dispatcher.Close();
await workers;
Recorder.Complete();

void SubmitAndCancel(int job)
{
    foreach (var round in Enumerable.Range(seed, Rounds))
    {
        dispatcher.Submit(job, (uint)(1 + (((round * 613) + (job * 389)) % 2048)));
        Thread.Yield();
        if ((round + job) % 3 == 0) dispatcher.Cancel(job);
    }
}

void Work()
{
    while (true)
    {
        var wasOpen = dispatcher.IsOpen();
        var started = dispatcher.Start();
        Thread.Yield();
        if (started is int job) dispatcher.Finish(job);
        else if (!wasOpen) return;
    }
}

static Task OnThreads(int count, Action<int> work) =>
    Task.WhenAll(Enumerable.Range(1, count).Select(index => Task.Factory.StartNew(() => work(index), TaskCreationOptions.LongRunning)));
