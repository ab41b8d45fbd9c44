using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace RulesFormal.Instrument;

/// <summary>Puts one statement's events around it, on the lines that it already has.</summary>
internal sealed class Rewriter(SemanticModel model, SyntaxNode statement, Edits edits)
{
    private const string Recorder = "global::RulesFormal.Recorder";
    private string before = "", after = "", fault = "", cleanup = "";

    public void Add(Event captured)
    {
        Shapes.Check(model, statement, captured.Point);
        var isRelease = captured.Point is "fault" or "cleanup" && Shapes.IsUsing(statement);
        if (isRelease || captured.Point == "fault")
        {
            var isBare = captured is { Observed: [], Guard: null, Hook: null };
            Refusal.Unless(isBare, "a fault or the release of a resource takes no `observe`, `guard` or `hook`");
        }
        if (isRelease) CheckResourcesExist(captured);
        var code = Build(captured, isAfter: isRelease || captured.Point is not ("invoke" or "fault"));
        if (captured.Point == "invoke") before += code;
        else if (captured.Point == "fault") fault += code;
        else if (isRelease) cleanup += code;
        else after += code;
    }

    public void Finish()
    {
        edits.Before(statement, before + " ");
        if (fault + cleanup == "")
        {
            edits.After(statement.Span, after);
        }
        else if (Shapes.IsUsing(statement))
        {
            LowerUsing();
        }
        else
        {
            edits.Before(statement, "try { ");
            edits.After(statement.Span, $" }} catch {{{fault} throw; }}{after}");
        }
    }

    private string Build(Event captured, bool isAfter)
    {
        var position =
            isAfter && statement is UsingStatementSyntax scope ? scope.Statement.SpanStart : statement.SpanStart;
        var operands = new Operands(model, statement, position);
        var guards =
            captured.Observed.Select(state => state.Guard ?? captured.Guard
                ?? throw new Refusal($"{state.Id} needs a `guard`"));
        var held = guards.Append(captured.Guard).OfType<string>().Select(operands.Guard).Distinct().ToList();
        Refusal.Unless(held.Count <= 1, "the observed fields and the capture do not share one guard");

        var named = $"\"{captured.BindingId}\", \"{captured.Step}\", \"{captured.Point}\"";
        var calls = new List<string> { $" {Recorder}.Event({named})" };
        if (held is [{ Test: { } test }]) calls.Add($"Held({test})");
        foreach (var (key, text) in captured.Identities.Select(pair => (pair[0], pair[1])))
        {
            var value = text == "$call" ? CallVariable() : Exists(operands.Identity(text, held.Count > 0), isAfter);
            calls.Add($"Identity(\"{key}\", {value})");
        }
        var arguments = captured.Arguments.Select(text => Exists(operands.Argument(text, held.Count > 0), isAfter));
        calls.AddRange(arguments.Select(value => $"Argument({value})"));
        foreach (var text in captured.Parameters.Select(pair => pair[1]))
        {
            var value = text == "$call" ? CallVariable() : Exists(operands.Parameter(text, held.Count > 0), isAfter);
            calls.Add($"Parameter({value})");
        }
        foreach (var state in captured.Observed)
        {
            var fields = string.Concat(state.Fields.Select(name => $", \"{name}\""));
            calls.Add($"Observe(\"{state.Id}\", {operands.Observed(state)}{fields})");
        }
        if (captured.Observed.Length > 0) calls.Add($"Guard({held[0].Code})");
        if (captured.Hook != null)
        {
            Refusal.Unless(
                !Shapes.IsInLock(statement) && held.Count == 0,
                "a `hook` that waits inside a `lock` would stop the other threads too");
            calls.Add($"Hook(\"{captured.Hook}\")");
        }
        return string.Join(".", calls) + ".Emit();";
    }

