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
                InvocationExpressionSyntax? call = CallOf(name);
                ISymbol? symbol = Declared(CalledMethod(model, call, token)) ?? Member(model, name);
                return (symbol is null ? Usage.None : call is null ? Usage.Read : Usage.Call, symbol);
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

    /// <summary>The call knows its method. Asking the name would look up all of its overloads again.</summary>
    private static IMethodSymbol? CalledMethod(SemanticModel model, InvocationExpressionSyntax? call, SyntaxToken name) =>
        call is not null
        && model.GetSymbolInfo(call).Symbol
            is IMethodSymbol { MethodKind: MethodKind.Ordinary or MethodKind.ReducedExtension } method
        && method.Name == name.ValueText
            ? method
            : null;

    private static ISymbol? Member(SemanticModel model, SyntaxNode node)
    {
        SymbolInfo info = model.GetSymbolInfo(node);
        return Declared(info.Symbol ?? info.CandidateSymbols.FirstOrDefault());
    }

    /// <summary>The declared form of a type or a member.</summary>
    private static ISymbol? Declared(ISymbol? symbol) => symbol switch
    {
        IMethodSymbol { MethodKind: MethodKind.LocalFunction } => null,
        IMethodSymbol method => (method.ReducedFrom ?? method).OriginalDefinition,
        IFieldSymbol or IPropertySymbol or IEventSymbol or INamedTypeSymbol => symbol.OriginalDefinition,
        _ => null,
    };

    private static InvocationExpressionSyntax? CallOf(SimpleNameSyntax name)
    {
        SyntaxNode whole = name;
        while (whole.Parent is { } parent && IsSamePlace(parent, whole))
        {
            whole = parent;
        }
        return whole.Parent is InvocationExpressionSyntax call && call.Expression == whole ? call : null;
    }

    private static bool IsSamePlace(SyntaxNode parent, SyntaxNode child) => parent switch
    {
        MemberAccessExpressionSyntax access => access.Name == child,
        MemberBindingExpressionSyntax or ParenthesizedExpressionSyntax or CheckedExpressionSyntax => true,
        ConditionalAccessExpressionSyntax access => access.WhenNotNull == child,
        _ => parent.IsKind(SyntaxKind.SuppressNullableWarningExpression),
    };
}
