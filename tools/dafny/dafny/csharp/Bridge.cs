using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;
using System.Threading.Tasks;
using DafnyDriver.Commands;
using Microsoft.Dafny;
using static RulesFormal.DafnyBridge.Records;

namespace RulesFormal.DafnyBridge;

/// <summary>Has Dafny read its ordinary command line, and then steers the compilation that results.</summary>
static class Bridge
{
    public static async Task<int> Serve(string dafnyDirectory, string requestText)
    {
        var request = JsonNode.Parse(requestText)!;
        string[] Texts(string name) => [.. request[name]!.AsArray().Select(each => (string)each!)];
        var (mode, roots) = ((string)request["mode"]!, Texts("roots"));
        string[] flags = [.. Texts("flags"), "--prelude", Path.Combine(dafnyDirectory, "DafnyPrelude.bpl")];
        int[] seeds = [.. request["seeds"]!.AsArray().Select(each => (int)each!)];

        RuntimeHelpers.RunClassConstructor(typeof(DafnyBackwardsCompatibleCli).TypeHandle);
        var translation = new Translation((string?)request["function"] ?? "");
        var verify = DafnyNewCli.RootCommand.Subcommands.Single(command => command.Name == "verify");
        DafnyNewCli.SetHandlerUsingDafnyOptionsContinuation(verify, async (options, _) =>
        {
            var compilation = Begin(options, solves: mode == "verify");
            var (parsed, resolution) = (await compilation.Compilation.ParsedProgram, await compilation.Resolution);
            if (parsed is not null && resolution is { HasErrors: false })
            {
                var (root, program) = (options.CliRootSourceUris.Single(), resolution.ResolvedProgram);
                var outline = new Outline(parsed, root);
                var included = program.Compilation.Includes.Select(include => include.IncludedFilename);
                var files = included.Append(root).Distinct().Select(uri => (JsonNode)PathOf(uri));
                Emit("resolved", new() { ["files"] = new JsonArray([.. files]) });
                switch (mode)
                {
                    case "resolve":
                        outline.Report();
                        break;
                    case "verify":
                        new Audit(program, root, outline).Report();
                        Isolation.Report(program, root);
                        Faults.Report(program, root);
                        await Verification.Run(compilation, resolution, root, seeds);
                        break;
                    default:
                        Isolation.Report(program, root);
                        translation.Prepare(program, root);
                        break;
                }
            }
            return await compilation.GetAndReportExitCode();
        });

        foreach (var root in roots)
        {
            await RunDafny(["verify", root, .. flags]);
        }
        if (translation.IsPrepared)
        {
            await RunDafny([.. Translation.Command, roots.Single(), .. flags]);
        }
        Emit("finished", new() { ["version"] = typeof(DafnyOptions).Assembly.GetName().Version?.ToString(3) });
        return 0;
    }

    static CliCompilation Begin(DafnyOptions options, bool solves)
    {
        var compilation = CliCompilation.Create(options);
        Mending.Install(compilation.Compilation);
        compilation.Compilation.ShouldProcessSolverOptions = solves;
        compilation.Compilation.Updates.Subscribe(update =>
        {
            if (update is NewDiagnostic { Diagnostic: { Level: not ErrorLevel.Info } diagnostic })
            {
                EmitDiagnostic(diagnostic);
            }
            else if (update is InternalCompilationException crash)
            {
                Emit("crash", new() { ["message"] = crash.Exception.ToString() });
            }
        });
        compilation.Start();
        return compilation;
    }

    static async Task RunDafny(string[] arguments)
    {
        var printed = new StringWriter();
        var writer = TextWriter.Synchronized(printed);
        var code = await DafnyBackwardsCompatibleCli.MainWithWriters(writer, writer, TextReader.Null, arguments);
        Emit("exit", new() { ["code"] = code, ["printed"] = printed.ToString() });
    }
}
