using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using Antlr4.Runtime;
using Plang.Compiler;
using Plang.Compiler.Backend;
using Plang.Compiler.TypeChecker;

namespace Formal.P;

/// <summary>Makes PVerifier's queries for UCLID5, closing the gaps through which it would prove what is false.</summary>
static class Proof
{
    /// <summary>Only the command `prove default` has a base case, so a model that has commands must have that one.</summary>
    public static void AddDefaultCommand(List<Source> sources)
    {
        var commands = sources.SelectMany(source => Source.Find<PParser.ProveUsingCmdContext>(source.Tree)).ToList();
        if (commands.Count > 0 && commands.TrueForAll(command => command.goalsDefault is null))
        {
            sources.Add(new Source("(default proof)", "Proof { prove default; }"));
        }
    }

    public static string Queries(CompilerConfiguration job, Scope scope, List<Source> sources, Description description)
    {
        var faults = sources.SelectMany(source => Mistranslated(source.Tree).Select(fault => $"{source.At(fault.Node.Start)}: {fault.Cause}"));
        var (commands, invariants) = (scope.ProofCommands.ToList(), scope.Invariants.ToList());
        var unproved = invariants.Where(each => commands.Count > 0 && !commands.Exists(command => command.Goals.Contains(each)))
            .Select(each => $"{job.LocationResolver.GetLocation(each)}: no `prove` has {each.Name} as a goal");
        var unnamed = commands.Where(command => command.Goals.Concat(command.Premises).Any(each => !each.IsDefault && !invariants.Contains(each)))
            .Select(command => $"{job.LocationResolver.GetLocation(command)}: `prove` and `using` must name invariants, lemmas or theorems");
        if (faults.Concat(unproved).Concat(unnamed).ToList() is { Count: > 0 } errors)
        {
            throw new Refusal(errors);
        }
        // Its premises are all that PVerifier checks in the initial state.
        commands.FindAll(command => command.Goals is [{ IsDefault: true }]).ForEach(command => command.Premises = invariants);

        Console.SetOut(TextWriter.Null);
        var queries = TargetLanguage.GetCodeGenerator(CompilerOutput.PVerifier).GenerateCode(job, scope);
        var trusted = sources.SelectMany(source => Source.Find<ParserRuleContext>(source.Tree).Where(IsTrusted).Select(node => source.At(node.Start)));
        var sendable = Sendable(scope, sources);
        var specs = scope.Machines.Where(machine => machine.IsSpec).ToList();
        var unhandled =
            from spec in specs
            from state in spec.States
            from observed in spec.Observes.Events
            where sendable.Contains(observed.Name) && !state.HasHandler(observed)
            select new JsonArray(description.Named(state, $"{spec.Name}.{state.Name}"), observed.Name);
        return new JsonObject
        {
            ["schema_version"] = 1,
            ["invariants"] = Description.Array(invariants, description.Named),
            ["trusted"] = Description.Array(trusted, place => place),
            ["idle_specs"] = Description.Array(specs.Where(spec => !sendable.Overlaps(spec.Observes.Events.Select(each => each.Name))), description.Named),
            ["unhandled"] = Description.Array(unhandled, pair => pair),
            ["queries"] = Description.Array(queries, query => query.Contents),
        }.ToJsonString();
    }

    /// <summary>The events that some statement sends or announces. One that computes its event may give any.</summary>
    static HashSet<string> Sendable(Scope scope, List<Source> sources)
    {
        var declared = scope.Events.Select(each => each.Name).ToHashSet();
        var named = sources.SelectMany(source => Source.Find<PParser.SendStmtContext>(source.Tree).Select(send => send.@event)
            .Concat(Source.Find<PParser.AnnounceStmtContext>(source.Tree).Select(announce => announce.expr()))).Select(each => each.GetText()).ToHashSet();
        return named.IsSubsetOf(declared) ? named : declared;
    }

    static bool IsTrusted(ParserRuleContext node) =>
        node is PParser.AxiomDeclContext or PParser.AssumeOnStartDeclContext or PParser.AssumeStmtContext or PParser.ForeignFunDeclContext;

    /// <summary>What PVerifier accepts, but gives another meaning or none.</summary>
    static IEnumerable<(ParserRuleContext Node, string Cause)> Mistranslated(PParser.ProgramContext tree)
    {
        foreach (var node in Source.Find<ParserRuleContext>(tree))
        {
            var cause = node switch
            {
                PParser.FunCallStmtContext call when IsMethod(node, call.fun) => "loses what a machine's own function does. Write it in the handler",
                PParser.FunCallExprContext call when IsMethod(node, call.fun) => "loses what a machine's own function does. Write it in the handler",
                PParser.GotoStmtContext or PParser.ReturnStmtContext when !IsLast(node) => "would go on after this statement. Make it the last on its path",
                PParser.StateExitContext => "does not run `exit`",
                PParser.StateEntryContext when Ancestors(node).Any(each => each is PParser.SpecMachineDeclContext) => "does not run a spec's `entry`",
                PParser.EventIdContext handled when handled.iden() is null => "does not run handlers of `halt` and `null`",
                _ => null,
            };
            if (cause is not null)
            {
                yield return (node, $"PVerifier {cause}");
            }
        }
    }

    static IEnumerable<RuleContext> Ancestors(RuleContext node)
    {
        for (var each = node.Parent; each is not null; each = each.Parent)
        {
            yield return each;
        }
    }

    static bool IsMethod(RuleContext call, PParser.IdenContext name) =>
        Ancestors(call).OfType<PParser.MachineBodyContext>().SelectMany(body => body.machineEntry())
            .Any(member => member.funDecl()?.GetRuleContext<PParser.IdenContext>(0).GetText() == name.GetText());

    static bool IsLast(RuleContext statement) => statement.Parent switch
    {
        PParser.FunctionBodyContext body => body.statement()[^1] == statement,
        PParser.CompoundStmtContext block => block.statement()[^1] == statement && IsLast(block),
        PParser.IfStmtContext choice => IsLast(choice),
        _ => false,
    };
}
