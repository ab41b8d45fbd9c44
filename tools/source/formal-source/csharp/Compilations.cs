using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Formal.Roslyn;

/// <summary>Compiles listed files alone, with no project file.</summary>
public static class Compilations
{
    /// <summary>The compilation's trees are in the order of <paramref name="files"/>.</summary>
    public static CSharpCompilation Create(
        IEnumerable<(string Path, string Text)> files, IEnumerable<string> references, IEnumerable<string> defines)
    {
        // Only errors matter, and the analysis behind nullable warnings is slow.
        var parsing =
            new CSharpParseOptions(LanguageVersion.Latest, DocumentationMode.None, preprocessorSymbols: defines)
                .WithFeatures([new("run-nullable-analysis", "never")]);
        var trees = files.Select(file => CSharpSyntaxTree.ParseText(file.Text, parsing, file.Path)).ToList();
        bool hasTopLevelStatements =
            trees.Any(tree => tree.GetCompilationUnitRoot().Members.Any(SyntaxKind.GlobalStatement));
        var options = new CSharpCompilationOptions(
            hasTopLevelStatements ? OutputKind.ConsoleApplication : OutputKind.DynamicallyLinkedLibrary,
            allowUnsafe: true,
            nullableContextOptions: NullableContextOptions.Annotations);
        return CSharpCompilation.Create(
            "Sources", trees, references.Select(path => MetadataReference.CreateFromFile(path)), options);
    }
}
