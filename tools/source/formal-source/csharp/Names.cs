using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Formal.Roslyn;

/// <summary>In the order of source-index's Usage.</summary>
internal enum Usage
{
    None,
    Read,
    Call,
    Write,
    Local,
}

/// <summary>What a token refers to, and what it does with that.</summary>
internal static class Names
{
    public static (Usage Usage, ISymbol? Symbol) Of(SemanticModel model, SyntaxToken token)
    {
        bool isName = token.IsKind(SyntaxKind.IdentifierToken);
        switch (token.Parent)
        {
            case SimpleNameSyntax name when isName:
                ISymbol? symbol = Member(model, name);
                return (symbol is null ? Usage.None : UsageOf(name), symbol);
            case BaseObjectCreationExpressionSyntax creation when token.IsKind(SyntaxKind.NewKeyword):
                return (Usage.Call, Member(model, creation));
            case ConstructorInitializerSyntax initializer when token == initializer.ThisOrBaseKeyword:
                return (Usage.Call, Member(model, initializer));
            case ParameterSyntax or SingleVariableDesignationSyntax or ForEachStatementSyntax when isName:
            case VariableDeclaratorSyntax { Parent.Parent: not BaseFieldDeclarationSyntax } when isName:
                return (Usage.Local, null);
            default:
                return (Usage.None, null);
        }
    }

    /// <summary>The declared form of the type or member that a node names.</summary>
    private static ISymbol? Member(SemanticModel model, SyntaxNode node)
    {
        SymbolInfo info = model.GetSymbolInfo(node);
        return (info.Symbol ?? info.CandidateSymbols.FirstOrDefault()) switch
        {
            IMethodSymbol { MethodKind: MethodKind.LocalFunction } => null,
            IMethodSymbol method => (method.ReducedFrom ?? method).OriginalDefinition,
            (IFieldSymbol or IPropertySymbol or IEventSymbol or INamedTypeSymbol) and var other =>
                other.OriginalDefinition,
            _ => null,
        };
    }

    private static Usage UsageOf(SimpleNameSyntax name)
    {
        SyntaxNode whole = name;
        while (whole.Parent is { } parent && IsSamePlace(parent, whole))
        {
            whole = parent;
        }
        return whole.Parent is InvocationExpressionSyntax call && call.Expression == whole ? Usage.Call : Usage.Read;
    }

    private static bool IsSamePlace(SyntaxNode parent, SyntaxNode child) => parent switch
    {
        MemberAccessExpressionSyntax access => access.Name == child,
        MemberBindingExpressionSyntax or ParenthesizedExpressionSyntax or CheckedExpressionSyntax => true,
        ConditionalAccessExpressionSyntax access => access.WhenNotNull == child,
        _ => parent.IsKind(SyntaxKind.SuppressNullableWarningExpression),
    };
}
