using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading;
using _module;

namespace RulesFormal.DafnyOracle;

/// <summary>
/// Compiled with a translated Dafny program, whose `FormalOracle` it calls for each line of its input. A term is written as
/// its number, the count of its items, and then the items.
/// </summary>
static class Serve
{
    // Dafny's functions recurse where other languages loop.
    const int StackBytes = 256 << 20;

    static void Main() => new Thread(Answer, StackBytes).Start();

    static void Answer()
    {
        var replies = Console.Out;
        Console.SetOut(Console.Error);
        while (Console.ReadLine() is { } line)
        {
            replies.WriteLine(Written(__default.FormalOracle(Read(new(line.Split(' '))))));
        }
    }

    static _IFormalTerm Read(Queue<string> words)
    {
        var (number, count) = (BigInteger.Parse(words.Dequeue()), int.Parse(words.Dequeue()));
        var items = Enumerable.Range(0, count).Select(_ => Read(words)).ToArray();
        return FormalTerm.create(number, Dafny.Sequence<_IFormalTerm>.FromArray(items));
    }

    static string Written(_IFormalTerm term) =>
        string.Join(' ', term.dtor_items.Elements.Select(Written).Prepend($"{term.dtor_number} {term.dtor_items.Count}"));
}
