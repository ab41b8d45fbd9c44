using System;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>The lines of JSON that the `dafny` crate reads. Its record.rs defines them.</summary>
static class Records
{
    public static void Emit(string type, JsonObject fields) =>
        Console.Out.WriteLine(new JsonObject { [type] = fields }.ToJsonString());

    public static string PathOf(Uri uri) =>
        uri.IsFile ? Path.GetRelativePath(".", uri.LocalPath).Replace('\\', '/') : uri.ToString();

    public static JsonObject? At(Token? token) => token is { Uri: not null, line: > 0 }
        ? new() { ["path"] = PathOf(token.Uri), ["line"] = token.line, ["column"] = token.col }
        : null;

    public static void EmitDiagnostic(DafnyDiagnostic diagnostic)
    {
        var related = diagnostic.RelatedInformation.Select(each => new JsonObject
        {
            ["location"] = At(each.Range.StartToken),
            ["text"] = each.Message,
        });
        Emit("message", new()
        {
            ["is_error"] = diagnostic.Level == ErrorLevel.Error,
            ["location"] = At(diagnostic.Range.StartToken),
            ["is_from_verifier"] = diagnostic.Source == MessageSource.Verifier,
            ["text"] = diagnostic.Message,
            ["related"] = new JsonArray([.. related]),
        });
    }

    /// <summary>An error of our own, in a program that Dafny accepts.</summary>
    public static void EmitRefusal(Token? token, string text) =>
        Emit("refusal", new() { ["is_error"] = true, ["location"] = At(token), ["text"] = text });
}
