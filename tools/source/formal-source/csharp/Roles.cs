using Microsoft.CodeAnalysis.CSharp;

namespace Formal.Roslyn;

/// <summary>What each kind of node means, in the words of source-index's Role.</summary>
internal static class Roles
{
    public static string Of(SyntaxKind kind) => kind switch
    {
        SyntaxKind.AwaitExpression => "await",
        SyntaxKind.Block => "block",
        SyntaxKind.IfStatement or SyntaxKind.ElseClause or SyntaxKind.SwitchStatement or SyntaxKind.SwitchSection
            or SyntaxKind.SwitchExpressionArm or SyntaxKind.ConditionalExpression => "branch",
        SyntaxKind.InvocationExpression => "call",
        SyntaxKind.CatchClause => "catch",
        SyntaxKind.SimpleLambdaExpression or SyntaxKind.ParenthesizedLambdaExpression
            or SyntaxKind.AnonymousMethodExpression or SyntaxKind.LocalFunctionStatement => "closure",
        SyntaxKind.FinallyClause => "finally",
        SyntaxKind.LockStatement => "lock",
        SyntaxKind.ForStatement or SyntaxKind.ForEachStatement or SyntaxKind.ForEachVariableStatement
            or SyntaxKind.WhileStatement or SyntaxKind.DoStatement => "loop",
        SyntaxKind.ThrowStatement or SyntaxKind.ThrowExpression => "throw",
        SyntaxKind.TryStatement => "try",
        SyntaxKind.UsingStatement => "using",
        SyntaxKind.InterpolatedStringTextToken => "literal",
        _ => "other",
    };
}
