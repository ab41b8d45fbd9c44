using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.FlowAnalysis;
using Microsoft.CodeAnalysis.Operations;
using static Microsoft.CodeAnalysis.OperationKind;

namespace RulesFormal.Premises;

/// <summary>Turns the operations of a block into events.</summary>
internal sealed partial class Flow
{
    private static readonly HashSet<OperationKind> Quiet =
    [
        ExpressionStatement, Argument, Literal, InstanceReference, LocalReference, ParameterReference, FlowCaptureReference,
        FlowAnonymousFunction, IsNull, IsType, CaughtException, Discard, DefaultValue, TypeOf, SizeOf, Tuple, Parenthesized,
        DeclarationExpression, ArrayInitializer, InterpolatedStringText, Interpolation, ConstantPattern, DeclarationPattern,
        DiscardPattern, TypePattern, NegatedPattern, BinaryPattern, RelationalPattern, IsPattern, Utf8String,
    ];

    private static readonly HashSet<OperationKind> Fallible =
    [
        FieldReference, PropertyReference, EventReference, EventAssignment, MethodReference, ArrayElementReference,
        ImplicitIndexerReference, ArrayCreation, ObjectCreation, AnonymousObjectCreation, TypeParameterObjectCreation,
        DelegateCreation, CollectionExpression, Spread, Conversion, Binary, Unary, TupleBinary, CompoundAssignment, Increment,
        Decrement, DeconstructionAssignment, InterpolatedString, Range, Await, RecursivePattern, PropertySubpattern,
        ListPattern, SlicePattern,
    ];

    private readonly IMethodSymbol gate, effect;
    private readonly ILookup<CaptureId, IOperation> captures;
    private readonly Dictionary<object, int?> flags = [];

    /// <summary>The names whose meaning the graph has.</summary>
    public HashSet<SyntaxNode> Understood { get; } = [];

    private bool IsBalance => subject.Premise.Kind.StartsWith("balanced", System.StringComparison.Ordinal);

    private IOperation? Resolved(IOperation? operation) =>
        operation is IFlowCaptureReferenceOperation reference && captures[reference.Id].ToList() is [var only] ? Resolved(only) : operation;

    private void Understand(SyntaxNode syntax)
    {
        var named = syntax is InvocationExpressionSyntax call ? call.Expression : syntax;
        Understood.Add(named is MemberAccessExpressionSyntax access ? access.Name : named);
    }

    /// <summary>The gate's call, if this is one or awaits one.</summary>
    private IInvocationOperation? GateCall(IOperation operation) =>
        (operation is IAwaitOperation awaited ? awaited.Operation.Unconfigured() : operation) is IInvocationOperation call
        && call.TargetMethod.Is(gate) && subject.IsStorage(Resolved(call.Instance)) ? call : null;

    private void Visit(IOperation operation)
    {
        if (operation.ConstantValue.HasValue) return;
        if (GateCall(operation) is { } asked)
        {
            Objection.Need(subject.Premise.When is null, asked.Syntax, "a call of the gate whose outcome is no condition or Boolean local is outside the rule");
            Objection.Need(operation.Type?.SpecialType == SpecialType.System_Void, asked.Syntax, "an acquire must be awaited directly, and one with a result needs `when`");
            Call(asked);
            Emit(asked.Syntax, "gate");
            return;
        }
        switch (operation)
        {
            case IInvocationOperation call:
                Call(call);
                break;
            case IFlowCaptureOperation capture:
                Assign(Slot(capture.Id), capture.Value);
                break;
            case ISimpleAssignmentOperation assignment when Flag(Resolved(assignment.Target)) is { } flag:
                Assign(flag, assignment.Value);
                break;
            case ISimpleAssignmentOperation assignment:
                if (root is IConstructorBodyOperation && subject.IsStorage(Resolved(assignment.Target))) Understand(Resolved(assignment.Target)!.Syntax);
                Visit(assignment.Target);
                Visit(assignment.Value);
                if (!IsQuiet(Resolved(assignment.Target)!)) MayThrow(operation.Syntax);
                break;
            default:
                Objection.Need(Quiet.Contains(operation.Kind) || Fallible.Contains(operation.Kind), operation.Syntax, $"the construct `{operation.Kind}` is outside the rule");
                foreach (var child in operation.ChildOperations) Visit(child);
                if (!IsQuiet(operation)) MayThrow(operation.Syntax);
                if (Flag(Resolved(operation)) is { } changed) Set(operation.Syntax, changed, null);
                break;
        }
    }

    private static bool IsQuiet(IOperation operation) => operation switch
    {
        IFieldReferenceOperation field => field.Instance.IsThis(),
        IConversionOperation conversion => conversion is { OperatorMethod: null, Conversion.IsImplicit: true } && IsSimple(conversion.Operand.Type, orReference: true),
        IBinaryOperation binary => binary is { OperatorMethod: null, IsChecked: false, OperatorKind: not (BinaryOperatorKind.Divide or BinaryOperatorKind.Remainder) } && IsSimple(binary.Type),
        IUnaryOperation unary => unary is { OperatorMethod: null, IsChecked: false } && IsSimple(unary.Type),
        IIncrementOrDecrementOperation step => step is { OperatorMethod: null, IsChecked: false } && IsSimple(step.Type),
        _ => Quiet.Contains(operation.Kind),
    };

