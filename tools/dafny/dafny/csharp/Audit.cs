using System;
using System.Linq;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>
/// Finds what one file takes on trust. It reads tokens where it can, because `dafny audit` looks only at members, and so
/// misses an `assume` in a constant or after `:|`, an attribute on a module, and all under `{:auto_generated}`.
/// </summary>
sealed class Audit(Program program, Uri root, Outline outline)
{
    public void Report()
    {
        foreach (var token in outline.Tokens())
        {
            if (KindOf(token) is { } kind && outline.Around(token) is var owner && Counts(kind, owner))
            {
                Emit(kind, owner?.Name ?? Records.PathOf(root), token);
            }
        }
        foreach (var owned in Owned.All(program).Where(owned => owned.File == root))
        {
            ReportMissingBodies(owned);
        }
    }

    static string? KindOf(Token token) => token.val switch
    {
        "assume" => "assume",
        "expect" => "expect",
        "decreases" when AfterAttributes(token.Next).val == "*" => "termination",
        "{:" => KindOfAttribute(token.Next.val, token.Next.Next.val == "true" && token.Next.Next.Next.val == "}", token.Prev),
        // `old@Label` has one too.
        "@" when Attributes.TryGetBuiltinAtAttribute(token.Next.val, out _) => token.Next.val switch
        {
            "Axiom" => "axiom",
            "Verify" => "unverified",
            "VerifyOnly" => "only",
            "Synthesize" => "extern",
            "AssumeCrossModuleTermination" => "termination",
            _ => null,
        },
        _ => null,
    };

    static string? KindOfAttribute(string name, bool isTrue, Token before) => name switch
    {
        "axiom" when before.val != "assume" => "axiom",
        "verify" when !isTrue => "unverified",
        "termination" when !isTrue => "termination",
        "AssumeCrossModuleTermination" => "termination",
        "only" => "only",
        "extern" or "synthesize" => "extern",
        "assume_concurrent" or "assumption" => "assume",
        "ignore" or "selective_checking" or "auto_generated" or ['_', ..] => "unverified",
        _ => null,
    };

    static Token AfterAttributes(Token token)
    {
        for (var depth = 0; depth > 0 || token.val == "{:"; token = token.Next)
        {
            depth += token.val is "{:" or "{" ? 1 : token.val == "}" ? -1 : 0;
        }
        return token;
    }

    static bool Counts(string kind, Entry? owner) => kind switch
    {
        // It halts the program, so only a promise to callers can rest on it.
        "expect" => owner?.Node is not MethodOrConstructor { Ens.Count: 0 },
        // On these it only chooses a name.
        "extern" => owner?.Kind is not ("module" or "type"),
        _ => true,
    };

    static void ReportMissingBodies(Owned owned)
    {
        var (declaration, isAbstract) = (owned.Declaration, owned.Module.ModuleKind == ModuleKindEnum.Abstract);
        var isReported = declaration.HasAxiomAttribute || declaration.HasExternAttribute;
        var kind = isAbstract ? "hypothesis" : "bodiless";
        if (!isReported && PromisesWithoutBody(declaration))
        {
            Emit(kind, owned.Name, declaration.NameNode.StartToken);
        }
        foreach (var node in owned.Nodes().Where(node => node is ForallStmt { Body: null } or OneBodyLoopStmt { Body: null }))
        {
            Emit(kind, owned.Name, node.StartToken);
        }
    }

    static bool PromisesWithoutBody(Declaration declaration) => declaration switch
    {
        // Each class that has the trait must give it one.
        MethodOrFunction { IsVirtual: true } => false,
        // With no `ensures` it is an arbitrary function, unless its type may have no value.
        Function { Body: null } function => function.Ens.Count > 0 || !function.ResultType.IsNonempty,
        MethodOrConstructor { Body: null } method => !method.IsGhost || method.Ens.Count > 0 || method.Outs.Count > 0,
        IteratorDecl { Body: null } => true,
        _ => false,
    };

    static void Emit(string kind, string name, Token token) =>
        Records.Emit("finding", new() { ["kind"] = kind, ["name"] = name, ["location"] = Records.At(token) });
}
