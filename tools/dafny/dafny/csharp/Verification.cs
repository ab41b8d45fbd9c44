using System;
using System.Linq;
using System.Reactive.Subjects;
using System.Text.Json.Nodes;
using System.Threading.Tasks;
using DafnyDriver.Commands;
using Microsoft.Dafny;
using static RulesFormal.DafnyBridge.Records;

namespace RulesFormal.DafnyBridge;

/// <summary>What `dafny verify` does, with a record for each member's proof. The messages about a proof follow its record.</summary>
static class Verification
{
    public static async Task Run(CliCompilation compilation, ResolutionResult resolution, Uri root, int[] seeds)
    {
        var owned = Owned.All(resolution.ResolvedProgram).Where(each => each.File == root).ToList();
        var scheduled = resolution.CanVerifies!.Values.SelectMany(tree => tree.Values).ToHashSet();
        foreach (var each in owned)
        {
            DropTimeLimits(each.Declaration.Attributes);
            DropTimeLimits((each.Declaration as Function)?.ByMethodDecl?.Attributes);
            if (each.Declaration is ICanVerify { ShouldVerify: true, Origin.IsCopy: false } member && !scheduled.Contains(member))
            {
                EmitRefusal(each.Declaration.NameNode.StartToken, $"Dafny leaves {each.Name} out of its verification.");
            }
        }
        Emit("scheduled", new()
        {
            ["proofs"] = scheduled.Count * Math.Max(seeds.Length, 1),
            ["solver"] = compilation.Options.SolverVersion?.ToString(),
        });
        compilation.Compilation.Updates.Subscribe(update =>
        {
            if (update is BoogieUpdate { BoogieStatus: Microsoft.Boogie.Running } running)
            {
                Emit("proving", new() { ["name"] = running.CanVerify.FullDafnyName });
            }
        });

        var results = new Subject<CanVerifyResult>();
        var summarized = VerifyCommand.ReportVerificationSummary(compilation, results);
        VerifyCommand.ReportVerificationDiagnostics(compilation, results);
        var contradictionsReported = VerifyCommand.ReportProofDependencies(compilation, resolution, results);
        foreach (var seed in seeds.Select(seed => (int?)seed).DefaultIfEmpty(null))
        {
            await foreach (var result in compilation.VerifyAllLazily(seed))
            {
                EmitProof(result, seed);
                results.OnNext(result);
            }
        }
        results.OnCompleted();
        await summarized;
        await contradictionsReported;
    }

    /// <summary>A verdict is cached, so it must not depend on the machine's speed.</summary>
    static void DropTimeLimits(Attributes? attributes)
    {
        foreach (var attribute in attributes.AsEnumerable().Where(each => each.Name == "timeLimit"))
        {
            attribute.Name = "droppedTimeLimit";
        }
    }

    static void EmitProof(CanVerifyResult result, int? seed)
    {
        var runs = result.Results.Select(each => each.Result).ToList();
        Emit("proof", new()
        {
            ["name"] = result.CanVerify.FullDafnyName,
            ["location"] = At(result.CanVerify.NavigationRange.StartToken),
            ["seed"] = seed,
            ["outcomes"] = new JsonArray([.. runs.Select(run => run.Outcome.ToString()).Order()]),
            // Dafny searches no function's postcondition for contradictory assumptions.
            ["promises_nothing"] = result.CanVerify is not (MethodOrConstructor { Ens.Count: > 0 } or IteratorDecl or Function { ByMethodDecl: not null }),
            ["obligations"] = runs.Sum(run => run.Asserts.Count),
            ["resources"] = runs.Sum(run => (long)run.ResourceCount),
        });
    }
}
