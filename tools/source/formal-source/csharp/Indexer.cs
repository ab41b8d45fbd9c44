using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Threading;
using Microsoft.CodeAnalysis;

namespace Formal.Roslyn;

/// <summary>Reads a request, and writes the index that the crate source-index describes.</summary>
internal static class Indexer
{
    private const int SchemaVersion = 1;
    private const int MaxErrors = 50;
    private const int StackBytes = 256 << 20;

    private static void Main(string[] arguments)
    {
        // Long chains of operators make deep trees.
        var thread = new Thread(() => Run(arguments[0], arguments[1]), StackBytes);
        thread.Start();
        thread.Join();
    }

    private static IEnumerable<string> Strings(JsonElement list) =>
        list.EnumerateArray().Select(each => each.GetString()!);

    private static void Run(string requestPath, string outputPath)
    {
        using var document = JsonDocument.Parse(File.ReadAllBytes(requestPath));
        JsonElement request = document.RootElement;
        var files = request.GetProperty("files").EnumerateArray().ToList();
        var compilation = Compilations.Create(
            files.Select(file => (file.GetProperty("path").GetString()!, file.GetProperty("text").GetString()!)),
            Strings(request.GetProperty("references")),
            Strings(request.GetProperty("defines")));
        var errors = Errors(compilation.GetParseDiagnostics());
        errors = errors.Count > 0 ? errors : Errors(compilation.GetDiagnostics());

        using var output = File.Create(outputPath);
        using var json = new Utf8JsonWriter(output);
        json.WriteStartObject();
        json.WriteNumber("schema_version", SchemaVersion);
        json.WriteStartArray("files");
        foreach (var (tree, file) in compilation.SyntaxTrees.Zip(files))
        {
            if (errors.Count == 0 && file.GetProperty("indexed").GetBoolean())
            {
                new FileIndex(compilation.GetSemanticModel(tree)).Write(json);
                json.Flush();
            }
        }
        json.WriteEndArray();
        json.WriteStartArray("errors");
        errors.ForEach(error => Write(json, error));
        json.WriteEndArray();
        json.WriteEndObject();
    }

    private static List<Diagnostic> Errors(IEnumerable<Diagnostic> diagnostics) =>
        diagnostics.Where(each => each.Severity == DiagnosticSeverity.Error)
            .OrderBy(each => each.Location.SourceTree?.FilePath, System.StringComparer.Ordinal)
            .ThenBy(each => each.Location.SourceSpan.Start)
            .ThenBy(each => each.Id, System.StringComparer.Ordinal)
            .Take(MaxErrors)
            .ToList();

    private static void Write(Utf8JsonWriter json, Diagnostic error)
    {
        string advice = error.Id is "CS0234" or "CS0246"
            ? "\nA source_set is compiled alone. Add what declares it to `srcs` or `references`."
            : "";
        json.WriteStartObject();
        json.WriteString("severity", "error");
        json.WriteString("message", $"{error.Id}: {error.GetMessage(CultureInfo.InvariantCulture)}{advice}");
        if (error.Location.IsInSource)
        {
            FileLinePositionSpan place = error.Location.GetLineSpan();
            json.WriteStartObject("location");
            json.WriteString("path", place.Path);
            json.WriteNumber("line", place.StartLinePosition.Line + 1);
            json.WriteNumber("column", place.StartLinePosition.Character + 1);
            json.WriteEndObject();
        }
        json.WriteEndObject();
    }
}
