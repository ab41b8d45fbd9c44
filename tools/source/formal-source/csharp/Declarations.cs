using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Formal.Roslyn;

/// <summary>The declarations that a selector can name.</summary>
internal static class Declarations
{
    public static IEnumerable<ISymbol> Of(SemanticModel model, SyntaxNode member)
    {
        IEnumerable<SyntaxNode> declaring = member switch
        {
            BaseFieldDeclarationSyntax field => field.Declaration.Variables,
            BaseMethodDeclarationSyntax or BasePropertyDeclarationSyntax or BaseTypeDeclarationSyntax
                or DelegateDeclarationSyntax => [member],
            _ => [],
        };
        return declaring.Select(node => model.GetDeclaredSymbol(node)).OfType<ISymbol>();
    }

    public static void Write(Utf8JsonWriter json, ISymbol symbol, int node)
    {
        json.WriteStartObject();
        json.WriteString("id", symbol.GetDocumentationCommentId());
        json.WriteNumber("node", node);
        json.WriteString("kind", symbol switch
        {
            INamedTypeSymbol => "type",
            IMethodSymbol => "function",
            IFieldSymbol => "field",
            _ => "property",
        });
        json.WriteStartArray("path");
        WritePath(json, symbol);
        json.WriteEndArray();
        json.WriteStartArray("parameters");
        foreach (IParameterSymbol parameter in (symbol as IMethodSymbol)?.Parameters ?? [])
        {
            json.WriteStringValue(parameter.Type.ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat));
        }
        json.WriteEndArray();
        bool isOpen =
            symbol.IsAbstract || symbol.IsVirtual || symbol.IsExtern || (symbol.IsOverride && !symbol.IsSealed);
        json.WriteBoolean("is_prototype", symbol is not INamedTypeSymbol && isOpen);
        if (((symbol as IFieldSymbol)?.Type ?? (symbol as IPropertySymbol)?.Type) is { } type)
        {
            json.WriteString("value_type", ValueType(type));
        }
        json.WriteEndObject();
    }

    private static void WritePath(Utf8JsonWriter json, ISymbol symbol)
    {
        if (symbol is not INamespaceSymbol { IsGlobalNamespace: true })
        {
            WritePath(json, symbol.ContainingSymbol);
            bool isConstructor =
                symbol is IMethodSymbol { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor };
            json.WriteStringValue(isConstructor ? symbol.ContainingType.Name : symbol.Name);
        }
    }

    private static string ValueType(ITypeSymbol type) => type.SpecialType switch
    {
        >= SpecialType.System_SByte and <= SpecialType.System_Int64 => "int",
        SpecialType.System_Boolean => "bool",
        SpecialType.System_String => "string",
        _ => type.ToDisplayString(),
    };
}
