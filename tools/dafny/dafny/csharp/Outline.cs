using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

sealed record Entry(string Name, string Kind, Token First, Token Last, INode Node);

/// <summary>What one file declares, as it was parsed.</summary>
sealed class Outline
{
    readonly Uri file;
    readonly List<Entry> entries = [];

    public Outline(Program parsed, Uri file)
    {
        this.file = file;
        AddContents(parsed.DefaultModuleDef, "");
    }

    /// <summary>Every token of the file.</summary>
    public IEnumerable<Token> Tokens()
    {
        var token = entries.FirstOrDefault()?.First;
        while (token?.Prev is { line: > 0 })
        {
            token = token.Prev;
        }
        for (; token is not null; token = token.Next)
        {
            yield return token;
        }
    }

    /// <summary>The innermost declaration around a token.</summary>
    public Entry? Around(Token token) =>
        entries.Where(entry => entry.First.pos <= token.pos && token.pos <= entry.Last.pos).MaxBy(entry => entry.First.pos);

    public void Report()
    {
        foreach (var entry in entries.OrderBy(entry => entry.First.pos))
        {
            Records.Emit("declaration", new()
            {
                ["name"] = entry.Name,
                ["kind"] = entry.Kind,
                ["arity"] = (entry.Node as MethodOrFunction)?.Ins.Count ?? 0,
                ["first"] = Records.At(entry.First),
                ["last"] = Records.At(entry.Last),
            });
        }
    }

    void AddContents(ModuleDefinition module, string prefix)
    {
        foreach (var nested in module.PrefixNamedModules)
        {
            AddModule(nested.Module, prefix + string.Concat(nested.Parts.Select(part => part.val + ".")));
        }
        foreach (var declaration in module.TopLevelDecls)
        {
            var inner = declaration is DefaultClassDecl ? prefix : prefix + declaration.Name + ".";
            if (declaration is LiteralModuleDecl literal)
            {
                AddModule(literal, prefix);
            }
            else if (declaration is not (DefaultClassDecl or ModuleDecl))
            {
                Add(prefix + declaration.Name, "type", declaration);
            }
            foreach (var member in (declaration as TopLevelDeclWithMembers)?.Members ?? [])
            {
                Add(inner + member.Name, KindOf(member), member);
            }
        }
    }

    void AddModule(LiteralModuleDecl module, string prefix)
    {
        Add(prefix + module.Name, "module", module.ModuleDef);
        AddContents(module.ModuleDef, prefix + module.Name + ".");
    }

    void Add(string name, string kind, INode node)
    {
        if (node.StartToken.Uri != file)
        {
            return;
        }
        // A declaration's range leaves out the @-attributes before it.
        var attributes = ((node as IAttributeBearingDeclaration)?.Attributes).AsEnumerable();
        var first = attributes.OfType<UserSuppliedAtAttribute>().Select(attribute => attribute.AtSign.ReportingRange.StartToken)
            .Append(node.StartToken).MinBy(token => token.pos)!;
        // The fields of `var a, b` start together.
        first = first.Prev?.val == "," ? entries[^1].First : first;
        entries.Add(new(name, kind, first, node.EndToken, node));
    }

    static string KindOf(MemberDecl member) => member switch
    {
        Lemma or TwoStateLemma or ExtremeLemma => "lemma",
        Predicate or TwoStatePredicate or ExtremePredicate => "predicate",
        Function => "function",
        MethodOrConstructor => "method",
        _ => "field",
    };
}
