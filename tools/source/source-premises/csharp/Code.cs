using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace RulesFormal.Premises;

/// <summary>A compilation, and where it uses each symbol.</summary>
internal sealed class Code(Compilation compilation)
{
    private readonly Dictionary<SyntaxTree, SemanticModel> models =
        compilation.SyntaxTrees.ToDictionary(tree => tree, tree => compilation.GetSemanticModel(tree));

    private readonly ILookup<string, SimpleNameSyntax> names = compilation.SyntaxTrees
        .SelectMany(tree => tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>())
        .ToLookup(name => name.Identifier.ValueText);

    private readonly Dictionary<string, ILookup<ISymbol?, SimpleNameSyntax>> uses = [];
    private readonly Dictionary<SyntaxNode, ISymbol> members = [];

    public SemanticModel Model(SyntaxNode node) => models[node.SyntaxTree];

    public T Resolve<T>(string id, string key, string wanted) where T : ISymbol
    {
        var found = DocumentationCommentId.GetSymbolsForDeclarationId(id, compilation).OfType<T>().ToList();
        Objection.Need(found.Count == 1, null, $"{key} is `{id}`, which is not the documentation ID of one {wanted}");
        return found[0];
    }

    /// <summary>Every name that refers to the symbol, outside <c>nameof</c>.</summary>
    public IEnumerable<SimpleNameSyntax> Uses(ISymbol symbol)
    {
        if (!uses.TryGetValue(symbol.Name, out var bySymbol))
        {
            uses[symbol.Name] = bySymbol = names[symbol.Name].Where(name => !IsInNameOf(name))
                .SelectMany(Meanings, (name, meaning) => (name, meaning))
                .ToLookup(each => each.meaning.Definition(), each => each.name, SymbolEqualityComparer.Default);
        }
        return bySymbol[symbol.Definition()];
    }

    private IEnumerable<ISymbol> Meanings(SimpleNameSyntax name) =>
        Model(name).GetSymbolInfo(name) is var bound && bound.Symbol is { } only ? [only] : bound.CandidateSymbols;

    private bool IsInNameOf(SyntaxNode name) => name.Ancestors().OfType<InvocationExpressionSyntax>().Any(call =>
        call.Expression is IdentifierNameSyntax { Identifier.Text: "nameof" } && Model(call).GetOperation(call) is INameOfOperation);

    /// <summary>The operation of a use: the field's reference, or the method's call.</summary>
    public IOperation Operation(SimpleNameSyntax use)
    {
        var operation = use.AncestorsAndSelf().Select(node => Model(use).GetOperation(node)).FirstOrDefault(each => each is not null);
        Objection.Need(operation is not null, use, $"`{use}` is used outside any code that runs");
        return operation;
    }

    /// <summary>The method, accessor or field whose code holds the node.</summary>
    public ISymbol Member(SyntaxNode node)
    {
        if (members.TryGetValue(node, out var member)) return member;
        member = Model(node).GetEnclosingSymbol(node.SpanStart)!;
        while (member.ContainingSymbol is IMethodSymbol or IFieldSymbol) member = member.ContainingSymbol;
        return members[node] = member;
    }

    public IOperation Body(IMethodSymbol method)
    {
        var declaration = (method.PartialImplementationPart ?? method).Declaration();
        var body = declaration is null ? null : Model(declaration).GetOperation(declaration);
        Objection.Need(body is IMethodBodyBaseOperation, declaration, $"`{method.Name}` has no body in the sources");
        return body;
    }

    public IOperation? Initializer(IFieldSymbol field) =>
        field.Declaration() is VariableDeclaratorSyntax { Initializer: { } value }
            ? ((IFieldInitializerOperation)Model(value).GetOperation(value)!).Value.Plain()
            : null;
}

/// <summary>The symbols that one premise names.</summary>
internal sealed class Subject(Code code, Job task)
{
    public Code Code => code;

    public Premise Premise => task.Premise;

    public IMethodSymbol Method => code.Resolve<IMethodSymbol>(task.Source.Symbol, "the linked member", "method");

    public IMethodSymbol Gate => code.Resolve<IMethodSymbol>(Premise.Gate, "`gate`", "method");

    public IMethodSymbol Effect => code.Resolve<IMethodSymbol>(Premise.Effect, "`effect`", "method");

