using System.Collections.Concurrent;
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
    private const int MaxThreads = 8;
    private const int StackBytes = 256 << 20;

    private static void Main(string[] arguments) => OnThreads(1, () => Run(arguments[0], arguments[1]));

    /// <summary>Not the pool's, since long chains of operators make deep trees.</summary>
    private static void OnThreads(int count, ThreadStart work)
    {
        var threads = Enumerable.Range(0, count).Select(_ => new Thread(work, StackBytes)).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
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
        var indexes = new List<byte[]>();
        if (errors.Count == 0)
        {
            var trees = compilation.SyntaxTrees.Where((_, index) => files[index].GetProperty("indexed").GetBoolean());
            (indexes, errors) = Index(BoundBodies.KeptBy(compilation), [.. trees]);
        }

        using var output = File.Create(outputPath);
        using var json = new Utf8JsonWriter(output);
        json.WriteStartObject();
        json.WriteNumber("schema_version", SchemaVersion);
        json.WriteStartArray("files");
        foreach (byte[] index in indexes)
        {
            json.WriteRawValue(index, skipInputValidation: true);
            json.Flush();
        }
        json.WriteEndArray();
        json.WriteStartArray("errors");
        errors.ForEach(error => Write(json, error));
        json.WriteEndArray();
        json.WriteEndObject();
    }

    /// <summary>No link reaches into the bodies of the other trees, so only their declarations are bound.</summary>
    private static (List<byte[]>, List<Diagnostic>) Index(Compilation compilation, SyntaxTree[] trees)
    {
        var errors = new ConcurrentBag<Diagnostic>(Errors(compilation.GetDeclarationDiagnostics()));
        var pending = new ConcurrentQueue<int>(Enumerable.Range(0, trees.Length).OrderBy(each => -trees[each].Length));
        var indexes = new byte[trees.Length][];
        OnThreads(System.Math.Min(System.Environment.ProcessorCount, MaxThreads), () =>
        {
            while (pending.TryDequeue(out int next))
            {
                SemanticModel model = compilation.GetSemanticModel(trees[next]);
                Errors(model.GetMethodBodyDiagnostics()).ForEach(errors.Add);
                indexes[next] = errors.IsEmpty ? JsonOf(new FileIndex(model)) : [];
            }
        });
        return (errors.IsEmpty ? [.. indexes] : [], Errors(errors));
    }

    private static byte[] JsonOf(FileIndex index)
    {
        using var bytes = new MemoryStream();
        using (var json = new Utf8JsonWriter(bytes))
        {
            index.Write(json);
        }
        return bytes.ToArray();
    }

    private static List<Diagnostic> Errors(IEnumerable<Diagnostic> diagnostics) =>
        diagnostics.Where(each => each.Severity == DiagnosticSeverity.Error)
            .OrderBy(each => each.Location.SourceTree?.FilePath, System.StringComparer.Ordinal)
            .ThenBy(each => each.Location.SourceSpan.Start)
            .ThenBy(each => each.Id, System.StringComparer.Ordinal)
            .ThenBy(each => each.GetMessage(CultureInfo.InvariantCulture), System.StringComparer.Ordinal)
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
