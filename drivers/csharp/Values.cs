#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;

namespace RulesFormal.Driver;

/// <summary>Makes C# values from the model's.</summary>
public static class Values
{
    internal static readonly JsonElement NoFields = JsonSerializer.Deserialize<JsonElement>("{}");

    internal static readonly HashSet<Type> Integers =
    [
        typeof(sbyte), typeof(byte), typeof(short), typeof(ushort), typeof(int), typeof(uint), typeof(long), typeof(ulong),
        typeof(nint), typeof(nuint), typeof(Int128), typeof(UInt128), typeof(BigInteger),
    ];

    /// <summary>Converts a value, and never narrows it. Another kind of value ends the check.</summary>
    /// <remarks>
    /// The types are <c>bool</c>, integers, <c>string</c>, <c>char</c>, <c>Rune</c>, enums, tuples, records, arrays,
    /// generic collections and their interfaces. A Dafny constructor becomes the record of its name, and an option a
    /// nullable value type. A <c>JsonElement</c> holds any value as it came, and can be given back.
    /// </remarks>
    public static T As<T>(this JsonElement value) => (T)Read(value, typeof(T))!;

    internal static object? Argument(JsonElement record, ParameterInfo parameter)
    {
        var name = parameter.Name!;
        if (record.TryGetProperty(name, out var value) || record.TryGetProperty(ModelName(name), out value))
        {
            return Read(value, parameter.ParameterType);
        }
        var given = string.Join(", ", record.EnumerateObject().Select(member => member.Name));
        throw new MisuseException($"the model gave no \"{name}\", only [{given}]");
    }

    /// <summary>A record's <c>Free</c> is the model's <c>free</c>.</summary>
    internal static string ModelName(string name) => char.ToLowerInvariant(name[0]) + name[1..];

    internal static string PlainName(Type type) => type.Name.Split('`')[0];

    private static object? Read(JsonElement json, Type type)
    {
        var text = json.ValueKind == JsonValueKind.String ? json.GetString() : null;
        if (type == typeof(JsonElement))
        {
            return json;
        }
        if (Nullable.GetUnderlyingType(type) is { } inner)
        {
            return text == "None" ? null : Read(Tagged(json, "Some")?.EnumerateObject().First().Value ?? json, inner);
        }
        var value = type switch
        {
            _ when type == typeof(bool) => json.ValueKind is JsonValueKind.True or JsonValueKind.False ? json.GetBoolean() : null,
            _ when Integers.Contains(type) => Integer(json, type),
            _ when type == typeof(string) => text,
            _ when type == typeof(char) || type == typeof(Rune) => Character(text, type),
            { IsEnum: true } => text != null && Enum.IsDefined(type, text) ? Enum.Parse(type, text) : null,
            _ when type.IsAssignableTo(typeof(ITuple)) => Tuple(Sequence(json), type),
            _ when type.IsAssignableTo(typeof(IEnumerable)) => Collection(json, type),
            _ => Record(json, text, type),
        };
        return value ?? throw new MisuseException($"expected {PlainName(type)}, but the model gave {json.GetRawText()}");
    }

    private static JsonElement? Tagged(JsonElement json, string tag) =>
        json.ValueKind == JsonValueKind.Object && json.TryGetProperty(tag, out var content) ? content : null;

    private static JsonElement[]? Sequence(JsonElement json) =>
        (Tagged(json, "#tup") ?? json) is { ValueKind: JsonValueKind.Array } items ? [.. items.EnumerateArray()] : null;

    private static object? Integer(JsonElement json, Type type)
    {
        if ((json.ValueKind == JsonValueKind.Number ? json.GetRawText() : Tagged(json, "#bigint")?.GetString()) is not { } digits)
        {
            return null;
        }
        object?[] arguments = [digits, CultureInfo.InvariantCulture, null];
        var parse = type.GetMethod("TryParse", [typeof(string), typeof(IFormatProvider), type.MakeByRefType()])!;
        return (bool)parse.Invoke(null, arguments)! ? arguments[2] : throw new SkipException($"{digits} does not fit {type.Name}");
    }

    private static object? Character(string? text, Type type) => text?.EnumerateRunes().ToArray() switch
    {
        [var only] when type == typeof(Rune) => only,
        [var only] => only.IsBmp ? (char)only.Value : throw new SkipException($"{text} does not fit Char"),
        _ => null,
    };

