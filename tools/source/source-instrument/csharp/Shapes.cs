using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace RulesFormal.Instrument;

/// <summary>Which points can be observed on which statements.</summary>
internal static class Shapes
{
    public static bool IsUsing(SyntaxNode node) =>
        node is UsingStatementSyntax || (node is LocalDeclarationStatementSyntax local
            && local.UsingKeyword != default);

    public static bool IsAwaitUsing(SyntaxNode statement) => statement.GetFirstToken().IsKind(SyntaxKind.AwaitKeyword);

    public static bool IsInLock(SyntaxNode statement) =>
        Operands.Around(statement).Any(node => node is LockStatementSyntax);

    public static void Check(SemanticModel model, SyntaxNode statement, string point)
    {
        var isListed = statement.Parent is BlockSyntax or SwitchSectionSyntax || statement is UsingStatementSyntax;
        Refusal.Unless(isListed, "the statement does not stand directly in a block. Put braces around it.");
        var body = (statement as UsingStatementSyntax)?.Statement;
        var lambda =
            statement.DescendantNodes(node => node != body).OfType<AnonymousFunctionExpressionSyntax>()
                .FirstOrDefault(each => !IsAwaited(each));
        Refusal.Unless(lambda == null, "the statement holds a lambda, which may run at another time");
        if (point is "fault" or "cleanup" && IsUsing(statement))
        {
            CheckUsing(model, statement);
        }
        else if (point == "fault")
        {
            Refusal.Unless(
                statement is ExpressionStatementSyntax,
                "only an expression statement or a `using` can fault here");
            var declares =
                statement.DescendantNodes(node => !Operands.IsFunction(node))
                    .Any(node => node is SingleVariableDesignationSyntax);
            Refusal.Unless(!declares, "the statement declares a variable, which a `try` around it would hide");
            Refusal.Unless(!IsInLock(statement), "the statement is inside a `lock`");
        }
        else if (point == "invoke")
        {
            var isSimple =
                statement is ExpressionStatementSyntax or LocalDeclarationStatementSyntax
                    or ReturnStatementSyntax or ThrowStatementSyntax or SwitchStatementSyntax;
            Refusal.Unless(
                isSimple,
                "only an expression statement, a declaration, `return`, `throw` or `switch` is invoked");
        }
        else
        {
            Refusal.Unless(
                statement is ExpressionStatementSyntax or LocalDeclarationStatementSyntax,
                "only an expression statement or a declaration has an end to observe");
        }
    }

    private static bool IsAwaited(AnonymousFunctionExpressionSyntax lambda)
    {
        SyntaxNode? call =
            lambda.Parent is ArgumentSyntax argument ? argument.Parent?.Parent as InvocationExpressionSyntax : null;
        if (call?.Parent is MemberAccessExpressionSyntax { Name.Identifier.Text: "ConfigureAwait" } configure)
        {
            call = configure.Parent;
        }
        return call?.Parent is AwaitExpressionSyntax;
    }

    private static void CheckUsing(SemanticModel model, SyntaxNode statement)
    {
        Refusal.Unless(!IsInLock(statement), "the `using` is inside a `lock`");
        var declaration = Declaration(statement);
        if (statement is UsingStatementSyntax { Expression: { } value })
        {
            CheckResource(model, value, model.GetTypeInfo(value).Type, IsAwaitUsing(statement));
        }
        foreach (var variable in declaration?.Variables ?? default)
        {
            var type = ((ILocalSymbol)model.GetDeclaredSymbol(variable)!).Type;
            CheckResource(model, variable.Initializer!.Value, type, IsAwaitUsing(statement));
        }
        if (statement.Parent is BlockSyntax block && statement is LocalDeclarationStatementSyntax)
        {
            // The rest of the block moves into a `try`, and these would be out of reach from before it.
            var later =
                block.Statements.Where(each => each.SpanStart > statement.SpanStart)
                    .OfType<LocalFunctionStatementSyntax>();
            var names =
                block.DescendantTokens().Where(token => token.SpanStart < statement.Span.End)
                    .Select(token => token.Text);
            Refusal.Unless(
                !later.Select(each => each.Identifier.Text).Intersect(names).Any(),
                "a local function is declared after the `using` and used before its end");
        }
    }

    private static void CheckResource(SemanticModel model, ExpressionSyntax value, ITypeSymbol? type, bool isAwaited)
    {
        if (isAwaited)
        {
            // `ConfigureAwait` gives this struct, and a copy of it releases the same object.
            var configured =
                model.Compilation.GetTypeByMetadataName("System.Runtime.CompilerServices.ConfiguredAsyncDisposable");
            Refusal.Unless(
                type is { IsReferenceType: true, TypeKind: not TypeKind.Dynamic }
                    || (type != null && SymbolEqualityComparer.Default.Equals(type, configured)),
                $"the resource is a `{type}`, which is not a reference type or the result of `ConfigureAwait`");
        }
        else
        {
            var disposable = model.Compilation.GetSpecialType(SpecialType.System_IDisposable);
            var isDisposable =
                type != null
                    && model.Compilation.ClassifyConversion(type, disposable)
                    is { IsImplicit: true } and ({ IsReference: true } or { IsIdentity: true });
            Refusal.Unless(
                isDisposable,
                $"the resource is a `{type}`, which is not a reference type that implements `IDisposable`");
        }
        Refusal.Unless(
            model.GetConversion(value) is { IsBoxing: false, IsUserDefined: false },
            "the resource is converted, so another object than the acquired one is disposed");
    }

    public static VariableDeclarationSyntax? Declaration(SyntaxNode statement) =>
        (statement as UsingStatementSyntax)?.Declaration ?? (statement as LocalDeclarationStatementSyntax)?.Declaration;
}