    private static bool IsSimple(ITypeSymbol? type, bool orReference = false) =>
        type?.SpecialType is >= SpecialType.System_Boolean and <= SpecialType.System_UInt64
        || (orReference && type is null or { IsReferenceType: true, TypeKind: not TypeKind.Dynamic });

    private void Call(IInvocationOperation call)
    {
        bool isOnStorage = subject.IsStorage(Resolved(call.Instance));
        if (isOnStorage) Understand(Resolved(call.Instance)!.Syntax);
        else if (call.Instance is { } instance) Visit(instance);
        foreach (var argument in call.Arguments) Visit(argument);
        if (isOnStorage && call.TargetMethod.Is(gate)) Understand(call.Syntax);
        else if (call.TargetMethod.Is(effect) && (isOnStorage || !IsBalance))
        {
            Understand(call.Syntax);
            Emit(call.Syntax, "effect");
        }
        else if (isOnStorage && IsBalance)
        {
            bool isOverload = call.TargetMethod.Name == gate.Name || call.TargetMethod.Name == effect.Name;
            Objection.Need(!isOverload, call.Syntax, "another overload of the acquire or the release is outside the rule");
        }
        // The end of a `lock` statement holds its monitor.
        if (!call.IsImplicit || call.Threading("Monitor", "Exit") is null) MayThrow(call.Syntax);
    }

    private int Slot(object key) => (flags[key] = flags.GetValueOrDefault(key) ?? flags.Count).Value;

    /// <summary>The flag of a Boolean local or parameter that nothing changes unseen.</summary>
    private int? Flag(IOperation? operation)
    {
        if (Variable(operation) is not { } variable || operation!.Type?.SpecialType != SpecialType.System_Boolean) return null;
        if (flags.TryGetValue(variable, out int? known)) return known;
        bool isSeen = root.Descendants().Where(each => Variable(each).Is(variable)).All(use =>
            !use.Ancestors().Any(Reading.IsFunction) && !use.IsAliased()
            && use.Parent is not (IArgumentOperation { Parameter.RefKind: not RefKind.None } or IInvocationOperation)
            && !use.Ancestors().OfType<IInvocationOperation>().Any(call => call.TargetMethod.MayVanish()));
        return isSeen ? Slot(variable) : flags[variable] = null;
    }

    private ISymbol? Variable(IOperation? operation) => operation switch
    {
        ILocalReferenceOperation { Local: { RefKind: RefKind.None } local } when local.Declaration() is VariableDeclaratorSyntax => local,
        IParameterReferenceOperation { Parameter: { RefKind: RefKind.None } parameter } when root.Syntax.Contains(parameter.Declaration()) => parameter,
        _ => null,
    };

    private void Set(SyntaxNode at, int flag, bool? value) => Emit(at, new { set = new object?[] { flag, value } });

    private void Assign(int flag, IOperation value)
    {
        bool IsKnown(IOperation each) => each.ConstantValue.HasValue || each is IFlowCaptureReferenceOperation || GateCall(each) is not null
            || (each is IUnaryOperation { OperatorKind: UnaryOperatorKind.Not, OperatorMethod: null } not && IsKnown(not.Operand));
        if (value.Type?.SpecialType != SpecialType.System_Boolean || !IsKnown(value))
        {
            Visit(value);
            Set(value.Syntax, flag, null);
            return;
        }
        var (yes, no) = Test(value);
        ends = [.. After(yes, () => Set(value.Syntax, flag, true)), .. After(no, () => Set(value.Syntax, flag, false))];
    }

    private List<int> After(List<int> start, System.Action lower)
    {
        ends = start;
        lower();
        return ends;
    }

    private (List<int> Yes, List<int> No) Test(IOperation condition)
    {
        if (condition.ConstantValue.Value is bool constant) return constant ? (ends, []) : ([], ends);
        if (condition is IUnaryOperation { OperatorKind: UnaryOperatorKind.Not, OperatorMethod: null } not)
        {
            var (yes, no) = Test(not.Operand);
            return (no, yes);
        }
        var asked = subject.Premise.When is null ? null : GateCall(condition);
        int? flag = condition is IFlowCaptureReferenceOperation capture ? Slot(capture.Id) : Flag(condition);
        if (asked is not null) Call(asked);
        else if (flag is null) Visit(condition);
        var here = ends;
        List<int> Side(bool value) => After(here, () =>
        {
            if (asked is not null) Emit(asked.Syntax, new { outcome = value });
            else if (!condition.IsImplicit) Note(condition.Syntax, $"the condition is {(value ? "true" : "false")}");
            if (flag is not null) Emit(condition.Syntax, new { assume = new object[] { flag, value } });
        });
        return (Side(true), Side(false));
    }
}
