using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Diagnostics;

namespace Formal.Roslyn;

/// <summary>Roslyn binds a body to find its errors, and again to say what its names mean, unless it expects analyzers.</summary>
internal static class BoundBodies
{
    /// <summary>The same compilation, whose semantic models take over the bodies that were bound for errors.</summary>
    public static Compilation KeptBy(Compilation compilation) => compilation.WithAnalyzers([new Idle()]).Compilation;

    private sealed class Idle : DiagnosticAnalyzer
    {
        public override ImmutableArray<DiagnosticDescriptor> SupportedDiagnostics => [];

        public override void Initialize(AnalysisContext context)
        {
        }
    }
}
