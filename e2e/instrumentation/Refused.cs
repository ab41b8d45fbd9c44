// Shapes that cannot be instrumented soundly. Each `refused` comment has a part of the cause.

using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

internal sealed class Refused
{
    private readonly object gate = new();
    private readonly object other = new();
    private object loose = new();
    private int owner = 1;
    // state free: guard=gate type=int
    private int free = 1;
    // state spare: guard=other type=int
    private int spare = 1;

    private int Size => owner + free + spare;

    private static void Use(object? value) { }

    private void Guards(Refused peer)
    {
        // step unlocked: commit observe=free refused=not~certainly~held
        Use(1);
        lock (peer.gate)
        {
            // step foreign_lock: commit observe=free refused=not~certainly~held
            Use(2);
        }
        lock (gate)
        {
            void Later()
            {
                // step nested: commit observe=free refused=not~certainly~held
                Use(3);
            }
            Later();
            lock (other)
            {
                // step two_guards: commit observe=free,spare refused=share~one~guard
                Use(4);
            }
            // step hook: commit hook=after refused=inside~a~`lock`
            Use(5);
            // step locked_fault: fault refused=inside~a~`lock`
            Use(6);
            // step locked_using: cleanup refused=inside~a~`lock`
            using var locked = new MemoryStream();
        }
        lock (loose)
        {
            // step loose: commit guard=loose refused=not~a~readonly~field
            Use(7);
        }
    }

    private void Identities(Refused peer, ulong wide, bool flag, double real)
    {
        // step mutable: commit actor=owner refused=another~thread~may~change
        // step getter: commit actor=Size refused=is~not~a~literal
        // step chain: commit actor=peer.owner refused=is~not~a~literal
        // step wide: commit actor=wide refused=`wide`~is~a~`ulong`
        // step flag: commit actor=flag refused=`flag`~is~a~`bool`
        // step real: commit arguments=real refused=an~argument~is~an~integer
        // step fraction: commit parameters=a:real refused=cannot~be~recorded
        // step callers: commit observe=free hook=after refused=inside~a~`lock`
        // step early: commit actor=late refused=not~declared~yet
        // step broken: commit actor=a+ refused=not~a~C#~expression
        // step observed_fault: fault observe=free refused=takes~no~`observe`
        Use(8);
        var late = 1;
        Use(late);
    }

    private static async Task Shapes(bool flag)
    {
        if (flag)
            // step embedded: commit refused=directly~in~a~block
            Use(9);
        // step lambda: commit refused=holds~a~lambda
        Use(() => 1);
        // step declares: fault refused=declares~a~variable
        Use(int.TryParse("", out var parsed));
        // step awaited: cleanup refused=not~a~reference~type
        await using var awaited = default(CancellationTokenRegistration);
        // step value: cleanup refused=not~a~reference~type
        using var value = default(CancellationTokenRegistration);
        // step boxing: cleanup refused=is~converted
        using IDisposable boxing = default(CancellationTokenRegistration);
        // step several: cleanup entity=two refused=`two`~may~not~exist
        using MemoryStream one = new(), two = new();
        // step second_boxed: cleanup refused=is~converted
        using IDisposable plain = new MemoryStream(), boxed = default(CancellationTokenRegistration);
        // step returned: commit refused=an~end~to~observe
        return;
    }

    private static IEnumerable<int> Iterator()
    {
        // step iterator: commit operation=$call refused=in~an~iterator
        Use(10);
        yield break;
    }
}
