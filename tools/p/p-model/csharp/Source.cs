using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using Antlr4.Runtime;
using Antlr4.Runtime.Tree;
using Plang.Compiler;

namespace Formal.P;

/// <summary>One parsed P file.</summary>
sealed class Source : IAntlrErrorListener<int>, IAntlrErrorListener<IToken>
{
    const long MaxBytes = 64 << 20;
    const int MaxNesting = 200;

    public string Shown { get; }
    public PParser.ProgramContext Tree { get; }
    /// <summary>Without comments.</summary>
    public List<IToken> Tokens { get; }

    public static Source Read(Input input) => new FileInfo(input.Path).Length <= MaxBytes
        ? new Source(input.Shown, File.ReadAllText(input.Path).Replace("\r\n", "\n").Replace('\r', '\n'))
        : throw new Refusal($"{input.Shown}:1:1: the file is larger than the limit of {MaxBytes >> 20} MiB");

    public Source(string shown, string text)
    {
        Shown = shown;
        var lexer = new PLexer(new AntlrInputStream(text));
        lexer.RemoveErrorListeners();
        lexer.AddErrorListener(this);
        var stream = new CommonTokenStream(lexer);
        stream.Fill();
        Tokens = [.. stream.GetTokens().Where(token => token.Channel == TokenConstants.DefaultChannel)];
        LimitNesting();
        var parser = new PParser(stream);
        parser.RemoveErrorListeners();
        parser.AddErrorListener(this);
        Tree = parser.program();
    }

    public string At(IToken token) => $"{Shown}:{token.Line}:{token.Column + 1}";

    public string Digest() =>
        Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(string.Join("\n", Tokens.Select(token => token.Text)))));

    public static IEnumerable<T> Find<T>(IParseTree root)
    {
        var pending = new Stack<IParseTree>([root]);
        while (pending.TryPop(out var node))
        {
            if (node is T found)
            {
                yield return found;
            }
            for (var index = node.ChildCount - 1; index >= 0; index--)
            {
                pending.Push(node.GetChild(index));
            }
        }
    }

    void LimitNesting()
    {
        var depth = 0;
        foreach (var token in Tokens)
        {
            depth += token.Type switch
            {
                PLexer.LPAREN or PLexer.LBRACE or PLexer.LBRACK => 1,
                PLexer.RPAREN or PLexer.RBRACE or PLexer.RBRACK => -1,
                _ => 0,
            };
            if (depth > MaxNesting)
            {
                throw new Refusal($"{At(token)}: brackets are nested deeper than the limit of {MaxNesting}");
            }
        }
    }

    // What follows a first syntax error is mostly its echo.
    void IAntlrErrorListener<int>.SyntaxError(IRecognizer _, int symbol, int line, int column, string cause, RecognitionException e) =>
        throw new Refusal($"{Shown}:{line}:{column + 1}: {Shortened(cause)}");

    void IAntlrErrorListener<IToken>.SyntaxError(IRecognizer _, IToken token, int line, int column, string cause, RecognitionException e) =>
        throw new Refusal($"{At(token)}: {Shortened(cause)}");

    static string Shortened(string cause) => cause.Length > 300 ? cause[..300] + " ..." : cause;
}