    public IFieldSymbol Storage { get; } = Checked(
        code.Resolve<IFieldSymbol>(task.Premise.Storage is "" ? task.Source.Symbol : task.Premise.Storage, "`storage`", "field"));

    /// <summary>Whether this is the field itself, of the method's own object.</summary>
    public bool IsStorage(IOperation? operation) => operation.IsOwn(Storage);

    private static IFieldSymbol Checked(IFieldSymbol field)
    {
        Objection.Need(field.Declaration() is not null, null, $"`{field.Name}` is not declared in the sources");
        bool isSpecial = field.GetAttributes().Any(each => each.AttributeClass?.Name is "FieldOffsetAttribute" or "ThreadStaticAttribute");
        Objection.Need(!isSpecial, field.Declaration(), "a field that overlaps others or is per thread is outside the rule");
        return field;
    }
}

internal static class Reading
{
    public static ISymbol? Definition(this ISymbol? symbol) =>
        (symbol is IMethodSymbol method ? method.ReducedFrom ?? method.PartialDefinitionPart ?? method : symbol)?.OriginalDefinition;

    public static bool Is(this ISymbol? one, ISymbol other) => SymbolEqualityComparer.Default.Equals(one.Definition(), other.Definition());

    public static SyntaxNode? Declaration(this ISymbol symbol) => symbol.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();

    public static bool IsThis(this IOperation? operation) =>
        operation is IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance };

    public static bool IsOwn(this IOperation? operation, IFieldSymbol field) =>
        operation is IFieldReferenceOperation reference && reference.Field.Is(field) && (field.IsStatic || reference.Instance.IsThis());

    /// <summary>Without the conversions that keep a value's identity.</summary>
    public static IOperation Plain(this IOperation operation) =>
        operation is IConversionOperation { IsImplicit: true, OperatorMethod: null } conversion
        && (conversion.Operand.Type is not { IsValueType: true } || conversion.Conversion.IsIdentity)
            ? conversion.Operand.Plain()
            : operation;

    public static bool IsNull(this IOperation operation) => operation.Plain().ConstantValue is { HasValue: true, Value: null };

    public static IEnumerable<IOperation> Ancestors(this IOperation operation)
    {
        for (var each = operation.Parent; each is not null; each = each.Parent) yield return each;
    }

    public static bool IsFunction(this IOperation operation) => operation is IAnonymousFunctionOperation or ILocalFunctionOperation;

    /// <summary>Whether it is .NET's own type of that name, and not a look-alike.</summary>
    public static bool IsFramework(this ITypeSymbol? type, string name) =>
        type is { DeclaringSyntaxReferences.IsEmpty: true, ContainingAssembly.Name: var assembly }
        && assembly.StartsWith("System.", System.StringComparison.Ordinal)
        && $"{type.ContainingNamespace}.{type.Name}" == name;

    public static bool IsTask(this ITypeSymbol? type) =>
        type.IsFramework("System.Threading.Tasks.Task") || type.IsFramework("System.Threading.Tasks.ValueTask");

    /// <summary>The arguments in the order of the parameters, if this calls that method in System.Threading.</summary>
    public static IOperation[]? Threading(this IOperation? operation, string type, string method) =>
        operation?.Plain() is IInvocationOperation call && call.TargetMethod.Name == method && call.TargetMethod.ContainingType.IsFramework("System.Threading." + type)
            ? [.. call.Arguments.OrderBy(each => each.Parameter!.Ordinal).Select(each => each.Value.Plain())]
            : null;

    /// <summary>The task, for <c>task.ConfigureAwait(flag)</c>.</summary>
    public static IOperation Unconfigured(this IOperation operation) =>
        operation is IInvocationOperation { TargetMethod.Name: "ConfigureAwait", Instance: { } task, Arguments: [{ Value.ConstantValue.Value: bool }] }
        && task.Type.IsTask() ? task : operation;

    /// <summary>Whether the compiler may leave out calls of it, and their arguments.</summary>
    public static bool MayVanish(this IMethodSymbol method) =>
        method.IsConditional || method is { IsPartialDefinition: true, PartialImplementationPart: null };

    /// <summary>Whether a reference to this variable is taken.</summary>
    public static bool IsAliased(this IOperation operation) =>
        operation.Parent is IAddressOfOperation
        || operation.Syntax.Ancestors().First(node => node is not (ParenthesizedExpressionSyntax or PostfixUnaryExpressionSyntax)) is RefExpressionSyntax;
}
