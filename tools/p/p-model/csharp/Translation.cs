using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using Plang.Compiler;
using Plang.Compiler.Backend;
using Plang.Compiler.TypeChecker;

namespace Formal.P;

/// <summary>Parses and type-checks P files, and writes the code that a back end makes of them.</summary>
static class Translation
{
    static readonly int[] ProofKeywords =
    [
        PLexer.AXIOM, PLexer.ENSURES, PLexer.EXCEPT, PLexer.EXISTS, PLexer.FLYING, PLexer.FORALL, PLexer.INIT, PLexer.INVARIANT,
        PLexer.IS, PLexer.LEMMA, PLexer.PROOF, PLexer.PROVE, PLexer.PURE, PLexer.REQUIRES, PLexer.SENT, PLexer.TARGETS,
        PLexer.THEOREM, PLexer.USING,
    ];

    public static void Run(JsonNode request)
    {
        var sources = Parse(Input.List(request["srcs"]));
        var backEnd = Enum.Parse<CompilerOutput>((string)request["back_end"]!);
        var job = new CompilerConfiguration { ProjectName = "Model", OutputLanguages = [backEnd] };
        sources.ForEach(RefuseRefinement);
        var written = sources.ToList();
        if (backEnd == CompilerOutput.PVerifier)
        {
            Proof.AddDefaultCommand(sources);
        }
        else
        {
            sources.ForEach(RefuseProofs);
        }
        // Messages, those of assertions among them, take their paths from here. No such file is opened.
        sources.ForEach(source => job.LocationResolver.RegisterRoot(source.Tree, new FileInfo(source.Shown)));

        var scope = Guarded(job, () => Analyzer.AnalyzeCompilationUnit(job, [.. sources.Select(source => source.Tree)]));
        Assumptions.Mend(scope);
        var description = new Description(job.LocationResolver, scope);
        File.WriteAllText((string)request["description"]!, description.Of(written).ToJsonString());
        var code = Guarded(job, () => backEnd == CompilerOutput.PVerifier ? Proof.Queries(job, scope, written, description) : Code(job, scope, backEnd));
        File.WriteAllText((string)request["code"]!, code);
        var own = request["own"]!.AsArray().Select(shown => (string)shown!).ToHashSet();
        File.WriteAllText((string)request["outline"]!, Outline.Of(written.Where(source => own.Contains(source.Shown))).ToJsonString());
    }

    static string Code(CompilerConfiguration job, Scope scope, CompilerOutput backEnd)
    {
        scope.GetAllMethods().ToList().ForEach(IRTransformer.SimplifyMethod);
        var code = TargetLanguage.GetCodeGenerator(backEnd).GenerateCode(job, scope).Single().Contents;
        return backEnd == CompilerOutput.PEx ? PlainJava(code) : code;
    }

    /// <summary>Drops an annotation that needs Lombok, and the import of a package that has no class. Specs get our own base class.</summary>
    static string PlainJava(string code) =>
        Regex.Replace(code, @"^ *(import lombok\.Generated;|import pex\.utils\.\*;|@Generated\b)", "", RegexOptions.Multiline)
            .Replace(" extends PMonitor {", " extends formal.p.WatchedSpec {");

    static List<Source> Parse(List<Input> inputs)
    {
        var (sources, errors) = (new List<Source>(), new List<string>());
        foreach (var input in inputs)
        {
            try
            {
                sources.Add(Source.Read(input));
            }
            catch (Refusal refusal)
            {
                errors.Add(refusal.Message);
            }
        }
        return errors.Count == 0 ? sources : throw new Refusal(errors);
    }

    /// <summary>The back ends that run a model would drop these in silence, or crash on them.</summary>
    static void RefuseProofs(Source source)
    {
        var assumption = Source.Find<PParser.AssumeStmtContext>(source.Tree).FirstOrDefault()?.Start;
        if ((source.Tokens.Find(token => ProofKeywords.Contains(token.Type)) ?? assumption) is { } word)
        {
            throw new Refusal($"{source.At(word)}: `{word.Text}` is a keyword of PVerifier's proofs, which only `p_check(engine = \"pverifier\")` takes in `srcs`");
        }
    }

    /// <summary>P's own message has no position and no cause.</summary>
    static void RefuseRefinement(Source source)
    {
        if (source.Tokens.Find(token => token.Type == PLexer.REFINES) is { } word)
        {
            throw new Refusal($"{source.At(word)}: P parses `refines` tests, but does not implement them");
        }
    }

    /// <summary>P throws some errors and only collects others.</summary>
    static T Guarded<T>(CompilerConfiguration job, Func<T> stage)
    {
        var thrown = new List<string>();
        try
        {
            var result = stage();
            if (!job.Diagnostics.HasErrors)
            {
                return result;
            }
        }
        catch (Exception error) when (error is TranslationException or NotImplementedException or NotSupportedException)
        {
            thrown.Add(error.Message);
        }
        catch (Exception crash) when (crash is not Refusal)
        {
            // It goes on after an error, and may then stumble.
            if (!job.Diagnostics.HasErrors)
            {
                thrown.Add($"P's compiler crashed on this model: {crash}");
            }
        }
        throw new Refusal(job.Diagnostics.Diagnostics.Select(error => error.Message).Concat(thrown).Distinct().Select(Placed));
    }

    static string Placed(string message)
    {
        var parts = Regex.Match(message, @"^\[?(.+?:\d+:\d+)[\]:] *(.*)$", RegexOptions.Singleline);
        return (parts.Success ? $"{parts.Groups[1]}: {parts.Groups[2]}" : $"error: {message}").TrimEnd().Replace("\n", "\n    ");
    }
}
