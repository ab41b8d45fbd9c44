// Every kind of capture, for test_instrumentation.py. marked_sources.py says how to read the comments.

using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using RulesFormal;

internal sealed class Points(long id)
{
    private enum Kind : byte { Big = 7 }

    private readonly Lock gate = new();
    private readonly long number = id;
    // state free: guard=gate type=int
    private int free = 3;
    // state label: guard=this.gate type=string
    private string label = "a\"\\\né😀";

    private readonly object monitor = new();
    // state rows: guard=monitor
    private readonly Dictionary<int, object> rows = [];
    // state jobs: guard=monitor fields=Size
    private readonly Job[] jobs = [new()];

    private sealed record Row(HashSet<Kind> Kinds, (int, string?) Pair);

    [InlineArray(2)]
    private struct Twice
    {
        private int element;
    }

    private sealed class Job
    {
        public int Size { get; } = 4;

        public double Started { get; } = 0.5;
    }

    private void GiveLocked()
    {
        // step helper: commit observe=free
        free++;
    }

    private void PutLocked(int key, Kind kind, object row)
    {
        // step put: commit observe=rows,jobs parameters=b:key,a:kind actor= operation=
        rows[key] = row;
    }

    private void Put(object row)
    {
        lock (gate) GiveLocked();
        lock (monitor) PutLocked(jobs.Length, Kind.Big, row);
    }

    private static void Shared()
    {
        // step shared: commit
        // also shared: commit
        GC.KeepAlive(1);
    }

    private void Take(Kind kind, int count, bool isUrgent)
    {
        lock (this.gate)
        {
            // step take: invoke observe=free arguments=count,isUrgent actor=number operation=$call
            // step take: commit observe=free,label arguments=count,isUrgent operation=$call entity=kind
            free -= count;
            // step read: commit actor=label entity=this guard=gate connection=length
            var length = label.Length;
        }
    }

    private static void Fail(bool should, string what)
    {
        if (should) throw new TimeoutException(what);
    }

    private static void Throws(string expected, Action work)
    {
        var thrown = "";
        try
        {
            work();
        }
        catch (TimeoutException error)
        {
            thrown = error.Message;
        }
        if (thrown != expected) throw new InvalidOperationException(thrown);
    }

    private static void Call(bool fails)
    {
        // step call: fault; complete
        Fail(fails, "call");
    }

    private static async Task Wait(Task other)
    {
        // step wait: invoke operation=$call; fault operation=$call
        await other.ContinueWith(_ => Fail(true, "wait"), TaskContinuationOptions.ExecuteSynchronously);
    }

    private sealed class Resource(int id, bool closeFails) : IDisposable
    {
        private readonly int id = id;

        void IDisposable.Dispose()
        {
            // step closing: invoke actor=id
            Fail(closeFails, "close");
        }
    }

    private static Resource? Acquire(int id, bool closeFails)
    {
        Fail(id == 0, "acquire");
        return id < 0 ? null : new Resource(id, closeFails);
    }

    private static void With(int id, bool bodyFails, bool closeFails)
    {
        // step outer: cleanup
        using var outer = Acquire(9, false);
        // step inner: cleanup entity=inner; fault
        using (var inner = Acquire(id, closeFails)) Fail(bodyFails, "body");
    }

    private static void Stacked()
    {
        // step first: cleanup
        using (Acquire(5, false))
            // step second: cleanup
            using (Acquire(6, false)) { }
    }

    private static void Several(int id, bool closeFails)
    {
        // step pair: cleanup; fault
        using Resource? left = Acquire(7, false), right = Acquire(id, closeFails);
        // step trio: cleanup
        using (Resource? a = Acquire(1, false), b = Acquire(-1, false), c = Acquire(3, false)) { }
    }

    private sealed class AsyncResource(int id, Task closing) : IAsyncDisposable
    {
        private readonly int id = id;

        public async ValueTask DisposeAsync()
        {
            // step draining: invoke actor=id
            await closing.ConfigureAwait(false);
        }

        // `await using` prefers the public method.
        ValueTask IAsyncDisposable.DisposeAsync() => throw new TimeoutException("interface");
    }

    private static async Task AwaitWith(Task closing, bool bodyFails)
    {
        // step streams: cleanup; fault
        await using AsyncResource? early = new(1, Task.CompletedTask), absent = null, late = new(2, closing);
        // step configured: cleanup
        await using (Stream.Null.ConfigureAwait(false)) Fail(bodyFails, "body");
    }

    private static void Mark(string? who)
    {
        // step mark: commit actor=who hook=before
        GC.KeepAlive(who);
    }

    private static int Hooked(string who)
    {
        // step hooked: invoke actor=who hook=after
        return who.Length;
    }

    private static void Elsewhere(ThreadStart work)
    {
        var thread = new Thread(work);
        thread.Start();
        thread.Join();
    }

