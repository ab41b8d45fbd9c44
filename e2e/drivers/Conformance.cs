// The drivers that test_drivers.py describes, in C#.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text;
using System.Text.Json;
using System.Threading.Tasks;
using RulesFormal.Driver;

var mode = args[0];
var (sum, current) = (0, new object());

if (mode.StartsWith("replay", StringComparison.Ordinal))
{
    new Replay
    {
        Reset = (int total, JsonElement x) => (sum, current) = (total, x),
        Actions =
        {
            ["Add"] = async (int by) =>
            {
                await Task.Delay(1);
                Console.WriteLine("chatter é");
                sum += by;
            },
            ["Echo"] = (JsonElement to) => current = to,
            ["Change"] = Change,
            ["Halve"] = () => current = 0.5,
            ["Twins"] = () => current = new HashSet<int[]> { new[] { 2 }, new[] { 2 } },
            ["TwinKeys"] = () => current = new Dictionary<int[], int> { [[2]] = 0, [[2]] = 0 },
            ["Throw"] = void () => throw new InvalidOperationException("out of luck é"),
            ["Refuse"] = async ValueTask () =>
            {
                await Task.Delay(1);
                throw new InvalidOperationException("out of luck é");
            },
        },
        State = () => new { total = sum, x = current },
    }.Run();
}
else
{
    Oracle.Run(mode == "misreads" ? (Delegate)((int absent) => absent) : Mix);
}

void Change(
    BigInteger big, string text, bool flag, ISet<byte> ids, Dictionary<(int, string), SortedSet<string>> owners, Row row,
    SortedDictionary<int, int> squares, IDictionary<string, long> ages, Colour colour)
{
    ids.Add(0);
    (owners[(0, "z")], squares[0], ages["#b"]) = ([], 0, 2);
    row = row with { Count = row.Count + 1 };
    current = new { big = big + 1, text = text + "é", flag = !flag, ids, owners, row, squares, ages, colour = colour + 1 };
}

object Mix(BigInteger big, int small, string text, IReadOnlyList<BigInteger> items, (bool Flag, Rune Letter) pair, Shape shape)
{
    Console.WriteLine("chatter é");
    if (mode == "throws" && items.Count > 1)
    {
        throw new InvalidOperationException("out of luck é");
    }
    var turned = shape is Box box ? box with { Side = !box.Side } : pair.Flag ? new Box(true, text) : shape;
    return (big, small > 0 ? small : (int?)null, text + (mode == "wrong" ? "e" : "é"), (items.Select(item => item), pair.Letter), turned);
}

enum Colour { Red, Green }

record struct Row(string Name, int Count);

abstract record Shape;

sealed record Dot : Shape;

sealed record Box(bool Side, string Name) : Shape;
