using System;
using System.Threading;

namespace Example;

/// <summary>Passes one message at a time from a sender to a receiver.</summary>
public sealed class Mailbox
{
    private readonly object gate = new();
    private bool full;
    private int message;

    public void Send(int value)
    {
        lock (gate)
        {
            while (full)
            {
                Monitor.Wait(gate);
            }
            message = value;
            full = true;
            Monitor.PulseAll(gate);
        }
    }

    public int Receive()
    {
        lock (gate)
        {
            while (!full)
            {
                Monitor.Wait(gate);
            }
            full = false;
            Monitor.PulseAll(gate);
            return message;
        }
    }
}

internal static class Program
{
    private static void Main()
    {
        var mailbox = new Mailbox();
        var sender = new Thread(() =>
        {
            for (int value = 0; value < 3; value++)
            {
                mailbox.Send(value);
            }
        });
        sender.Start();
        for (int count = 0; count < 3; count++)
        {
            Console.WriteLine(mailbox.Receive());
        }
        sender.Join();
    }
}
