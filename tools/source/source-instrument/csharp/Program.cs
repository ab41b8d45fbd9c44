using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.Json;
using Formal.Roslyn;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace RulesFormal.Instrument;

/// <summary>Reads captured statements on standard input, and writes their edits or why there can be none.</summary>
/// <remarks>The other side is csharp.rs in the crate source-instrument.</remarks>
internal static class Program
{
    private static void Main()
    {
        var options = new JsonSerializerOptions { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };
        var question = JsonSerializer.Deserialize<Question>(Console.OpenStandardInput(), options)!;
        var files = question.Texts.Select(file => (file.Key, file.Value));
        var compilation = Compilations.Create(files, question.References, question.Defines);
        var trees = compilation.SyntaxTrees.ToDictionary(tree => tree.FilePath);

        var edits = new Dictionary<string, Edits>();
        var refusals = new List<object[]>();
        foreach (var (number, site) in question.Sites.Index())
        {
            var path = site.Node.Location.Path;
            edits.TryAdd(path, new Edits(question.Texts[path]));
            var statement = Find(trees[path], question.Texts[path], site.Node);
            var rewriter = new Rewriter(compilation.GetSemanticModel(trees[path]), statement, edits[path]);
            foreach (var (index, captured) in site.Events.Index())
            {
                try
                {
                    rewriter.Add(captured);
                }
                catch (Refusal refusal)
                {
                    refusals.Add([number, index, refusal.Message]);
                }
            }
            rewriter.Finish();
        }
        using var output = Console.OpenStandardOutput();
        var answer = new { edits = edits.ToDictionary(file => file.Key, file => file.Value.All), refusals };
        JsonSerializer.Serialize(output, answer);
    }

    private static SyntaxNode Find(SyntaxTree tree, string text, SourceNode wanted)
    {
        var bytes = Encoding.UTF8.GetBytes(text);
        var start = Encoding.UTF8.GetCharCount(bytes, 0, wanted.Bytes.Start);
        var end = Encoding.UTF8.GetCharCount(bytes, 0, wanted.Bytes.End);
        var candidates = tree.GetRoot().FindToken(start).Parent!.AncestorsAndSelf();
        return candidates.First(node => node.Span.End == end && node.Kind().ToString() == wanted.Syntax);
    }
}

internal sealed record Question(
    SortedDictionary<string, string> Texts, string[] References, string[] Defines, Site[] Sites);

internal sealed record Site(SourceNode Node, Event[] Events);

internal sealed record SourceNode(Place Location, ByteRange Bytes, string Syntax);

internal sealed record Place(string Path);

internal sealed record ByteRange(int Start, int End);

internal sealed record Event(
    string BindingId, string Step, string Point, string[][] Identities, string[] Arguments, string[][] Parameters,
    State[] Observed, string? Guard, string? Hook);

internal sealed record State(string Id, Field Field, string? Guard, string? ValueType, string[] Fields);

internal sealed record Field(string Symbol);

/// <summary>Says why something cannot be instrumented soundly.</summary>
internal sealed class Refusal(string cause) : Exception(cause)
{
    public static void Unless([System.Diagnostics.CodeAnalysis.DoesNotReturnIf(false)] bool condition, string cause)
    {
        if (!condition) throw new Refusal(cause);
    }
}