    private static void Everything()
    {
        // expect take.invoke actor=5 operation="call:1" arguments=[2,true] free=3 guard=1
        // expect take.commit operation="call:1" entity=7 arguments=[2,true] free=1 label="a\"\\\né😀" guard=1
        // expect read.commit actor="a\"\\\né😀" connection=7 entity="object:1"
        new Points(5).Take(Kind.Big, 2, true);

        // expect call.complete; call.fault
        Throws("", () => Call(false));
        Throws("call", () => Call(true));
        // expect wait.invoke operation="call:2"; wait.fault operation="call:2" thread=2
        var source = new TaskCompletionSource();
        var waiting = Wait(source.Task);
        Elsewhere(source.SetResult);
        Throws("wait", waiting.GetAwaiter().GetResult);

        // expect closing.invoke actor=1; inner.cleanup entity="object:2"; closing.invoke actor=9; outer.cleanup
        Throws("", () => With(1, false, false));
        // expect closing.invoke actor=2; inner.cleanup entity="object:3"; closing.invoke actor=9; outer.cleanup
        Throws("body", () => With(2, true, false));
        // expect closing.invoke actor=4; inner.fault; closing.invoke actor=9; outer.cleanup
        Throws("close", () => With(4, true, true));
        // expect closing.invoke actor=9; outer.cleanup; closing.invoke actor=9; outer.cleanup
        Throws("acquire", () => With(0, false, false));
        Throws("", () => With(-1, false, false));
        // expect closing.invoke actor=6; second.cleanup; closing.invoke actor=5; first.cleanup
        Stacked();

        // expect mark.commit actor="relayed" causes=["first"] thread=3; mark.commit actor="again" thread=3
        var handoff = Recorder.CaptureHandoff();
        Elsewhere(() =>
        {
            Recorder.AcceptHandoff(handoff);
            handoff = Recorder.CaptureHandoff();
        });
        Elsewhere(() =>
        {
            Recorder.AcceptHandoff(handoff);
            Mark("relayed");
            Mark("again");
        });

        // expect hooked.invoke actor="w"; mark.commit actor="t::hooked/invoke/w"; call.complete; mark.commit actor="m"
        Recorder.SetHook((step, point, actor) =>
        {
            if (step == "t::hooked") Mark($"{step}/{point}/{actor}");
            if (actor == "m") Call(false);
        });
        Hooked("w");
        Mark("m");
    }

    private static void Resources()
    {
        // expect closing.invoke actor=3; trio.cleanup; closing.invoke actor=1; trio.cleanup
        // expect closing.invoke actor=8; pair.fault; closing.invoke actor=7; pair.cleanup
        Throws("close", () => Several(8, true));
        // expect closing.invoke actor=7; pair.cleanup
        Throws("acquire", () => Several(0, false));

        // expect configured.cleanup; draining.invoke actor=2; streams.cleanup; draining.invoke actor=1; streams.cleanup
        Throws("body", AwaitWith(Task.CompletedTask, true).GetAwaiter().GetResult);
        // expect configured.cleanup; draining.invoke actor=2; call.complete
        var closing = new TaskCompletionSource();
        var waiting = AwaitWith(closing.Task, false);
        Call(false);
        // expect streams.fault; draining.invoke actor=1; streams.cleanup
        closing.SetException(new TimeoutException("close"));
        Throws("close", waiting.GetAwaiter().GetResult);
    }

    private static void Values()
    {
        // expect helper.commit free=4 guard=2
        // expect put.commit actor=null operation=null arguments=["Big",1] guard=3 jobs=[{"Size":4}]
        // and rows={"#map":[[1,[{"Kinds":{"#set":["Big"]},"Pair":[2,null]},"object:4",5,-6]]]}
        new Points(1).Put(new List<object> { new Row([Kind.Big], (2, null)), new Job(), new BigInteger(5), (Int128)(-6) });
    }

    private static void SeveralBindings()
    {
        Shared();
        var handoff = Recorder.CaptureHandoff();
        Elsewhere(() =>
        {
            Recorder.AcceptHandoff(handoff);
            Mark("relayed");
            Shared();
        });
    }

    private static int Line([CallerLineNumber] int line = 0) => line;

    private static int Main(string[] arguments)
    {
        var mode = string.Concat(arguments);
        if (mode == "") Everything();
        if (mode == "") Resources();
        if (mode == "") Values();
        if (mode is "unused_handoff" or "late_event" or "several" or "killed" or "failed_hook") Mark("a");
        if (mode == "several") SeveralBindings();
        if (mode == "killed") Console.Error.WriteLine("ready");
        if (mode == "killed") Thread.Sleep(100_000);
        if (mode == "bad_state") new Points(1).Put(new[] { 0.5 });
        if (mode == "half") new Points(1).Put((Half)0.5);
        if (mode == "inline_array") new Points(1).Put(new Twice());
        if (mode == "failed_hook") Recorder.SetHook((_, _, _) => throw new IOException("failed"));
        if (mode == "failed_hook") Task.WaitAny(Task.Run(() => Mark("b")));
        if (mode == "unheld_helper") new Points(1).GiveLocked();
        if (mode == "unused_handoff") Recorder.AcceptHandoff(Recorder.CaptureHandoff());
        if (mode == "bad_value") Mark(null);
        Console.Error.WriteLine($"line {Line()}");
        try
        {
            Recorder.Complete();
        }
        catch (InvalidOperationException)
        {
            return 1;
        }
        if (mode == "late_event") Mark("b");
        return 0;
    }
}
