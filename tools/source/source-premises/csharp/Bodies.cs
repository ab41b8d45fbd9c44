using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;
using static RulesFormal.Premises.Objection;

namespace RulesFormal.Premises;

/// <summary>The kinds that prescribe a method's whole body.</summary>
internal static class Bodies
{
    private const string Own = "of .NET's own, on the method's own field";

    public static void ExchangeGate(Subject subject)
    {
        var value = Returned(subject);
        Need(value is IBinaryOperation { OperatorMethod: null, OperatorKind: BinaryOperatorKind.Equals or BinaryOperatorKind.NotEquals },
            value.Syntax, "the method must return whether an exchange gave 0");
        var test = (IBinaryOperation)value;
        var (call, old) = test.LeftOperand.ConstantValue.HasValue ? (test.RightOperand, test.LeftOperand) : (test.LeftOperand, test.RightOperand);
        var arguments = OnStorage(subject, call, "Interlocked", "Exchange");
        Need(subject.Storage.Type.SpecialType == SpecialType.System_Int32, subject.Storage.Declaration(), "the field must be an `int`");
        Fields.Constant(arguments[1], 1, "the gate must write 1");
        Fields.Constant(old, 0, "the gate must compare the old value with 0");
        Demand(test.OperatorKind == BinaryOperatorKind.Equals, test.Syntax, "the gate gives true to all but the winner");
    }

    public static void ReferenceRead(Subject subject)
    {
        var value = Returned(subject);
        Need(subject.Storage.Type.IsReferenceType, subject.Storage.Declaration(), "the field must hold a reference");
        Demand(!subject.IsStorage(value), value.Syntax, "the field is read without Volatile.Read");
        OnStorage(subject, value, "Volatile", "Read");
    }

    public static void CasGate(Subject subject)
    {
        var parameter = subject.Method.Parameters.FirstOrDefault(each => each.Name == subject.Premise.Parameter);
        Need(parameter is not null, null, $"`parameter` is `{subject.Premise.Parameter}`, which the method does not have");
        var value = Returned(subject);
        var (tested, isNull) = NullTest(value);
        var stored = Exchanged(subject, tested);
        Need(stored is IParameterReferenceOperation or IObjectCreationOperation or ILiteralOperation, stored.Syntax, "the value must be the parameter itself");
        Demand((stored as IParameterReferenceOperation)?.Parameter.Is(parameter) == true, stored.Syntax, $"the gate stores something other than `{parameter.Name}`");
        Demand(isNull, value.Syntax, "the gate gives true to all but the winner");
    }

