using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using System.Threading;

namespace Formal.P;

/// <summary>A file that the action reads, and the name by which a person knows it.</summary>
sealed record Input(string Path, string Shown)
{
    public static List<Input> List(JsonNode? files) =>
        [.. files!.AsArray().Select(file => new Input((string)file!["path"]!, (string)file["shown"]!))];
}

/// <summary>Faults in the user's files, each already in the form `path:line:column: cause`.</summary>
sealed class Refusal(IEnumerable<string> errors) : Exception(string.Join("\n", errors))
{
    public Refusal(string error) : this([error]) { }
}

/// <summary>The two build actions of a P model. `p compile` does the same, but through MSBuild and a package restore.</summary>
static class Program
{
    // P's compiler recurses once for each operand of a long expression.
    const int StackBytes = 256 << 20;

    static int Main(string[] arguments)
    {
        var exitCode = 1;
        var worker = new Thread(() => exitCode = Run(JsonNode.Parse(File.ReadAllBytes(arguments[0]))!), StackBytes);
        worker.Start();
        worker.Join();
        return exitCode;
    }

    static int Run(JsonNode request)
    {
        try
        {
            if (request["translate"] is { } translate)
            {
                Translation.Run(translate);
            }
            else
            {
                Assembler.Run(request["assemble"]!);
            }
            return 0;
        }
        catch (Refusal refusal)
        {
            Console.Error.WriteLine(refusal.Message);
            return 1;
        }
    }
}
