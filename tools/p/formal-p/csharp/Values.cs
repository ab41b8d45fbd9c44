using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using PChecker.Runtime.Events;
using PChecker.Runtime.StateMachines;
using PChecker.Runtime.Values;

namespace Formal.P;

/// <summary>P's values in the JSON of `Datum`, in the crate `p-model`.</summary>
sealed class Values(Assembly model)
{
    const int MaxDepthShown = 30;

    // A machine that a log names may be cast to any interface.
    readonly List<string> allEvents =
        [nameof(PHalt), .. model.GetTypes().Where(type => type.IsSubclassOf(typeof(Event))).Select(type => type.Name)];
    readonly Dictionary<string, Type> eventTypes = [];

    public static string NameOf(Event e) => e.GetType().Name is "PHalt" or "HaltEvent" ? "halt" : e.GetType().Name;

    public static JsonObject Snapshot(string name, object machine, string? state)
    {
        var fields = machine.GetType().GetFields(BindingFlags.Instance | BindingFlags.NonPublic | BindingFlags.DeclaredOnly);
        return new JsonObject
        {
            ["machine"] = name,
            ["declared_as"] = machine.GetType().Name,
            ["state"] = state,
            ["fields"] = List(fields.OrderBy(field => field.MetadataToken).Select(field => field.GetValue(machine) as IPValue), 0),
        };
    }

    public static JsonNode Write(IPValue? value, int depth = 0) => value switch
    {
        null => (JsonNode)"null",
        _ when depth > MaxDepthShown => Tagged("foreign", "..."),
        PBool flag => Tagged("bool", (bool)flag),
        PInt number => Tagged("int", (long)number),
        PFloat number => Tagged("float", ((double)number).ToString("R", CultureInfo.InvariantCulture)),
        PString text => Tagged("string", text.ToString()),
        PMachineValue machine => Tagged("machine", machine.Id.Name),
        Event e => Tagged("event", NameOf(e)),
        PSeq items => Tagged("seq", List(items, depth)),
        PSet items => Tagged("set", List(items, depth)),
        PTuple tuple => Tagged("tuple", List(tuple.fieldValues, depth)),
        PMap map => Tagged("map", new JsonArray([.. map.Select(pair => List([pair.Key, pair.Value], depth))])),
        PNamedTuple record =>
            Tagged("record", new JsonArray([.. record.fieldNames.Zip(record.fieldValues, (name, field) => new JsonArray(name, Write(field, depth + 1)))])),
        _ => Tagged("foreign", Describe(value)),
    };

    public Event NewEvent(string name, IPValue? payload)
    {
        if (!eventTypes.TryGetValue(name, out var type))
        {
            type = eventTypes[name] = model.GetType($"PImplementation.{name}", throwOnError: true)!;
        }
        var made = (Event)Activator.CreateInstance(type)!;
        made.Payload = payload;
        return made;
    }

    public IPValue? Read(JsonElement datum)
    {
        if (datum.ValueKind == JsonValueKind.String)
        {
            return null;
        }
        var tagged = datum.EnumerateObject().First();
        var content = tagged.Value;
        return tagged.Name switch
        {
            "bool" => (PBool)content.GetBoolean(),
            "int" => new PInt(content.GetInt64()),
            "float" => new PFloat(double.Parse(content.GetString()!, CultureInfo.InvariantCulture)),
            "string" => (PString)content.GetString(),
            "machine" => new PMachineValue(Internals.NewId(typeof(StateMachine), content.GetString()!, null, true), allEvents),
            "event" => NewEvent(content.GetString()!, null),
            "seq" => new PSeq(content.EnumerateArray().Select(Read)),
            "set" => new PSet(content.EnumerateArray().Select(Read).ToHashSet()),
            "tuple" => new PTuple([.. content.EnumerateArray().Select(Read)]),
            "map" => new PMap(content.EnumerateArray().ToDictionary(pair => Read(pair[0])!, pair => Read(pair[1]))),
            "record" => new PNamedTuple(
                [.. content.EnumerateArray().Select(field => field[0].GetString())],
                [.. content.EnumerateArray().Select(field => Read(field[1]))]),
            var other => throw new FormatException($"no value is tagged {other}"),
        };
    }

    static JsonObject Tagged(string tag, JsonNode? content) => new() { [tag] = content };

    static JsonArray List(IEnumerable<IPValue?> items, int depth) => new([.. items.Select(item => Write(item, depth + 1))]);

    /// <summary>An exception here would pass for a bug of the model's.</summary>
    static string Describe(IPValue foreign)
    {
        try
        {
            return foreign.ToEscapedString() ?? "";
        }
        catch (Exception)
        {
            return foreign.GetType().Name;
        }
    }
}
