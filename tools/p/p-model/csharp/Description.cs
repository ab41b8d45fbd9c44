using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using Plang.Compiler;
using Plang.Compiler.TypeChecker;
using Plang.Compiler.TypeChecker.AST;
using Plang.Compiler.TypeChecker.AST.Declarations;
using Plang.Compiler.TypeChecker.Types;

namespace Formal.P;

/// <summary>What checks must know of a model and cannot read from its code. The crate `p-model` reads it.</summary>
sealed class Description(ILocationResolver positions, Scope scope)
{
    public static JsonArray Array<T>(IEnumerable<T> items, Func<T, JsonNode?> describe) => new([.. items.Select(describe)]);

    public JsonObject Of(List<Source> sources)
    {
        var foreignTypes = scope.Typedefs.Where(alias => alias.SourceLocation is PParser.ForeignTypeDefContext);
        return new JsonObject
        {
            ["schema_version"] = 1,
            ["p_version"] = typeof(Scope).Assembly.GetName().Version!.ToString(3),
            ["sources"] = Array(sources, source => new JsonObject { ["path"] = source.Shown, ["sha256"] = source.Digest() }),
            ["tests"] = Array(scope.SafetyTests, Test),
            ["machines"] = Array(scope.Machines, Machine),
            ["events"] = Array(scope.Events.Where(each => !each.IsBuiltIn), each => Typed(each.Name, each.PayloadType)),
            ["params"] = Array(scope.GetGlobalVariables(), each => Typed(each.Name, each.Type)),
            ["foreign"] = Array(scope.GetAllMethods().Where(each => each.IsForeign).Concat<IPDecl>(foreignTypes), Named),
        };
    }

    public JsonObject Named(IPDecl declaration) => Named(declaration, declaration.Name);

    public JsonObject Named(IPDecl declaration, string name)
    {
        var place = positions.GetLocation(declaration);
        var path = place.ToString()[..^$":{place.Line}:{place.Column}".Length];
        return new JsonObject
        {
            ["name"] = name,
            ["location"] = new JsonObject { ["path"] = path, ["line"] = place.Line, ["column"] = place.Column },
        };
    }

    JsonObject Test(SafetyTest test)
    {
        var (described, instances) = (Named(test), new List<string>());
        ParamAssignment.IterateAssignments(
            test, scope.GetGlobalVariables(), values => instances.Add(ParamAssignment.RenameSafetyTestByAssignment(test.Name, values)));
        described["instances"] = Array(instances, name => name);
        return described;
    }

    JsonObject Machine(Machine machine)
    {
        var described = Named(machine);
        described["last_line"] = machine.SourceLocation.Stop.Line;
        described["is_spec"] = machine.IsSpec;
        described["fields"] = Array(machine.Fields, field => Typed(field.Name, field.Type));
        described["states"] = Array(machine.States, Named);
        described["observes"] = Array(machine.IsSpec ? machine.Observes.Events : [], each => each.Name);
        described["params"] = Array(machine.IsSpec ? ParamsOf(machine) : [], name => name);
        return described;
    }

    /// <summary>Those that the machine's text names, or the text of a function that it calls.</summary>
    IEnumerable<string> ParamsOf(Machine machine)
    {
        var (names, pending) = (new HashSet<string>(), new Stack<IPDecl>([machine]));
        while (pending.TryPop(out var next))
        {
            var used = Source.Find<PParser.IdenContext>(next.SourceLocation)
                .Where(name => name.Parent is PParser.PrimitiveContext or PParser.FunCallExprContext or PParser.FunCallStmtContext);
            foreach (var name in used.Select(each => each.GetText()).Where(names.Add))
            {
                if (scope.Get(name, out Function function))
                {
                    pending.Push(function);
                }
            }
        }
        return scope.GetGlobalVariables().Select(param => param.Name).Where(names.Contains);
    }

    static JsonArray Typed(string name, PLanguageType type) => new(name, Type(type));

    static JsonNode Type(PLanguageType type)
    {
        static JsonObject Tagged(string tag, JsonNode content) => new() { [tag] = content };
        // Alone among P's types, that of maps is not public.
        static JsonNode Part(PLanguageType map, string name) => Type((PLanguageType)map.GetType().GetProperty(name)!.GetValue(map)!);
        return type.Canonicalize() switch
        {
            EnumType choice => Tagged("enum", Array(choice.EnumDecl.Values, each => new JsonArray(each.Name, each.Value))),
            ForeignType foreign => Tagged("foreign", foreign.CanonicalRepresentation),
            var map when map.TypeKind == TypeKind.Map => Tagged("map", new JsonArray(Part(map, "KeyType"), Part(map, "ValueType"))),
            NamedTupleType record => Tagged("record", Array(record.Fields, field => Typed(field.Name, field.Type))),
            TupleType tuple => Tagged("tuple", Array(tuple.Types, Type)),
            SequenceType sequence => Tagged("seq", Type(sequence.ElementType)),
            SetType set => Tagged("set", Type(set.ElementType)),
            PermissionType => (JsonNode)"machine",
            DataType => (JsonNode)"any",
            var primitive => (JsonNode)primitive.CanonicalRepresentation,
        };
    }
}
