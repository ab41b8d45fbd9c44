using System;
using System.Collections.Generic;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Text;

namespace RulesFormal.Instrument;

/// <summary>One file's edits, as edits.rs in the crate source-instrument reads them.</summary>
internal sealed class Edits(string source)
{
    private readonly HashSet<int> prologues = [];

    public List<object> All { get; } = [];

    public void Before(SyntaxNode node, string text) => Add(node.SpanStart, node.SpanStart, "opens", text);

    /// <summary>Ends what covers <paramref name="span"/>. Inner things end first.</summary>
    public void After(TextSpan span, string text) => Add(span.End, span.End, new { closes = span.Length }, text);

    public void Prologue(int offset, string text)
    {
        if (prologues.Add(offset)) Add(offset, offset, "prologue", text);
    }

    public void Replace(SyntaxToken token, string text) => Add(token.SpanStart, token.Span.End, "replaces", text);

    private void Add(int start, int end, object order, string text) =>
        All.Add(new { bytes = new { start = Utf8(start), end = Utf8(end) }, order, text });

    private int Utf8(int offset) => Encoding.UTF8.GetByteCount(source.AsSpan(0, offset));
}
