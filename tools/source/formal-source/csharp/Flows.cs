using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Formal.Roslyn;

/// <summary>In the order of source-index's Flow.</summary>
internal enum Flow
{
    Read, Same, Name, Owner, Indexed, Dereferenced, Lent, Borrowed, Wrapped, Callee, Argument, Parameter, Returned,
    Value, Iterated, Assigned, Declared, Key, Lost,
}

/// <summary>What becomes of each node's value in its parent.</summary>
internal static class Flows
{
    public static Flow Of(SyntaxToken token) => (token.Kind(), token.Parent) switch
    {
        (SyntaxKind.IdentifierToken, SimpleNameSyntax) => Flow.Name,
        (SyntaxKind.IdentifierToken, VariableDeclaratorSyntax or ForEachStatementSyntax) => Flow.Declared,
        (SyntaxKind.ThisKeyword or SyntaxKind.BaseKeyword, InstanceExpressionSyntax) => Flow.Name,
        (SyntaxKind.ThisKeyword or SyntaxKind.BaseKeyword, ConstructorInitializerSyntax) => Flow.Callee,
        (SyntaxKind.NewKeyword, BaseObjectCreationExpressionSyntax) => Flow.Callee,
        _ => Flow.Read,
    };

    public static Flow Of(SemanticModel model, SyntaxNode node)
    {
        if (IsAssigned(node))
        {
            return Flow.Assigned;
        }
        Flow flow = ByShape(node);
        bool isHandedOn = flow is Flow.Value or Flow.Returned or Flow.Wrapped or Flow.Lost
            || (flow == Flow.Same && node.Parent is ArgumentSyntax or EqualsValueClauseSyntax);
        if (!(isHandedOn || flow is Flow.Owner or Flow.Iterated) || node is not ExpressionSyntax or RefExpressionSyntax)
        {
            return flow;
        }
        TypeInfo type = model.GetTypeInfo(node);
        return IsFixed(type.Type) || (isHandedOn && (IsCopied(type.Type) || IsReadOnlyView(type.ConvertedType)))
            ? Flow.Read
            : flow;
    }

    private static bool IsAssigned(SyntaxNode place) => place.Parent switch
    {
        AssignmentExpressionSyntax assignment => assignment.Left == place,
        ArgumentSyntax { Parent: TupleExpressionSyntax tuple } => IsAssigned(tuple),
        ForEachVariableStatementSyntax loop => loop.Variable == place,
        var parent => parent?.Kind() is SyntaxKind.PreIncrementExpression or SyntaxKind.PreDecrementExpression
            or SyntaxKind.PostIncrementExpression or SyntaxKind.PostDecrementExpression,
    };

    private static Flow ByShape(SyntaxNode node) => node.Parent switch
    {
        MemberAccessExpressionSyntax access => access.Name == node ? Flow.Name : Flow.Owner,
        MemberBindingExpressionSyntax => Flow.Name,
        ConditionalAccessExpressionSyntax access => access.Expression == node ? Flow.Owner : Flow.Same,
        ElementAccessExpressionSyntax access when access.Expression == node => Flow.Indexed,
        InvocationExpressionSyntax call when call.Expression == node => Flow.Callee,
        ArgumentSyntax argument when argument.Expression == node =>
            argument.RefKindKeyword.Kind() is SyntaxKind.RefKeyword or SyntaxKind.OutKeyword ? Flow.Lent : Flow.Same,
        ArgumentListSyntax => Flow.Argument,
        ParameterListSyntax => Flow.Parameter,
        SimpleLambdaExpressionSyntax lambda when lambda.Parameter == node => Flow.Parameter,
        LambdaExpressionSyntax lambda when lambda.ExpressionBody == node => Flow.Returned,
        ReturnStatementSyntax or ArrowExpressionClauseSyntax => Flow.Returned,
        RefExpressionSyntax => Flow.Lent,
        AssignmentExpressionSyntax assignment when assignment.OperatorToken.Text is "=" or "??=" => Flow.Value,
        VariableDeclaratorSyntax or PropertyDeclarationSyntax when node is EqualsValueClauseSyntax => Flow.Value,
        IsPatternExpressionSyntax test => test.Expression == node ? Flow.Value : Flow.Declared,
        SwitchStatementSyntax or SwitchExpressionSyntax when node is ExpressionSyntax => Flow.Value,
        CasePatternSwitchLabelSyntax or SwitchExpressionArmSyntax when node is PatternSyntax => Flow.Declared,
        SwitchExpressionSyntax or SwitchExpressionArmSyntax => Flow.Same,
        CommonForEachStatementSyntax loop when loop.Expression == node => Flow.Iterated,
        ConditionalExpressionSyntax choice when choice.Condition != node => Flow.Same,
        CastExpressionSyntax or EqualsValueClauseSyntax or ParenthesizedExpressionSyntax or CheckedExpressionSyntax
            or AwaitExpressionSyntax or ExpressionElementSyntax or AnonymousObjectMemberDeclaratorSyntax => Flow.Same,
        BaseObjectCreationExpressionSyntax or ArrayCreationExpressionSyntax or ImplicitArrayCreationExpressionSyntax
            when node is InitializerExpressionSyntax => Flow.Same,
        DeclarationExpressionSyntax when node is ParenthesizedVariableDesignationSyntax => Flow.Declared,
        TupleExpressionSyntax or InitializerExpressionSyntax or CollectionExpressionSyntax
            or ParenthesizedVariableDesignationSyntax or AnonymousObjectCreationExpressionSyntax => Flow.Wrapped,
        YieldStatementSyntax => Flow.Lost,
        var parent => parent?.Kind() switch
        {
            SyntaxKind.SuppressNullableWarningExpression or SyntaxKind.CoalesceExpression or SyntaxKind.AsExpression =>
                Flow.Same,
            SyntaxKind.AddressOfExpression => Flow.Lent,
            SyntaxKind.PointerIndirectionExpression => Flow.Dereferenced,
            _ => Flow.Read,
        },
    };

    /// <summary>Whether nothing can change a value of this type, or what it holds.</summary>
    private static bool IsFixed(ITypeSymbol? type) => type switch
    {
        null or IPointerTypeSymbol or { IsRefLikeType: true } => false,
        { TypeKind: TypeKind.Enum } or { SpecialType: >= SpecialType.System_Boolean and <= SpecialType.System_String } => true,
        INamedTypeSymbol named =>
            (named.IsReadOnly || named.OriginalDefinition.SpecialType == SpecialType.System_Nullable_T)
                ? named.Name is not ("Memory" or "ArraySegment") && named.TypeArguments.All(IsFixed)
                : IsImmutableCollection(named) && named.TypeArguments.All(IsFixed),
        _ => false,
    };

    private static bool IsImmutableCollection(INamedTypeSymbol type) =>
        type.ContainingNamespace?.Name is "Immutable" or "Frozen" && type.ContainingType is null;

    private static bool IsCopied(ITypeSymbol? type) =>
        type is { TypeKind: TypeKind.Struct, IsRefLikeType: false }
        && (type.IsUnmanagedType || !(type.IsTupleType || type.DeclaringSyntaxReferences.IsEmpty));

    private static bool IsReadOnlyView(ITypeSymbol? type) =>
        type is INamedTypeSymbol named
        && (named.Name == "IEnumerable" || named.Name.StartsWith("IReadOnly") || named.Name.StartsWith("ReadOnly"))
        && named.TypeArguments.All(IsFixed);
}
