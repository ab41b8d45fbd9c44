using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>Why a member cannot be an oracle.</summary>
sealed class Refusal(string cause) : Exception(cause);

/// <summary>Adds an entry point to the program, which tests a member's precondition and then calls it.</summary>
sealed class Translation(string name)
{
    public static readonly string[] Command = ["translate", "cs", "--no-verify", "--output", "oracle.cs"];

    public bool IsPrepared { get; private set; }

    public void Prepare(Program program, Uri root)
    {
        var members = Owned.All(program).Where(owned => owned.Declaration is MethodOrFunction).ToList();
        if (members.Find(owned => owned.Name == name)?.Declaration is not MethodOrFunction member)
        {
            var names = members.Where(owned => !((MemberDecl)owned.Declaration).IsGhost).Select(owned => (JsonNode)owned.Name);
            Records.Emit("candidates", new() { ["names"] = new JsonArray([.. names]) });
            return;
        }
        try
        {
            var edits = new Edits(program);
            edits.Apply(root, EntryPoint(member, edits));
            IsPrepared = true;
        }
        catch (Refusal refusal)
        {
            Records.EmitRefusal(member.NameNode.StartToken,
                $"{name} cannot be an oracle: {refusal.Message}. Write a function or method around it, and name that.");
        }
    }

    static string? Obstacle(MethodOrFunction member) => member switch
    {
        { IsGhost: true } => "it is ghost, and so cannot be run",
        { IsStatic: false } => "it needs an object",
        { IsAbstract: true } => "its module is abstract",
        Function { Body: null } or MethodOrConstructor { Body: null } => "it has no body",
        _ when member.TypeArgs.Count + member.EnclosingClass.TypeArgs.Count > 0 => "it has type parameters",
        _ when member.Ins.Any(formal => formal.IsGhost) => "it has a ghost parameter",
        MethodOrConstructor method when method.Outs.All(formal => formal.IsGhost) => "it returns nothing",
        _ => null,
    };

    string EntryPoint(MethodOrFunction member, Edits edits)
    {
        if (Obstacle(member) is { } obstacle)
        {
            throw new Refusal(obstacle);
        }
        var codecs = new Codecs(edits);
        var requirements = member.Req.Select(requirement => requirement.E).ToList();
        var inputs = member.Ins.Select(formal => (formal, Type: codecs.Of(formal.Type))).ToList();
        List<(string Name, Microsoft.Dafny.Type Type, bool IsGhost)> results = member is Function function
            ? [("result", function.ResultType, false)]
            : [.. ((MethodOrConstructor)member).Outs.Select(formal => (formal.Name, formal.Type, formal.IsGhost))];
        var outputs = results.Select((result, index) => (result, index)).Where(each => !each.result.IsGhost)
            .Select(each => (each.result.Name, Variable: $"formalResult{each.index}", Type: codecs.Of(each.result.Type))).ToList();
        var precondition = edits.AddPrecondition(member, requirements);

        Records.Emit("signature", new()
        {
            ["inputs"] = new JsonArray([.. inputs.Select(input =>
                Bounds.Add(new() { ["name"] = input.formal.Name, ["type"] = input.Type }, input.formal, requirements))]),
            ["outputs"] = new JsonArray([.. outputs.Select(output => new JsonObject { ["name"] = output.Name, ["type"] = output.Type })]),
            ["types"] = codecs.Shapes,
            ["literals"] = new JsonArray([.. Bounds.Literals(member).Select(literal => (JsonNode)literal)]),
        });
        var fit = string.Concat(inputs.Select((input, index) => $"FormalFits{input.Type}(formalInputs.items[{index}]) && "));
        var arguments = string.Join(", ", inputs.Select((input, index) =>
            $"{input.formal.Name} := FormalDecode{input.Type}(formalInputs.items[{index}])"));
        return $$"""
            {{codecs.Source}}
            method FormalOracle(formalInputs: FormalTerm) returns (formalReply: FormalTerm) {
              formalReply := FormalTerm(0, []);
              if {{fit}}{{precondition}}({{arguments}}) {
                var {{string.Join(", ", results.Select((_, index) => $"formalResult{index}"))}} := {{name}}({{arguments}});
                formalReply := FormalTerm(1, [{{string.Join(", ", outputs.Select(output => $"FormalEncode{output.Type}({output.Variable})"))}}]);
              }
            }
            """;
    }
}
