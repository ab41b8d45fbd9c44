using System;
using System.Threading;

namespace Example;

/// <summary>Limits how many jobs run at once.</summary>
public sealed class Pool(int permits)
{
    private readonly object gate = new();
    private int free = permits;

    public int LastUser { get; private set; }

    /// <summary>A job is cancelled by an <see cref="OperationCanceledException"/>.</summary>
    public void Run(int worker, Action job)
    {
        using var permit = Take(worker);
        job();
        permit.IsSpent = true;
    }

    private int Available()
    {
        lock (gate)
        {
            while (free == 0) Monitor.Wait(gate);
            return free;
        }
    }

    private Permit Take(int worker)
    {
        while (true)
        {
            var seen = Available();
            lock (gate)
            {
                if (free == seen)
                {
                    free = seen - 1;
                    return new Permit(this, worker);
                }
            }
        }
    }

    private void Release(int worker)
    {
        lock (gate)
        {
            free++;
            LastUser = worker;
            Monitor.PulseAll(gate);
        }
    }

    private sealed class Permit(Pool pool, int worker) : IDisposable
    {
        /// <summary>Whether its job ran to the end.</summary>
        public bool IsSpent { get; set; }

        public void Dispose()
        {
            pool.Release(worker);
        }
    }
}