    /// <summary>Reads the statements in order: locals, returns if the field was set, the effect, and a last return.</summary>
    public static void CasEffect(Subject subject)
    {
        var locals = new Dictionary<ISymbol, IOperation>(SymbolEqualityComparer.Default);
        IOperation Value(IOperation each) => each.Plain() is ILocalReferenceOperation local ? locals.GetValueOrDefault(local.Local, each) : each.Plain();
        var (statements, effect) = (Statements(subject.Code, subject.Method), subject.Effect);
        IOperation? exchange = null;
        bool hasWon = false, hasRun = false;
        void Evaluate(IOperation value)
        {
            if (value.Threading("Interlocked", "CompareExchange") is not null)
            {
                Need(exchange is null, value.Syntax, "a second exchange is outside the rule");
                var stored = Value(Exchanged(subject, value));
                Demand(!stored.IsNull(), value.Syntax, "the exchange stores null, so the next caller wins too");
                Need(IsNeverNull(stored), value.Syntax, "the exchange may store null: give it a `new`, or `value ?? new ...`");
                exchange = value;
            }
            else if (!IsNeverNull(value)) OnStorage(subject, value, "Volatile", "Read");
        }
        foreach (var statement in statements)
        {
            switch (statement)
            {
                case IVariableDeclarationGroupOperation { Declarations: [{ Declarators: [{ Symbol: { IsRef: false } local, Initializer.Value: var value }] }] } when exchange is null:
                    Evaluate(locals[local] = value.Plain());
                    break;
                case IConditionalOperation { WhenFalse: null, WhenTrue: IReturnOperation or IBlockOperation { Operations: [IReturnOperation] } } early when !hasWon:
                    var (tested, isNull) = NullTest(early.Condition);
                    if (tested is not ILocalReferenceOperation) Evaluate(tested);
                    Need(exchange is null ? Value(tested).Threading("Volatile", "Read") is not null : Value(tested) == exchange, tested.Syntax, "this must test the field's old value");
                    Demand(!isNull, early.Condition.Syntax, "the winner returns here, and the losers go on");
                    var given = early.WhenTrue.DescendantsAndSelf().OfType<IReturnOperation>().First().ReturnedValue;
                    Need(given is null || given.ConstantValue.HasValue || Value(given) == Value(tested), early.Syntax, "a loser must return the old value or a constant");
                    hasWon = exchange is not null;
                    break;
                case IExpressionStatementOperation { Operation: IInvocationOperation call } when call.TargetMethod.Is(effect):
                    Demand(hasWon, call.Syntax, "the effect runs before the losers of the exchange have returned");
                    Demand(!hasRun, call.Syntax, "the effect runs twice");
                    hasRun = true;
                    break;
                case IReturnOperation { ReturnedValue: var last } when last?.Plain() is null or ILocalReferenceOperation or IParameterReferenceOperation or ILiteralOperation:
                    Demand(hasRun, statement.Syntax, "the method returns without the effect");
                    break;
                default:
                    throw new Objection(false, statement.Syntax, $"a statement of the kind `{statement.Kind}` is outside the rule here");
            }
        }
        var body = subject.Code.Body(subject.Method);
        Demand(hasRun, body.Syntax, "the method never runs the effect");
        Need(!effect.MayVanish(), null, "an effect whose calls the compiler may leave out is outside the rule");
        Need(subject.Code.Uses(effect).Count(body.Syntax.Contains) == 1, body.Syntax, "the method names the effect more than once");
        foreach (var each in body.Descendants())
        {
            bool isLent = each is IArgumentOperation { Parameter.RefKind: not RefKind.None, Parent: var call }
                && call != exchange && call.Threading("Volatile", "Read") is null;
            Need(!isLent && !each.IsFunction() && each is not IAssignmentOperation, each.Syntax, "an assignment, a reference or a nested function is outside the rule");
        }
    }

    public static void CallbackEffect(Subject subject)
    {
        var (code, effect, statements) = (subject.Code, subject.Effect, Statements(subject.Code, subject.Method));
        var handing = statements is [var only] ? Called(only) : null;
        Need(handing is not null && handing.TargetMethod.Is(subject.Gate) && subject.IsStorage(handing.Instance), subject.Method.Declaration(), "the body must be one call of `gate` on `storage`");
        Need(subject.Storage.IsReadOnly, subject.Storage.Declaration(), "the helper's field must be readonly");
        Demand(subject.Storage.Type.IsReferenceType, subject.Storage.Declaration(), "the helper is a struct in a readonly field, so each call acts on a copy");
        var handed = handing.Arguments is [{ Value: IDelegateCreationOperation { Target: IMethodReferenceOperation target } }] ? target : null;
        Need(handed is { Method.DeclaredAccessibility: Accessibility.Private } && handed.Instance.IsThis(), handing.Syntax, "the gate's one argument must be a private method of this object");
        var first = Statements(code, handed.Method).Select(Called).FirstOrDefault();
        var calls = code.Uses(effect).Where(use => code.Member(use).ContainingType is var type && Nesting(type).Any(handed.Method.ContainingType.Is)).ToList();
        Demand(first is not null && first.TargetMethod.Is(effect), handed.Method.Declaration(), "the callback does not start with the effect");
        Need(!effect.MayVanish() && first.Descendants().All(each => each is IArgumentOperation or ILiteralOperation or IInstanceReferenceOperation or IFieldReferenceOperation or IParameterReferenceOperation),
            first.Syntax, "the effect must be a plain call on fields, parameters and literals");
        var again = code.Uses(handed.Method).FirstOrDefault(use => !handed.Syntax.Contains(use));
        Demand(again is null, again, "the callback is also used here, without the gate");
        again = calls.FirstOrDefault(use => !first.Syntax.Contains(use));
        Demand(again is null, again, "the effect is also used here, without the gate");
    }

