using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>
/// Makes preconditions and type constraints callable. Each becomes a predicate right behind its declaration, where its names
/// mean the same. No line moves, so errors keep their lines.
/// </summary>
sealed class Edits(Program program)
{
    readonly Dictionary<Token, string> replacements = new(ReferenceEqualityComparer.Instance);
    readonly HashSet<Function> compiled = [];

    /// <summary>The keyword of a function that is not ghost.</summary>
    public string Function => program.Options.FunctionSyntax == FunctionSyntaxOptions.Version3 ? "function method" : "function";

    /// <summary>Returns the predicate's qualified name.</summary>
    public string AddPrecondition(MethodOrFunction member, List<Expression> requirements)
    {
        if (requirements.Any(each => each.StartToken.Prev?.val is not ("requires" or ":" or "}")))
        {
            throw new Refusal("a part of its precondition is not written out");
        }
        var open = member.NameNode.StartToken;
        while (open.val != "(")
        {
            open = open.Next;
        }
        var close = open;
        for (var depth = 1; depth > 0; depth += close.val == "(" ? 1 : close.val == ")" ? -1 : 0)
        {
            close = close.Next;
        }
        var modifier = member.EnclosingClass is DefaultClassDecl ? "" : "static ";
        Add(member.EndToken, $"{modifier}{Function} FormalRequires{Text(open, close)}", requirements);
        return member.FullDafnyName[..^member.Name.Length] + "FormalRequires";
    }

    /// <summary>Returns the predicate's qualified name.</summary>
    public string AddConstraint(TopLevelDecl type, BoundVar variable, Expression constraint)
    {
        var bar = constraint.StartToken.Prev;
        if (bar?.val != "|")
        {
            throw new Refusal($"the constraint of {type.FullDafnyName} is not written out");
        }
        var parameter = bar.Prev.pos == variable.NameNode.StartToken.pos
            ? $"{variable.Name}: {variable.Type}"
            : Text(variable.NameNode.StartToken, bar.Prev);
        var generics = type.TypeArgs.Count == 0 ? "" : $"<{string.Join(", ", type.TypeArgs.Select(each => each.Name + "(==)"))}>";
        Add(type.EndToken, $"{Function} FormalIs{type.Name}{generics}({parameter})", [constraint]);
        return type.FullDafnyName[..^type.Name.Length] + "FormalIs" + type.Name;
    }

    void Add(Token last, string head, List<Expression> conjuncts)
    {
        var body = string.Concat(conjuncts.Select(each => $"({Text(each.StartToken, each.EndToken)}) && "));
        replacements[last] = $"{last.val} {head}: bool {{ {body}true }}";
        conjuncts.ForEach(Compile);
    }

    /// <summary>Takes `ghost` from the functions that it calls. Most are ghost only because nothing needed to run them.</summary>
    void Compile(Expression expression)
    {
        foreach (var function in expression.Visit().OfType<FunctionCallExpr>().Select(call => call.Function))
        {
            if (function is { IsGhost: true, Body: not null, Origin.Uri.IsFile: true } && compiled.Add(function))
            {
                for (var token = function.StartToken; token.pos < function.NameNode.StartToken.pos; token = token.Next)
                {
                    if (token.val == "ghost")
                    {
                        replacements[token] = "     ";
                    }
                }
                Compile(function.Body);
            }
        }
    }

    static string Text(Token first, Token last)
    {
        var text = first.val;
        for (var token = first; token.pos < last.pos; token = token.Next)
        {
            var isAdjacent = token.Next.line == token.line && token.Next.col == token.col + token.val.Length;
            text += (isAdjacent ? "" : " ") + token.Next.val;
        }
        return text;
    }

    public void Apply(Uri root, string entryPoint)
    {
        var exports = program.RawModules().SelectMany(module => module.TopLevelDecls).OfType<ModuleExportDecl>();
        foreach (var last in exports.Where(export => export.StartToken.val == "export").Select(export => export.EndToken))
        {
            replacements[last] = last.val + " reveals *";
        }
        foreach (var file in replacements.Where(edit => edit.Key.Uri.IsFile).GroupBy(edit => edit.Key.Uri.LocalPath))
        {
            var lines = File.ReadAllText(file.Key).Split('\n');
            foreach (var (token, text) in file.DistinctBy(edit => edit.Key.pos).OrderByDescending(edit => edit.Key.pos))
            {
                lines[token.line - 1] = lines[token.line - 1].Remove(token.col - 1, token.val.Length).Insert(token.col - 1, text);
            }
            File.WriteAllText(file.Key, string.Join('\n', lines));
        }
        File.AppendAllText(root.LocalPath, "\n" + entryPoint + "\n");
    }
}
