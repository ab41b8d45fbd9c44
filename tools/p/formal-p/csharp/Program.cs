using System;
using System.IO;
using System.Text.Json.Nodes;

namespace Formal.P;

/// <summary>Runs a compiled model on P's runtime, for `formal-p`, and tells it what happened.</summary>
static class Program
{
    static void Main(string[] arguments)
    {
        var request = JsonNode.Parse(File.ReadAllBytes(arguments[0]))!;
        var assembly = (string)request["assembly"]!;
        using var report = new Report((string)request["report"]!);
        if (request["explore"] is { } explore)
        {
            new Explorer(assembly, report).Explore(explore);
        }
        else if (request["replay"] is { } replay)
        {
            new Explorer(assembly, report).Replay((string)replay["test"]!, (string)replay["schedule"]!, (int)replay["window"]!);
        }
        else
        {
            new LogFeeder(assembly, request["observe"]!, report).Run();
        }
        report.Write("finished", []);
        // Foreign code may have left a thread running.
        Environment.Exit(0);
    }
}

/// <summary>One JSON object a line, in a file of its own, so that nothing which a model prints can pose as a finding.</summary>
sealed class Report(string path) : IDisposable
{
    readonly StreamWriter file = new(path) { AutoFlush = true };

    public void Write(string kind, JsonObject fields) => file.Write(new JsonObject { [kind] = fields }.ToJsonString() + "\n");

    public void Dispose() => file.Dispose();
}