    public static bool IsNeverNull(IOperation value) => value.Plain() switch
    {
        IObjectCreationOperation or IArrayCreationOperation => value.Plain().Type!.IsReferenceType,
        ICoalesceOperation coalesce => coalesce.WhenNull.Plain() is IThrowOperation || IsNeverNull(coalesce.WhenNull),
        var other => other.IsThis() || other.ConstantValue.Value is string,
    };

    private static IEnumerable<INamedTypeSymbol> Nesting(INamedTypeSymbol? type) => type is null ? [] : Nesting(type.ContainingType).Append(type);

    private static IInvocationOperation? Called(IOperation statement) =>
        ((statement as IExpressionStatementOperation)?.Operation ?? (statement as IReturnOperation)?.ReturnedValue) as IInvocationOperation;

    private static IOperation[] Statements(Code code, IMethodSymbol method)
    {
        var body = (IMethodBodyBaseOperation)code.Body(method);
        Need(method is { IsAsync: false, IsIterator: false, IsVirtual: false, MethodKind: not MethodKind.Constructor }, body.Syntax,
            "a constructor, an iterator, and an async or virtual method are outside the rule");
        var block = body.BlockBody ?? body.ExpressionBody;
        Need(block is not null, body.Syntax, "the method has no body");
        return [.. block.Operations];
    }

    private static IOperation Returned(Subject subject)
    {
        var value = Statements(subject.Code, subject.Method) is [IReturnOperation only] ? only.ReturnedValue : null;
        Need(value is not null, subject.Method.Declaration(), "the body must be one `return` and nothing else");
        return value.Plain();
    }

    private static IOperation[] OnStorage(Subject subject, IOperation call, string type, string method)
    {
        var arguments = call.Threading(type, method);
        Need(arguments is not null && subject.IsStorage(arguments[0]), call.Syntax, $"this must be a call of {type}.{method} {Own}");
        return arguments;
    }

    /// <summary>What an exchange against null stores.</summary>
    private static IOperation Exchanged(Subject subject, IOperation call)
    {
        var arguments = OnStorage(subject, call, "Interlocked", "CompareExchange");
        Fields.Null(arguments[2], "the exchange must be against null");
        return arguments[1];
    }

    /// <summary>What a condition compares with null, and whether it holds for null.</summary>
    private static (IOperation Tested, bool IsNull) NullTest(IOperation condition) => condition switch
    {
        IBinaryOperation { OperatorMethod: null, OperatorKind: BinaryOperatorKind.Equals or BinaryOperatorKind.NotEquals } test
            when test.LeftOperand.IsNull() != test.RightOperand.IsNull() && test.Type?.SpecialType == SpecialType.System_Boolean =>
            ((test.LeftOperand.IsNull() ? test.RightOperand : test.LeftOperand).Plain(), test.OperatorKind == BinaryOperatorKind.Equals),
        IIsPatternOperation { Pattern: IConstantPatternOperation constant } test when constant.Value.IsNull() => (test.Value.Plain(), true),
        IIsPatternOperation { Pattern: INegatedPatternOperation { Pattern: IConstantPatternOperation constant } } test when constant.Value.IsNull() => (test.Value.Plain(), false),
        _ => throw new Objection(false, condition.Syntax, "this must be a built-in comparison with null"),
    };
}
