#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;

namespace RulesFormal.Driver;

/// <summary>Writes a C# value as the JSON of a model's value. For Dafny, null is None and a record is a constructor.</summary>
internal sealed class ValueWriter(bool isForDafny)
{
    public static readonly ValueWriter Tla = new(isForDafny: false), Dafny = new(isForDafny: true);

    private static readonly UTF8Encoding Strict = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    /// <summary>Text for people, in which half a surrogate pair is replaced.</summary>
    public static string Message(string text) => Quoted(text, Encoding.UTF8);

    public string Write(object? value)
    {
        // A value that holds itself throws, and does not kill the process.
        RuntimeHelpers.EnsureSufficientExecutionStack();
        return value switch
        {
            null => isForDafny ? "null" : throw new MisuseException("the model has no value for null"),
            JsonElement json => json.GetRawText(),
            bool truth => truth ? "true" : "false",
            string or char or Rune or Enum => Quoted(value.ToString()!, Strict),
            IFormattable number when Values.Integers.Contains(value.GetType()) => number.ToString(null, CultureInfo.InvariantCulture),
            ITuple tuple => Listed(Enumerable.Range(0, tuple.Length).Select(index => tuple[index])),
            IEnumerable items => Collection(items.GetType(), items.Cast<object?>()),
            _ => Record(value, value.GetType()),
        };
    }

    private static string Quoted(string text, Encoding encoding) => $"\"{JsonEncodedText.Encode(encoding.GetBytes(text))}\"";

    private string Listed(IEnumerable<object?> items) => $"[{string.Join(',', items.Select(Write))}]";

    private string Collection(Type type, IEnumerable<object?> items)
    {
        bool Is(params Type[] kinds) => type.GetInterfaces().Any(each => each.IsGenericType && kinds.Contains(each.GetGenericTypeDefinition()));
        static object? Get(object? entry, string part) => entry!.GetType().GetProperty(part)!.GetValue(entry);
        if (Is(typeof(IDictionary<,>), typeof(IReadOnlyDictionary<,>)))
        {
            return Function([.. items.Select(entry => (Get(entry, "Key"), Get(entry, "Value")))]);
        }
        return Is(typeof(ISet<>), typeof(IReadOnlySet<>)) ? $"{{\"#set\":[{string.Join(',', Keys(items))}]}}" : Listed(items);
    }

    /// <summary>A set or a dictionary tells equal lists apart, and the check would miss that there are two.</summary>
    private IEnumerable<string> Keys(IEnumerable<object?> keys)
    {
        var seen = new HashSet<string>();
        return keys.Select(Write).Select(key =>
            seen.Add(key) ? key : throw new MisuseException($"a set or a map has {key} twice, and the model would see it once"));
    }

    private string Function(List<(object? Key, object? Value)> entries)
    {
        var written = Keys(entries.Select(entry => entry.Key)).Zip(entries, (key, entry) => (Key: key, Value: Write(entry.Value)));
        return entries.All(entry => entry.Key is string name && !name.StartsWith('#'))
            ? $"{{{string.Join(',', written.Select(entry => $"{entry.Key}:{entry.Value}"))}}}"
            : $"{{\"#map\":[{string.Join(',', written.Select(entry => $"[{entry.Key},{entry.Value}]"))}]}}";
    }

    /// <summary>Its fields are the properties that its constructor's parameters name.</summary>
    private string Record(object value, Type type)
    {
        var isAnonymous = type.Name.Contains("AnonymousType", StringComparison.Ordinal);
        var isRecord = type.GetMethod("PrintMembers", BindingFlags.NonPublic | BindingFlags.Instance) != null;
        var parameters = type.GetConstructors().Select(each => each.GetParameters()).MaxBy(each => each.Length) ?? [];
        var properties = parameters.Select(parameter => type.GetProperty(parameter.Name!)).OfType<PropertyInfo>().ToList();
        var settable = type.GetProperties().Where(each => each.SetMethod is { IsPublic: true, IsStatic: false });
        if (!(isAnonymous || isRecord) || properties.Count != parameters.Length || settable.Except(properties).Any())
        {
            throw new MisuseException($"the model has no value of type {type.Name}. Use an anonymous object or a positional record");
        }
        if (isForDafny && isRecord)
        {
            return $"{{{Write(Values.PlainName(type))}:{Listed(properties.Select(each => each.GetValue(value)))}}}";
        }
        return Function([.. properties.Select(each => ((object?)(isRecord ? Values.ModelName(each.Name) : each.Name), each.GetValue(value)))]);
    }
}
