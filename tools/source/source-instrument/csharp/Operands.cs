using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace RulesFormal.Instrument;

/// <summary>Checks what an event reads, at the position in a statement's function where it is recorded.</summary>
internal sealed class Operands(SemanticModel model, SyntaxNode statement, int position)
{
    /// <summary>The nodes around the statement, within its own function.</summary>
    public static IEnumerable<SyntaxNode> Around(SyntaxNode statement) =>
        statement.Ancestors().TakeWhile(node => !IsFunction(node));

    public static bool IsFunction(SyntaxNode node) =>
        node is AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax
        or BaseMethodDeclarationSyntax or AccessorDeclarationSyntax;

    public string Identity(string text, bool isGuarded)
    {
        var (code, type) = Read(text, isGuarded);
        Refusal.Unless(
            Scalar(Underlying(type)) is "int" or "string" || type.TypeKind == TypeKind.Class,
            $"`{text}` is a `{type}`, and an identity is an integer, a string or an instance of a class");
        return code;
    }

    public string Argument(string text, bool isGuarded)
    {
        var (code, type) = Read(text, isGuarded);
        Refusal.Unless(
            Scalar(Underlying(type)) != null,
            $"`{text}` is a `{type}`, and an argument is an integer, a Boolean or a string");
        return code;
    }

    public string Parameter(string text, bool isGuarded)
    {
        var (code, type) = Read(text, isGuarded);
        Refusal.Unless(IsRecordable(type), $"`{text}` is a `{type}`, which cannot be recorded");
        return code;
    }

    /// <summary>An expression for a guard, and one that tests it if only the function's caller can hold it.</summary>
    public (string Code, string? Test) Guard(string text)
    {
        var guard = OwnField(Parse(text), position);
        Refusal.Unless(
            guard is { IsReadOnly: true, Type.IsReferenceType: true },
            $"the guard `{text}` is not a readonly field, static or of `this`, that holds a reference");
        bool Locks(SyntaxNode node) =>
            node is LockStatementSyntax { Expression: var locked }
            && SymbolEqualityComparer.Default.Equals(OwnField(locked, locked.SpanStart), guard);
        var code = Qualified(guard);
        if (Around(statement).Any(Locks)) return (code, null);
        var method = statement.Ancestors().LastOrDefault(IsFunction);
        Refusal.Unless(
            method != null && !method.DescendantNodes().Any(Locks) && (guard.IsStatic || HasThis()),
            $"`{text}` is not certainly held here: a `lock` on it must enclose the statement, or this method's call");
        var isLock = guard.Type.ToDisplayString(NullableFlowState.None) == "System.Threading.Lock";
        return (code, isLock ? $"{code}.IsHeldByCurrentThread" : $"global::System.Threading.Monitor.IsEntered({code})");
    }

    public string Observed(State state)
    {
        var type = model.GetEnclosingSymbol(position)?.ContainingType;
        var field =
            type?.GetMembers().OfType<IFieldSymbol>()
                .FirstOrDefault(each => each.GetDocumentationCommentId() == state.Field.Symbol);
        Refusal.Unless(field != null, $"{state.Id} is not a field of the type that holds the statement");
        Refusal.Unless(IsRecordable(field.Type), $"{state.Id} is a `{field.Type}`, which cannot be recorded");
        Refusal.Unless(
            Scalar(field.Type) == (state.ValueType ?? Scalar(field.Type)),
            $"{state.Id} is a `{field.Type}`, which is not the `type` that its capture gives");
        Refusal.Unless(
            field.IsStatic || HasThis(),
            $"{state.Id} belongs to an instance, and the statement is in a static function");
        return Qualified(field);
    }

    private (string Code, ITypeSymbol Type) Read(string text, bool isGuarded)
    {
        var expression = Parse(text);
        var type = model.GetSpeculativeTypeInfo(position, expression, SpeculativeBindingOption.BindAsExpression).Type;
        var isLiteral =
            expression is LiteralExpressionSyntax or PrefixUnaryExpressionSyntax { Operand: LiteralExpressionSyntax };
        if (isLiteral && type != null)
        {
            // A verbatim string may span lines.
            var isText = expression is LiteralExpressionSyntax { Token.Value: string };
            return (isText
                ? SymbolDisplay.FormatLiteral(expression.GetFirstToken().ValueText, quote: true)
                : Compact(expression), type);
        }
        var isVariable =
            expression is ThisExpressionSyntax
                ? HasThis()
                : expression is IdentifierNameSyntax
                    && Symbol(expression, position) is ILocalSymbol or IParameterSymbol;
        var field = OwnField(expression, position);
        Refusal.Unless(
            (isVariable || field != null) && type != null,
            $"`{text}` is not a literal, a local, a parameter, `this`, a field of `this` or a static field");
        Refusal.Unless(
            field is null or { IsReadOnly: true } or { IsConst: true } || isGuarded,
            $"another thread may change `{text}`, so the capture needs a held `guard`");
        return (Compact(expression), type);
    }

    private static string Compact(SyntaxNode node) =>
        string.Concat(node.DescendantTokens().Select(token => token.Text));

    private static ExpressionSyntax Parse(string text)
    {
        var expression = SyntaxFactory.ParseExpression(text);
        Refusal.Unless(!expression.ContainsDiagnostics, $"`{text}` is not a C# expression");
        return expression;
    }

    private ISymbol? Symbol(ExpressionSyntax expression, int at) =>
        model.GetSpeculativeSymbolInfo(at, expression.WithoutTrivia(), SpeculativeBindingOption.BindAsExpression)
            .Symbol;

    private bool HasThis()
    {
        var symbol = model.GetEnclosingSymbol(position);
        while (symbol is IMethodSymbol { IsStatic: false, ContainingSymbol: IMethodSymbol outer }) symbol = outer;
        return symbol is { IsStatic: false };
    }

    /// <summary>The field, if it is static or of <c>this</c>.</summary>
    private IFieldSymbol? OwnField(ExpressionSyntax expression, int at)
    {
        while (expression is ParenthesizedExpressionSyntax parenthesized) expression = parenthesized.Expression;
        var isOfThis =
            expression is IdentifierNameSyntax or MemberAccessExpressionSyntax { Expression: ThisExpressionSyntax };
        return Symbol(expression, at) is IFieldSymbol field && (field.IsStatic || isOfThis) ? field : null;
    }

    private static string Qualified(IFieldSymbol field)
    {
        var type = field.ContainingType.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat);
        return $"{(field.IsStatic ? type : "this")}.@{field.Name}";
    }

    /// <summary>What a value holds is left to the recorder.</summary>
    private static bool IsRecordable(ITypeSymbol type) =>
        type is
        {
            IsRefLikeType: false,
            TypeKind: not (TypeKind.Pointer or TypeKind.FunctionPointer or TypeKind.Dynamic),
            SpecialType: not (SpecialType.System_Single or SpecialType.System_Double or SpecialType.System_Decimal),
        };

    private static ITypeSymbol Underlying(ITypeSymbol type) => (type as INamedTypeSymbol)?.EnumUnderlyingType ?? type;

    private static string? Scalar(ITypeSymbol type) => type.SpecialType switch
    {
        >= SpecialType.System_SByte and <= SpecialType.System_Int64 => "int",
        SpecialType.System_Boolean => "bool",
        SpecialType.System_String => "string",
        _ => null,
    };
}
