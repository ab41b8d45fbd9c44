using System.Numerics;

public enum Colour { Red, Green }

public abstract record Tree;

public sealed record Leaf : Tree;

public sealed record Node(Tree Left, byte Weight, Tree Right) : Tree;

static class Shapes
{
    static BigInteger? Mix(List<BigInteger> sorted, Tree tree, string text, (bool, Colour) pair, long? scale, out (Tree, string, Colour) echo, out int width)
    {
        Console.WriteLine("noise");
        (echo, width) = ((tree, text + "é", pair.Item1 ? pair.Item2 : Colour.Red), text.EnumerateRunes().Count());
        // These differ from Dafny's results unless every input meets the precondition and its types' constraints.
        width += tree.ToString().Contains("= 7") ? 1 : 0;
        return sorted.Count == 0 ? null : sorted.Max() * (scale ?? 1);
    }
}
