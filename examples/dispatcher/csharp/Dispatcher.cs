using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Jobs;

public enum Phase
{
    Idle,
    Queued,
    Running,

    /// <summary>Still running, but asked to stop.</summary>
    Cancelling,
}

/// <summary>Lets one caller through, ever.</summary>
public sealed class Once
{
    private int entered;

    public bool TryEnter()
    {
        return Interlocked.Exchange(ref entered, 1) == 0;
    }
}

/// <summary>Runs jobs in order of priority, within a budget of credits.</summary>
public sealed class Dispatcher(uint credits, Action onClose)
{
    private const uint BytesPerCredit = 1024;

    private readonly object gate = new();
    private readonly uint credits = credits;
    private readonly Once announced = new();

    // Each job's phase and the credits that it holds. A lower number goes first.
    private readonly SortedDictionary<int, (Phase Phase, uint Cost)> jobs = [];
    private uint free = credits;
    private bool open = true;

    /// <summary>The fewest credits that cover a job of this size.</summary>
    public static uint Price(uint bytes)
    {
        return (bytes / BytesPerCredit) + (bytes % BytesPerCredit == 0 ? 0u : 1u);
    }

    /// <summary>Queues a job, unless the dispatcher is closed, has that job already, or lacks the credits.</summary>
    public bool Submit(int job, uint bytes)
    {
        var cost = Price(bytes);
        lock (gate)
        {
            if (!open || jobs.ContainsKey(job) || cost > free) return false;
            jobs[job] = (Phase.Queued, cost);
            free -= cost;
            return true;
        }
    }

    /// <summary>Gives a worker the most urgent queued job, which it must then <see cref="Finish"/>.</summary>
    public int? Start()
    {
        lock (gate)
        {
            var (job, (phase, cost)) = jobs.FirstOrDefault(entry => entry.Value.Phase == Phase.Queued);
            if (phase != Phase.Queued) return null;
            jobs[job] = (Phase.Running, cost);
            return job;
        }
    }

    /// <summary>Drops a queued job. A running one keeps its credits until its worker finishes it.</summary>
    public void Cancel(int job)
    {
        lock (gate)
        {
            var (phase, cost) = jobs.GetValueOrDefault(job);
            if (phase == Phase.Queued)
            {
                var refund = cost;
                jobs.Remove(job);
                free += refund;
                Monitor.PulseAll(gate);
            }
            else if (phase == Phase.Running)
            {
                jobs[job] = (Phase.Cancelling, cost);
            }
        }
    }

    public void Finish(int job)
    {
        lock (gate)
        {
            var cost = jobs[job].Cost;
            jobs.Remove(job);
            free += cost;
            Monitor.PulseAll(gate);
        }
    }

    /// <summary>Refuses further jobs. Those that were accepted still run.</summary>
    public void Close()
    {
        lock (gate)
        {
            open = false;
        }
        if (announced.TryEnter()) Announce();
    }

    /// <summary>Closes, and waits for every credit to come back.</summary>
    public void ShutDown()
    {
        Close();
        lock (gate)
        {
            while (free < credits) Monitor.Wait(gate);
        }
    }

    public uint FreeCredits()
    {
        lock (gate) return free;
    }

    public bool IsOpen()
    {
        lock (gate) return open;
    }

    public Phase PhaseOf(int job)
    {
        lock (gate) return jobs.GetValueOrDefault(job).Phase;
    }

    private void Announce() => onClose();
}