    private static object? Tuple(JsonElement[]? items, Type type)
    {
        // From the eighth on, the items of a tuple are in another tuple.
        var types = type.GenericTypeArguments;
        if (types.Length == 8)
        {
            return items?.Length >= 8 && Tuple(items[7..], types[7]) is { } rest
                ? Activator.CreateInstance(type, [.. items[..7].Zip(types, Read), rest])
                : null;
        }
        return items?.Length == types.Length ? Activator.CreateInstance(type, [.. items.Zip(types, Read)]) : null;
    }

    private static object? Collection(JsonElement json, Type type)
    {
        var types = type.IsArray ? [type.GetElementType()!] : type.GenericTypeArguments;
        if (types is [var keyType, var valueType] && Entries(json) is { } entries)
        {
            var dictionary = (IDictionary)Activator.CreateInstance(typeof(Dictionary<,>).MakeGenericType(types))!;
            foreach (var (key, value) in entries)
            {
                dictionary.Add(Read(key, keyType)!, Read(value, valueType));
            }
            return type.IsInstanceOfType(dictionary) ? dictionary : Copy(dictionary, type, typeof(IDictionary<,>));
        }
        if (types is not [var itemType] || Sequence(Tagged(json, "#set") ?? json) is not { } items)
        {
            return null;
        }
        var array = Array.CreateInstance(itemType, items.Length);
        for (var index = 0; index < items.Length; index++)
        {
            array.SetValue(Read(items[index], itemType), index);
        }
        var usual = new[] { typeof(List<>), typeof(HashSet<>) }.Select(each => each.MakeGenericType(itemType));
        return type.IsArray ? array : Copy(array, usual.FirstOrDefault(type.IsAssignableFrom) ?? type, typeof(IEnumerable<>));
    }

    private static object Copy(object source, Type type, Type parameter) =>
        type.GetConstructor([parameter.MakeGenericType(type.GenericTypeArguments)])?.Invoke([source])
            ?? throw new MisuseException($"{PlainName(type)} has no constructor that takes an {PlainName(parameter)}");

    /// <summary>TLC sends a function on <c>1..n</c> as a sequence, and one on strings as a record.</summary>
    private static IEnumerable<(JsonElement, JsonElement)>? Entries(JsonElement json) =>
        Tagged(json, "#map")?.EnumerateArray().Select(pair => (pair[0], pair[1]))
        ?? Sequence(json)?.Select((item, index) => (JsonSerializer.SerializeToElement(index + 1), item))
        ?? (IsRecord(json) ? json.EnumerateObject().Select(member => (JsonSerializer.SerializeToElement(member.Name), member.Value)) : null);

    private static bool IsRecord(JsonElement json) =>
        json.ValueKind == JsonValueKind.Object && !json.EnumerateObject().Any(member => member.Name.StartsWith('#'));

    private static object? Record(JsonElement json, string? text, Type type)
    {
        if (text != null)
        {
            return Constructor(text, type) is { } constant ? Construct(constant, NoFields) : null;
        }
        if (!IsRecord(json) || type == typeof(object))
        {
            return null;
        }
        return json.EnumerateObject().ToArray() is [var only] && IsRecord(only.Value) && Constructor(only.Name, type) is { } named
            ? Construct(named, only.Value)
            : Construct(type, json);
    }

    /// <summary>The type itself or the subtype that bears a Dafny constructor's name.</summary>
    private static Type? Constructor(string name, Type type) => type == typeof(object) ? null : type.Assembly.GetTypes()
        .Where(each => !each.IsAbstract && PlainName(each) == name && each.GetGenericArguments().Length <= type.GenericTypeArguments.Length)
        .Select(each => each.IsGenericTypeDefinition ? each.MakeGenericType(type.GenericTypeArguments) : each)
        .FirstOrDefault(type.IsAssignableFrom);

    private static object Construct(Type type, JsonElement fields) => !type.IsAbstract && type.GetConstructors() is [var only]
        ? only.Invoke(BindingFlags.DoNotWrapExceptions, null, [.. only.GetParameters().Select(each => Argument(fields, each))], null)
        : throw new MisuseException($"{PlainName(type)} needs exactly one public constructor, to be made from {fields.GetRawText()}");
}
