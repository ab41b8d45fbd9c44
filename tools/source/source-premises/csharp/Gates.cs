using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;
using static RulesFormal.Premises.Objection;

namespace RulesFormal.Premises;

/// <summary>The kinds that are about paths. This checks that the graphs tell the whole story.</summary>
internal static class Gates
{
    public static List<Graph> GuardedEffect(Subject subject)
    {
        var (code, method) = (subject.Code, subject.Method);
        var body = code.Body(method);
        var graph = Lower(subject, body, isBound: true);
        List<ISymbol> callers = [subject.Effect];
        for (int next = 0; next < callers.Count; next++)
        {
            foreach (var use in code.Uses(callers[next]))
            {
                bool isInside = body.Syntax.Contains(use);
                Need(!isInside || next == 0, use, $"`{use}` may run the effect, and calls are not followed");
                var caller = code.Member(use) switch
                {
                    IMethodSymbol { AssociatedSymbol: { } property } => property,
                    IMethodSymbol { MethodKind: MethodKind.Constructor } constructor => constructor.ContainingType,
                    var member => member,
                };
                if (!isInside && !callers.Any(each => each.Is(caller))) callers.Add(caller);
            }
        }
        return [graph];
    }

    public static List<Graph> Balanced(Subject subject)
    {
        var body = subject.Code.Body(subject.Method);
        var others = subject.Code.Uses(subject.Storage).Where(use => !body.Syntax.Contains(use))
            .Select(subject.Code.Operation).Select(use => use.Ancestors().LastOrDefault(use)).DistinctBy(root => root.Syntax);
        return [Lower(subject, body, isBound: true), .. others.Select(other => Lower(subject, other, isBound: false))];
    }

    public static List<Graph> BalancedAsync(Subject subject)
    {
        var (code, method, storage) = (subject.Code, subject.Method, subject.Storage);
        var body = code.Body(method);
        Need(method is { IsAsync: true, IsStatic: false } && method.ReturnType.IsTask(), body.Syntax,
            "the method must be an async instance method that returns Task or ValueTask");
        Need(storage is { DeclaredAccessibility: Accessibility.Private, IsReadOnly: true }
            && code.Initializer(storage) is IObjectCreationOperation { Type: { IsSealed: true, IsReferenceType: true } },
            storage.Declaration(), "the gate must be private, readonly, and set by a direct `new` of a sealed class");
        foreach (var each in new[] { subject.Gate, subject.Effect })
        {
            Need(each is { ReturnsVoid: true, IsAsync: false, IsVirtual: false, IsOverride: false, IsAbstract: false, Parameters: [] } && each.Declaration() is not null,
                each.Declaration(), $"`{each.Name}` must be a synchronous, non-virtual void method of the sources, without parameters");
        }
        foreach (var use in code.Uses(storage))
        {
            var reference = code.Operation(use);
            var called = (reference.Parent as IInvocationOperation)?.TargetMethod;
            bool isInside = body.Syntax.Contains(use), isPair = called.Is(subject.Gate) || called.Is(subject.Effect);
            Need(called is not null || reference.Parent is IPropertyReferenceOperation, use, "the gate may be replaced, aliased or returned here");
            Need(isPair || !isInside, use, "the method makes another use of the gate");
            Demand(isInside || !isPair, use, "another method acquires or releases the gate");
        }
        foreach (var operation in body.Descendants())
        {
            Need(!operation.IsFunction(), operation.Syntax, "a nested function could outlive the release");
            Need(operation is not IAwaitOperation || !operation.Type.IsTask(), operation.Syntax, "a task that is another's result could outlive the release");
            if (operation is not IInvocationOperation call) continue;
            Need(call.TargetMethod.MethodKind != MethodKind.DelegateInvoke, call.Syntax, "a call of a delegate is outside the rule");
            bool isAwaited = call.Ancestors().Take(2).OfType<IAwaitOperation>().Any(each => each.Operation.Unconfigured() == call);
            Need(isAwaited || !(call.Type.IsTask() || call.TargetMethod.IsAsync), call.Syntax, "a task that is not awaited directly could outlive the release");
        }
        return [Lower(subject, body, isBound: true)];
    }

    private static Graph Lower(Subject subject, IOperation body, bool isBound)
    {
        var (code, storage) = (subject.Code, subject.Storage);
        Need(!(subject.Gate.MayVanish() || subject.Effect.MayVanish()), null, "a method whose calls the compiler may leave out is outside the rule");
        if (body.Descendants().OfType<ICatchClauseOperation>().FirstOrDefault(clause => clause.Filter is not null) is { } filtered)
        {
            throw new Objection(false, filtered.Filter!.Syntax, "an exception filter is outside the rule");
        }
        bool isCopied = !storage.Type.IsReferenceType && (storage.IsReadOnly || (isBound && subject.Method.IsReadOnly));
        Demand(!isCopied, storage.Declaration(), "the gate is a struct that is read-only here, so each call acts on a copy");
        var flow = new Flow(subject, body, isBound);
        ISymbol[] watched = isBound ? [storage, subject.Gate, subject.Effect] : [storage];
        foreach (var use in watched.SelectMany(code.Uses).Where(use => body.Syntax.Contains(use)))
        {
            var operation = code.Operation(use);
            Need(!operation.Ancestors().Any(Reading.IsFunction), use, $"`{use}` is used inside a lambda or a local function");
            Need(!operation.Ancestors().OfType<IArgumentOperation>().Any(each => each.Parent is IInvocationOperation call && call.TargetMethod.MayVanish()),
                use, $"`{use}` is used in a call that the compiler may leave out");
            bool isPropertyRead = operation.Parent is IPropertyReferenceOperation && subject.IsStorage(operation);
            Need(isPropertyRead || flow.Understood.Contains(use), use,
                $"`{use}` is unreachable, or is used other than in a direct call on the method's own gate, so it may be an alias or be replaced");
        }
        return flow.Graph;
    }
}
