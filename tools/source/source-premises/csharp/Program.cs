using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Text.Json;
using Formal.Roslyn;
using Microsoft.CodeAnalysis;

namespace RulesFormal.Premises;

/// <summary>Reads premises on standard input, and writes for each its graphs or what is wrong with its shape.</summary>
/// <remarks>The other side is lib.rs in the crate source-premises, which also has the rules for graphs.</remarks>
internal static class Program
{
    private static void Main()
    {
        var options = new JsonSerializerOptions { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };
        var question = JsonSerializer.Deserialize<Question>(Console.OpenStandardInput(), options)!;
        var files = question.Texts.Select(file => (file.Key, file.Value));
        var code = new Code(Compilations.Create(files, question.References, question.Defines));
        using var output = Console.OpenStandardOutput();
        JsonSerializer.Serialize(output, question.Tasks.Select(task => Answer(code, task)), options);
    }

    private static Lowered Answer(Code code, Job task)
    {
        try
        {
            return new Lowered(Check(new Subject(code, task)), []);
        }
        catch (Objection objection)
        {
            return new Lowered([], [new Finding(objection.IsViolation, objection.At ?? task.Source.Node.Location, objection.Message)]);
        }
    }

    private static List<Graph> Check(Subject subject)
    {
        switch (subject.Premise.Kind)
        {
            case "guarded-effect" or "guarded-try-effect": return Gates.GuardedEffect(subject);
            case "balanced-gate": return Gates.Balanced(subject);
            case "balanced-async-gate": return Gates.BalancedAsync(subject);
            case "guarded-field": return new GuardedField(subject).Graphs();
            case "stable-storage": Fields.Stable(subject); break;
            case "monotonic-int32": Fields.Monotonic(subject); break;
            case "reference-cell": Fields.ReferenceCell(subject); break;
            case "atomic-exchange-gate": Bodies.ExchangeGate(subject); break;
            case "reference-read": Bodies.ReferenceRead(subject); break;
            case "reference-cas-gate": Bodies.CasGate(subject); break;
            case "reference-cas-effect": Bodies.CasEffect(subject); break;
            case "callback-effect": Bodies.CallbackEffect(subject); break;
            default: throw new Objection(false, null, $"C# has no kind {subject.Premise.Kind}");
        }
        return [];
    }
}

internal sealed record Question(SortedDictionary<string, string> Texts, string[] References, string[] Defines, Job[] Tasks);

internal sealed record Job(Premise Premise, SourceEnd Source);

internal sealed record Premise(
    string Kind, string Storage, string Gate, string Effect, bool? When, string Guard, string[] RequiresGuard,
    string Parameter, string[] AllowedCalls, string[] AllowedProperties);

internal sealed record SourceEnd(string Symbol, SourceNode Node);

internal sealed record SourceNode(Place Location);

internal sealed record Place(string Path, int Line, int Column)
{
    public static Place Of(Location location)
    {
        var span = location.GetLineSpan();
        return new Place(span.Path, span.StartLinePosition.Line + 1, span.StartLinePosition.Character + 1);
    }
}

internal sealed record Lowered(List<Graph> Graphs, Finding[] Findings);

internal sealed record Finding(bool IsViolation, Place Location, string Message);

internal sealed record Node(object Event, int Line, int Column, List<int> Next);

internal sealed record Graph(string Path, List<Node> Nodes, bool IsBound, bool StartsHeld)
{
    /// <summary>Adds a node after <paramref name="ends"/>, and returns its number.</summary>
    public int Add(IEnumerable<int> ends, object happening, Location? at)
    {
        var place = at is null ? new Place(Path, 0, 0) : Place.Of(at);
        foreach (int end in ends) Nodes[end].Next.Add(Nodes.Count);
        Nodes.Add(new Node(happening, place.Line, place.Column, []));
        return Nodes.Count - 1;
    }
}

/// <summary>Says why a premise does not pass. Without a place, it is about the link.</summary>
internal sealed class Objection(bool isViolation, SyntaxNode? at, string cause) : Exception(cause)
{
    public bool IsViolation => isViolation;

    public Place? At => at is null ? null : Place.Of(at.GetLocation());

    /// <summary>The premise is undecided unless the code has this shape.</summary>
    public static void Need([DoesNotReturnIf(false)] bool condition, SyntaxNode? at, string cause)
    {
        if (!condition) throw new Objection(false, at, cause);
    }

    /// <summary>The premise is violated unless this holds.</summary>
    public static void Demand([DoesNotReturnIf(false)] bool condition, SyntaxNode? at, string cause)
    {
        if (!condition) throw new Objection(true, at, cause);
    }
}
