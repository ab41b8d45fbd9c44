using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>Finds where one file can reach those faults of tools/dafny/known_faults.toml that `Mending` does not cover.</summary>
static class Faults
{
    public static void Report(Program program, Uri root)
    {
        var checksReads = program.Options.Get(MethodOrConstructor.ReadsClausesOnMethods);
        foreach (var owned in Owned.All(program).Where(owned => owned.File == root))
        {
            void Emit(INode? node, string fault)
            {
                if (node is not null)
                {
                    Records.Emit("fault", new() { ["name"] = owned.Name, ["fault"] = fault, ["location"] = Records.At(node.StartToken) });
                }
            }
            Emit(owned.Nodes().FirstOrDefault(MakesUncheckedNewtype), "does not check a newtype's constraint on a collection that is built or updated");
            if (owned.Declaration is Function function)
            {
                Emit(CircularCall(function), "may assume a postcondition that names its own function, in order to prove it");
            }
            if (checksReads && owned.Declaration is MethodOrConstructor method && method.Reads.Expressions?.Exists(each => each.E is WildcardExpr) == false)
            {
                var reading = owned.Nodes().OfType<AllocateArray>().Where(array => array.SubExpressions.SelectMany(Parts).Any(ReadsHeap));
                Emit(reading.FirstOrDefault(), "does not check the `reads` clause in an array's allocation");
            }
        }
    }

    static IEnumerable<Expression> Parts(Expression expression) => expression.DescendantsAndSelf;

    static bool MakesUncheckedNewtype(INode node) =>
        node is SeqConstructionExpr or SeqUpdateExpr && IsConstrained(((Expression)node).Type?.AsNewtype);

    static bool IsConstrained(NewtypeDecl? type) =>
        type is not null && (type.Constraint is not null || type.BaseType.AsSubsetType is not null || IsConstrained(type.BaseType.AsNewtype));

    /// <summary>A call of the function in a `:|` of its postcondition or, if it overrides another, anywhere that Dafny loses track of it.</summary>
    static Expression? CircularCall(Function function)
    {
        var overridden = function.OverriddenFunction;
        IEnumerable<Expression> Blind(Expression part) => part switch
        {
            LetExpr { Exact: false } choice => choice.RHSs,
            _ when overridden is null => [],
            LetExpr let => [let.Body],
            NestedMatchExpr or MatchExpr or SeqConstructionExpr or MemberSelectExpr { Member: ConstantField { Rhs: not null } } => [part],
            _ => [],
        };
        var promised = function.Ens.Concat(overridden?.Ens ?? []).SelectMany(each => Parts(each.E));
        return promised.SelectMany(Blind).SelectMany(Parts).OfType<FunctionCallExpr>().FirstOrDefault(call => call.Function == function || call.Function == overridden);
    }

    static bool ReadsHeap(Expression part) => part switch
    {
        MemberSelectExpr { Member: Field { IsMutable: true } } or MultiSelectExpr or FunctionCallExpr { Function.ReadsHeap: true } => true,
        SeqSelectExpr selection => selection.Seq.Type.IsArrayType,
        LambdaExpr lambda => lambda.Reads.Expressions?.Count > 0,
        _ => part.Resolved is not LambdaExpr && part.Type is { IsArrowType: true, IsArrowTypeWithoutReadEffects: false },
    };
}