    /// <summary>A local's scope is its whole block, but it has no value before its declaration.</summary>
    private string Exists(string code, bool isAfter)
    {
        var local =
            model.LookupSymbols(statement.SpanStart, name: code.TrimStart('@')).OfType<ILocalSymbol>().FirstOrDefault();
        var isEarly =
            local != null && local.Locations[0].SourceSpan.Start >= (isAfter
                ? statement.Span.End
                : statement.SpanStart);
        Refusal.Unless(!isEarly, $"`{code}` is not declared yet");
        return code;
    }

    /// <summary>The first resource is released even if acquiring a later one fails.</summary>
    private void CheckResourcesExist(Event captured)
    {
        var later = (Shapes.Declaration(statement)?.Variables ?? default).Skip(1).Select(each => each.Identifier);
        var named = captured.Identities.Concat(captured.Parameters).Select(pair => pair[1]).Concat(captured.Arguments);
        var early =
            named.FirstOrDefault(text => later.Any(name => name.ValueText == text.Trim().TrimStart('@')));
        Refusal.Unless(
            early == null,
            $"`{early}` may not exist when an earlier resource is released. Write one `using` for each.");
    }

    private string CallVariable()
    {
        var function = statement.Ancestors().FirstOrDefault(Operands.IsFunction);
        var body = function?.ChildNodes().OfType<BlockSyntax>().FirstOrDefault();
        Refusal.Unless(body != null, "`$call` needs an enclosing function whose body is a block");
        var isIterator =
            body.DescendantNodes(node => !Operands.IsFunction(node)).Any(node => node is YieldStatementSyntax);
        Refusal.Unless(!isIterator, "`$call` is not supported in an iterator, whose body starts after its call");
        var name = $"formalCall{body.SpanStart}";
        edits.Prologue(body.OpenBraceToken.Span.End, $" var {name} = {Recorder}.Call();");
        return name;
    }

    /// <summary>Spells out what the language does for each resource, with the events around its release.</summary>
    private void LowerUsing()
    {
        var (first, isAwaited) = (statement.GetFirstToken(), Shapes.IsAwaitUsing(statement));
        edits.Replace(first, "");
        if (isAwaited) edits.Replace(first.GetNextToken(), "");

        var declaration = Shapes.Declaration(statement);
        var variables = declaration?.Variables ?? default;
        string Resource(int index) => $"formalResource{statement.SpanStart}_{index}";
        string Keep(int index) => $"{(isAwaited ? "var" : "global::System.IDisposable")} {Resource(index)} = ";
        string Protect(int index) => $" {Keep(index)}{variables[index].Identifier.Text}!; try {{";
        string Release(int index)
        {
            // An empty `await using` leaves it to the compiler to choose among a type's `DisposeAsync` methods.
            var call = isAwaited ? $"await using ({Resource(index)}) {{ }}" : $"{Resource(index)}.Dispose();";
            var dispose = $"try {{ {call} }} catch {{{fault} throw; }}{cleanup}";
            return $" }} finally {{ if ({Resource(index)} is {{ }}) {{ {dispose} }} }}";
        }

        foreach (var (index, comma) in variables.GetSeparators().Index())
        {
            edits.Replace(comma, $";{Protect(index)} {string.Join(" ", declaration!.Type.DescendantTokens())} ");
        }
        var last = declaration == null ? 0 : variables.Count - 1;
        var release = string.Concat(Enumerable.Range(0, last + 1).Reverse().Select(Release));
        if (statement is UsingStatementSyntax scope)
        {
            edits.Replace(scope.OpenParenToken, declaration == null ? $"{{ {Keep(0)}(" : "{ ");
            edits.Replace(scope.CloseParenToken, declaration == null ? ")!; try {" : $";{Protect(last)}");
            edits.After(scope.Span, release + " }");
            return;
        }
        edits.After(statement.Span, Protect(last) + after);
        var blockEnd = ((BlockSyntax)statement.Parent!).CloseBraceToken.SpanStart;
        edits.After(TextSpan.FromBounds(statement.SpanStart, blockEnd), release + " ");
    }
}
