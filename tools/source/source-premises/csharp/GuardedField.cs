using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;
using static RulesFormal.Premises.Objection;

namespace RulesFormal.Premises;

/// <summary>Lowers each touch of a field. Only <c>lock</c> may take the guard, so what encloses a touch decides it.</summary>
internal sealed class GuardedField(Subject subject)
{
    private readonly Code code = subject.Code;
    private readonly IFieldSymbol field = subject.Storage;
    private readonly List<IMethodSymbol> helpers = [];

    /// <summary>Null for <c>this</c>.</summary>
    private IFieldSymbol? guard;

    public List<Graph> Graphs()
    {
        Need(field.ContainingType.IsReferenceType, field.Declaration(), "a field of a struct, which can be copied, is outside the rule");
        Need(!field.ContainingType.IsRecord, field.Declaration(), "a field of a record, which generated members read, is outside the rule");
        FindGuard(subject.Premise.Guard);
        foreach (string name in subject.Premise.RequiresGuard)
        {
            var found = field.ContainingType.GetMembers().OfType<IMethodSymbol>().Where(each => each.Name == name || each.GetDocumentationCommentId() == name).ToList();
            Need(found.Count > 0, null, $"`requires_guard` has `{name}`, which is no method of {field.ContainingType.Name}");
            Need(found.All(each => each is { DeclaredAccessibility: Accessibility.Private, IsAsync: false, IsIterator: false }), found[0].Declaration(),
                "a method in `requires_guard` must be private, and neither async nor an iterator");
            helpers.AddRange(found);
        }
        return [.. helpers.Prepend<ISymbol>(field).SelectMany(code.Uses).Select(Lower).OfType<Graph>()];
    }

    private void FindGuard(string written)
    {
        if (written != "this")
        {
            guard = field.ContainingType.GetMembers().OfType<IFieldSymbol>()
                .FirstOrDefault(each => written == each.Name || written == "this." + each.Name || written == each.GetDocumentationCommentId());
            Need(guard is { IsReadOnly: true, Type.IsReferenceType: true }, field.Declaration(), $"the guard `{written}` must be `this`, or a readonly field beside `{field.Name}`");
            foreach (var use in code.Uses(guard))
            {
                var parent = code.Operation(use).Ancestors().First(each => each is not (IConversionOperation or IArgumentOperation));
                bool isKnown = parent is ILockOperation || new[] { "Wait", "Pulse", "PulseAll", "IsEntered" }.Any(name => parent.Threading("Monitor", name) is not null)
                    || (parent is ISimpleAssignmentOperation assignment && assignment.Target.IsOwn(guard));
                Need(isKnown, use, "the guard is used other than by `lock`, so it may be taken or given up unseen");
            }
        }
        Need(!field.IsStatic || guard is { IsStatic: true }, field.Declaration(), "a static field needs a static guard");
        foreach (var declaration in field.ContainingType.DeclaringSyntaxReferences.Select(each => each.GetSyntax()).Where(_ => guard is null))
        {
            foreach (var call in declaration.DescendantNodes().OfType<InvocationExpressionSyntax>())
            {
                Need(code.Model(call).GetOperation(call).Threading("Monitor", "Exit") is null, call, "`Monitor.Exit` may give up the guard unseen");
            }
        }
    }

    private bool IsGuard(IOperation locked) => guard is null ? locked.Plain().IsThis() : locked.Plain().IsOwn(guard);

    private Graph? Lower(SimpleNameSyntax use)
    {
        var touch = code.Operation(use);
        bool isOwn = touch is IInvocationOperation call ? call.Instance.IsThis() || (call.Instance is null && field.IsStatic) : touch.IsOwn(field);
        Need(isOwn, use, $"`{use}` is used other than directly on the method's own object");
        var whole = touch;
        while (whole.Parent is IFieldReferenceOperation outer && whole.Type is { IsReferenceType: false }) whole = outer;
        bool isKept = whole.Parent is IArgumentOperation { Parameter.RefKind: not RefKind.None, Parent: var callee }
            && (callee is not IInvocationOperation { TargetMethod.RefKind: RefKind.None } || callee.Type is { IsRefLikeType: true } or IPointerTypeSymbol);
        Need(!whole.IsAliased() && !isKept, use, "an alias of the field is outside the rule");

        var around = touch.Ancestors().TakeWhile(each => !each.IsFunction()).ToList();
        bool isNested = touch.Ancestors().Any(Reading.IsFunction);
        var held = around.OfType<ILockOperation>().FirstOrDefault(each => IsGuard(each.LockedValue) && each.Body.Syntax.Contains(use));
        Need(held is not null || !isNested, use, $"`{use}` is used inside a lambda or a local function that does not take the guard itself");
        Need(held?.Descendants().Any(each => each.Kind == OperationKind.YieldReturn) != true, use, "`yield return` under the guard is outside the rule");
        var member = code.Member(use);
        // No other thread has the object yet.
        if (!isNested && member.IsStatic == field.IsStatic && member.ContainingType.Is(field.ContainingType)
            && member is IFieldSymbol or IMethodSymbol { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor })
        {
            return null;
        }
        var graph = new Graph(use.SyntaxTree.FilePath, [], false, helpers.Any(helper => helper.Is(member)));
        int last = graph.Add([], new { note = "enters" }, touch.Ancestors().Last().Syntax.GetLocation());
        foreach (var other in around.OfType<ILockOperation>().Reverse())
        {
            last = graph.Add([last], other == held ? "gate" : new { note = "locks something else" }, other.Syntax.GetLocation());
        }
        graph.Add([last], "touch", use.GetLocation());
        return graph;
    }
}
