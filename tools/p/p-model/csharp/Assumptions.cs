using System.Collections.Generic;
using System.Linq;
using Plang.Compiler.TypeChecker;
using Plang.Compiler.TypeChecker.AST;
using Plang.Compiler.TypeChecker.AST.Declarations;
using Plang.Compiler.TypeChecker.AST.Expressions;

namespace Formal.P;

/// <summary>In a test's `assume`, P 3.1.0 adds where it should multiply, and so runs the wrong choices of the parameters.</summary>
static class Assumptions
{
    /// <summary>Replaces each `assume` that multiplies with a table of its answers.</summary>
    public static void Mend(Scope scope)
    {
        foreach (var test in scope.SafetyTests.Where(test => Parts(test.AssumeExpr).Any(IsProduct)))
        {
            var read = Parts(test.AssumeExpr).OfType<IVariableRef>().Select(each => each.Variable).Distinct();
            test.AssumeExpr = Table(test, [.. read], []);
        }
    }

    static bool IsProduct(IPExpr expression) => expression is BinOpExpr { Operation: BinOpType.Mul };

    static IEnumerable<IPExpr> Parts(IPExpr expression) => expression switch
    {
        BinOpExpr binary => [binary, .. Parts(binary.Lhs), .. Parts(binary.Rhs)],
        UnaryOpExpr unary => [unary, .. Parts(unary.SubExpr)],
        _ => [expression],
    };

    static IPExpr Table(SafetyTest test, Variable[] open, Dictionary<Variable, IPExpr> chosen)
    {
        if (open is not [var next, .. var rest])
        {
            return Value(test.AssumeExpr, chosen);
        }
        var at = test.SourceLocation;
        IPExpr Row(IPExpr value) => new BinOpExpr(
            at, BinOpType.And, new BinOpExpr(at, BinOpType.Eq, new VariableAccessExpr(at, next), value), Table(test, rest, new(chosen) { [next] = value }));
        return test.ParamExprMap[next.Name].Select(Row).Aggregate((one, other) => new BinOpExpr(at, BinOpType.Or, one, other));
    }

    static IPExpr Value(IPExpr expression, Dictionary<Variable, IPExpr> chosen)
    {
        int Number(IPExpr operand) => ((IntLiteralExpr)Value(operand, chosen)).Value;
        return SimpleExprEval.Eval(chosen, expression switch
        {
            BinOpExpr product when IsProduct(product) => new IntLiteralExpr(checked(Number(product.Lhs) * Number(product.Rhs))),
            BinOpExpr binary => new BinOpExpr(binary.SourceLocation, binary.Operation, Value(binary.Lhs, chosen), Value(binary.Rhs, chosen)),
            UnaryOpExpr unary => new UnaryOpExpr(unary.SourceLocation, unary.Operation, Value(unary.SubExpr, chosen)),
            _ => expression,
        });
    }
}
