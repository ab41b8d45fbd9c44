using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json.Nodes;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Emit;

namespace Formal.P;

/// <summary>Compiles a model's generated C# with its foreign code.</summary>
static class Assembler
{
    const int MaxErrors = 20;

    public static void Run(JsonNode request)
    {
        // It comes first, so that a machine's own fields precede those of its foreign half.
        var generated = Parse(new Input((string)request["code"]!, "generated.cs"));
        var compilation = CSharpCompilation.Create(
            "Model",
            [generated, .. Input.List(request["foreign"]).Select(Parse)],
            request["references"]!.AsArray().Select(path => MetadataReference.CreateFromFile((string)path!)),
            new CSharpCompilationOptions(
                OutputKind.DynamicallyLinkedLibrary, optimizationLevel: OptimizationLevel.Release, deterministic: true));
        using var assembly = new MemoryStream();
        // Symbols give the position of an exception in foreign code.
        var result = compilation.Emit(assembly, options: new EmitOptions(debugInformationFormat: DebugInformationFormat.Embedded));
        if (!result.Success)
        {
            var foreign = JsonNode.Parse(File.ReadAllBytes((string)request["description"]!))!["foreign"]!.AsArray();
            var errors = result.Diagnostics.Where(each => each.Severity == DiagnosticSeverity.Error).ToList();
            // A fault in foreign code echoes through the code that calls it.
            var own = errors.FindAll(error => error.Location.SourceTree != generated);
            throw new Refusal((own.Count > 0 ? own.Select(Placed) : errors.Select(error => Blamed(error, foreign))).Distinct().Take(MaxErrors));
        }
        File.WriteAllBytes((string)request["assembly"]!, assembly.ToArray());
    }

    static SyntaxTree Parse(Input file) => CSharpSyntaxTree.ParseText(File.ReadAllText(file.Path), path: file.Shown, encoding: Encoding.UTF8);

    static string Placed(Diagnostic error)
    {
        var span = error.Location.GetLineSpan();
        var place = span.IsValid ? $"{span.Path}:{span.StartLinePosition.Line + 1}:{span.StartLinePosition.Character + 1}" : "error";
        return $"{place}: {error.GetMessage()} ({error.Id})";
    }

    static string Blamed(Diagnostic error, IEnumerable<JsonNode?> foreign)
    {
        var line = error.Location.SourceTree!.GetText().Lines.GetLineFromPosition(error.Location.SourceSpan.Start).ToString().Trim();
        var words = error.Location.SourceTree.GetRoot().FindNode(error.Location.SourceSpan).AncestorsAndSelf()
            .TakeWhile(node => node is not Microsoft.CodeAnalysis.CSharp.Syntax.BlockSyntax && node.Span.Length <= line.Length)
            .SelectMany(node => node.DescendantTokens())
            .Select(token => token.Text);
        foreach (var word in words)
        {
            if (foreign.FirstOrDefault(each => (string)each!["name"]! == word)?["location"] is { } at)
            {
                return $"{at["path"]}:{at["line"]}:{at["column"]}: `{word}` is foreign, and no C# file in `srcs` defines it to match: {error.GetMessage()}";
            }
        }
        return $"error: the C# that P made of this model does not compile: {error.GetMessage()} ({error.Id})\n    in: {line}";
    }
}
