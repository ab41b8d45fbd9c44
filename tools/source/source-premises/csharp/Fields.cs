using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;
using static RulesFormal.Premises.Objection;

namespace RulesFormal.Premises;

/// <summary>The kinds that are about every use of one field.</summary>
internal static class Fields
{
    public static void Stable(Subject subject)
    {
        var (code, field) = (subject.Code, subject.Storage);
        var calls = subject.Premise.AllowedCalls.Select(id => code.Resolve<IMethodSymbol>(id, "an entry of `allowed_calls`", "method")).ToList();
        var properties = subject.Premise.AllowedProperties.Select(id => code.Resolve<IPropertySymbol>(id, "an entry of `allowed_properties`", "property")).ToList();
        Need(field.ContainingType is { IsReferenceType: true, IsRecord: false }, field.Declaration(), "a field of a struct or a record, which can be copied, is outside the rule");
        Demand(!(field.Type.IsValueType && field.IsReadOnly), field.Declaration(), "the struct is in a readonly field, so each call acts on a copy");
        Need(field.Type.IsValueType ? code.Initializer(field) is null : field.IsReadOnly && code.Initializer(field) is IObjectCreationOperation,
            field.Declaration(), "the field must be a struct without an initializer, or readonly and set by a direct `new`");
        foreach (var use in Uses(subject))
        {
            switch (use.Ancestors().First(each => each is not IConversionOperation))
            {
                case IInvocationOperation call when call.Instance == use:
                    Demand(calls.Any(call.TargetMethod.Is), use.Syntax, $"{call.TargetMethod.OriginalDefinition.GetDocumentationCommentId()} is not in `allowed_calls`");
                    break;
                case IPropertyReferenceOperation property when property.Instance == use:
                    Demand(properties.Any(property.Property.Is), use.Syntax, $"{property.Property.OriginalDefinition.GetDocumentationCommentId()} is not in `allowed_properties`");
                    break;
                case IAssignmentOperation or IArgumentOperation or IVariableInitializerOperation or IReturnOperation:
                    throw new Objection(true, use.Syntax, "the field is replaced, copied or passed on here");
                case var other:
                    throw new Objection(false, use.Syntax, $"a use of the field in the construct `{other.Kind}` is outside the rule");
            }
        }
    }

    public static void Monotonic(Subject subject)
    {
        var field = subject.Storage;
        Need(field.Type.SpecialType == SpecialType.System_Int32, field.Declaration(), "the field must be an `int`");
        if (subject.Code.Initializer(field) is { } start) Constant(start, 0, "the field must start at 0");
        foreach (var call in Atomics(subject))
        {
            var written = call.Threading("Volatile", "Write") ?? call.Threading("Interlocked", "Exchange");
            Demand(written is not null, call.Syntax, "only Volatile.Read, Volatile.Write and Interlocked.Exchange may use the field");
            Constant(written[1], 1, "only 1 may be written");
        }
    }

    public static void ReferenceCell(Subject subject)
    {
        var field = subject.Storage;
        Need(field.Type.IsReferenceType, field.Declaration(), "the field must hold a reference");
        if (subject.Code.Initializer(field) is { } start) Null(start, "the field must start as null");
        foreach (var call in Atomics(subject))
        {
            var exchange = call.Threading("Interlocked", "CompareExchange");
            Demand(exchange is not null, call.Syntax, "only Volatile.Read and Interlocked.CompareExchange may use the field");
            Null(exchange[2], "an exchange must be against null");
        }
    }

    public static void Constant(IOperation value, int wanted, string cause)
    {
        Need(value.ConstantValue.HasValue, value.Syntax, $"{cause}, and this is no constant");
        Demand(Equals(value.ConstantValue.Value, wanted), value.Syntax, cause);
    }

    public static void Null(IOperation value, string cause)
    {
        Need(value.IsNull() || Bodies.IsNeverNull(value), value.Syntax, $"{cause}, and this is no constant");
        Demand(value.IsNull(), value.Syntax, cause);
    }

    /// <summary>The calls of Volatile and Interlocked on the field, but for reads. Any other use is objected to.</summary>
    private static IEnumerable<IInvocationOperation> Atomics(Subject subject)
    {
        foreach (var use in Uses(subject))
        {
            Need(!use.IsAliased(), use.Syntax, "an alias of the field is outside the rule");
            Demand(use.Parent is IArgumentOperation { Parameter.RefKind: not RefKind.None }, use.Syntax, "the field is read or written without Volatile or Interlocked");
            Need(use.Parent.Parent is IInvocationOperation { TargetMethod.ContainingType: var type }
                && (type.IsFramework("System.Threading.Volatile") || type.IsFramework("System.Threading.Interlocked")),
                use.Syntax, "the field is passed by reference to something other than .NET's own Volatile and Interlocked");
            var call = (IInvocationOperation)use.Parent.Parent;
            if (call.Threading("Volatile", "Read") is null) yield return call;
        }
    }

    private static IEnumerable<IOperation> Uses(Subject subject)
    {
        var (code, field) = (subject.Code, subject.Storage);
        Need(field.DeclaredAccessibility == Accessibility.Private, field.Declaration(), "the field must be private, so that all its uses are known");
        var declarations = field.ContainingType.DeclaringSyntaxReferences.Where(_ => field.ContainingType.IsValueType);
        var whole = declarations.SelectMany(each => each.GetSyntax().DescendantNodes()).OfType<ThisExpressionSyntax>()
            .FirstOrDefault(each => each.Parent is not MemberAccessExpressionSyntax);
        Need(whole is null, whole, "the struct that holds the field may be replaced or copied here");
        return code.Uses(field).Select(code.Operation);
    }
}
