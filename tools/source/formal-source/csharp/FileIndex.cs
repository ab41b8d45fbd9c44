using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Formal.Roslyn;

/// <summary>One file's tree, packed as in source-index's tree.rs, with its declarations and links.</summary>
internal sealed class FileIndex
{
    private const int HasTarget = 1 << 6;

    private readonly SemanticModel model;
    private readonly string text;
    /// <summary>The UTF-8 offset of each UTF-16 offset.</summary>
    private readonly int[] offsets;
    private readonly List<Node> nodes = new();
    private readonly Dictionary<SyntaxKind, int> kinds = new();
    private readonly Dictionary<ISymbol, int> targetNumbers = new(SymbolEqualityComparer.Default);
    private readonly List<string> targets = new();
    private readonly List<(ISymbol Symbol, int Node)> declarations = new();
    private readonly List<(int Start, int End, int NextToken)> comments = new();

    public FileIndex(SemanticModel model)
    {
        this.model = model;
        text = model.SyntaxTree.GetText().ToString();
        offsets = new int[text.Length + 1];
        for (int index = 0; index < text.Length; index++)
        {
            char unit = text[index];
            offsets[index + 1] = offsets[index] + (unit < 0x80 ? 1 : unit < 0x800 || char.IsSurrogate(unit) ? 2 : 3);
        }
        Add(model.SyntaxTree.GetRoot());
    }

    private record struct Node(int Kind, int Flags, int Start, int End, int Descendants, int Target);

    private int KindNumber(SyntaxKind kind) => kinds.TryAdd(kind, kinds.Count) ? kinds.Count - 1 : kinds[kind];

    private void Add(SyntaxNode syntax)
    {
        int index = nodes.Count;
        nodes.Add(default);
        if (syntax is MemberDeclarationSyntax)
        {
            declarations.AddRange(Declarations.Of(model, syntax).Select(symbol => (symbol, index)));
        }
        foreach (SyntaxNodeOrToken child in syntax.ChildNodesAndTokens())
        {
            if (child.AsNode() is { } node)
            {
                Add(node);
            }
            else
            {
                Add(child.AsToken());
            }
        }
        if (nodes.Count == index + 1)
        {
            // Only tokens may be leaves.
            nodes.RemoveAt(index);
            return;
        }
        int start = nodes[index + 1].Start;
        int flags = (syntax is StatementSyntax ? 1 : 0) | ((int)Flows.Of(model, syntax) << 7);
        nodes[index] = new Node(KindNumber(syntax.Kind()), flags, start, nodes[^1].End, nodes.Count - index - 1, 0);
    }

    private void Add(SyntaxToken token)
    {
        AddComments(token.LeadingTrivia, token);
        if (token.Span.Length > 0)
        {
            var (usage, symbol) = Names.Of(model, token);
            int target = symbol is null ? 0 : TargetNumber(symbol);
            int flags = ((int)usage << 1) | (target > 0 ? HasTarget : 0) | ((int)Flows.Of(token) << 7);
            var (start, end) = (offsets[token.SpanStart], offsets[token.Span.End]);
            nodes.Add(new Node(KindNumber(token.Kind()), flags, start, end, 0, target));
        }
        AddComments(token.TrailingTrivia, token);
    }

    private int TargetNumber(ISymbol symbol)
    {
        if (!targetNumbers.TryGetValue(symbol, out int number))
        {
            if (symbol.GetDocumentationCommentId() is { } id)
            {
                targets.Add(id);
                number = targets.Count;
            }
            targetNumbers[symbol] = number;
        }
        return number;
    }

    private void AddComments(SyntaxTriviaList list, SyntaxToken token)
    {
        foreach (SyntaxTrivia trivia in list)
        {
            bool isBlock = trivia.IsKind(SyntaxKind.MultiLineCommentTrivia);
            if ((isBlock || trivia.IsKind(SyntaxKind.SingleLineCommentTrivia)) && trivia.ToString().Contains('@'))
            {
                SyntaxToken next = trivia.SpanStart < token.SpanStart ? token : token.GetNextToken();
                int nextStart = next.IsKind(SyntaxKind.None) ? text.Length : next.SpanStart;
                int bodyEnd = trivia.Span.End - (isBlock ? 2 : 0);
                comments.Add((offsets[trivia.SpanStart + 2], offsets[bodyEnd], offsets[nextStart]));
            }
        }
    }

    private static void Pack(StringBuilder packed, int number)
    {
        for (; number >= 32; number >>= 5)
        {
            packed.Append((char)('_' + (number & 31)));
        }
        packed.Append((char)('0' + number));
    }

    /// <summary>As a JSON string. The writer would escape several of its characters for HTML's sake.</summary>
    private string PackedTree()
    {
        var packed = new StringBuilder("\"");
        int previousStart = 0;
        foreach (Node node in nodes)
        {
            Pack(packed, node.Kind);
            Pack(packed, node.Flags);
            Pack(packed, node.Start - previousStart);
            Pack(packed, node.End - node.Start);
            Pack(packed, node.Descendants);
            if (node.Target > 0)
            {
                Pack(packed, node.Target);
            }
            previousStart = node.Start;
        }
        return packed.Append('"').ToString();
    }

    public void Write(Utf8JsonWriter json)
    {
        json.WriteStartObject();
        json.WriteString("path", model.SyntaxTree.FilePath);
        json.WriteString("language", "csharp");
        json.WriteString("text", text);
        json.WritePropertyName("tree");
        json.WriteRawValue(PackedTree(), skipInputValidation: true);
        json.WriteStartArray("kinds");
        foreach (SyntaxKind kind in kinds.OrderBy(each => each.Value).Select(each => each.Key))
        {
            json.WriteStartObject();
            json.WriteString("name", kind.ToString());
            json.WriteString("role", Roles.Of(kind));
            json.WriteEndObject();
        }
        json.WriteEndArray();
        json.WriteStartArray("declarations");
        declarations.ForEach(each => Declarations.Write(json, each.Symbol, each.Node));
        json.WriteEndArray();
        json.WriteStartArray("targets");
        targets.ForEach(json.WriteStringValue);
        json.WriteEndArray();
        json.WriteStartArray("comments");
        foreach (var (start, end, nextToken) in comments)
        {
            json.WriteRawValue($$"""{"body":{"start":{{start}},"end":{{end}} },"next_token":{{nextToken}} }""");
        }
        json.WriteEndArray();
        json.WriteEndObject();
    }
}
