using System.Collections;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;

namespace RulesFormal.CsharpDriver;

/// <summary>Writes a C# value as the JSON of a Dafny value.</summary>
static class Writing
{
    const BindingFlags ByName = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.IgnoreCase;

    public static string NameOf(Type type) => type.Name.Split('`')[0];

    public static string Value(object? value) => value switch
    {
        null => "null",
        bool truth => truth ? "true" : "false",
        string or char or Rune or Enum => Quoted(value.ToString()!),
        char[] characters => Quoted(new(characters)),
        _ when Reading.Integers.Contains(value.GetType()) => value.ToString()!,
        ITuple tuple => Listed(Enumerable.Range(0, tuple.Length).Select(index => tuple[index])),
        IEnumerable items => Listed(items.Cast<object?>()),
        float or double or decimal or Task => throw new Unsuitable($"it returns a {NameOf(value.GetType())}, which cannot be compared"),
        _ => $"{{{Quoted(NameOf(value.GetType()))}: {Listed(Fields(value))}}}",
    };

    // Going through UTF-8 turns half a surrogate pair into U+FFFD, which then differs from Dafny's result.
    static string Quoted(string text) => $"\"{JsonEncodedText.Encode(Encoding.UTF8.GetBytes(text))}\"";

    static string Listed(IEnumerable<object?> items) => $"[{string.Join(", ", items.Select(Value))}]";

    /// <summary>The properties or fields that the parameters of its longest constructor name, as in a record.</summary>
    static IEnumerable<object?> Fields(object value)
    {
        var type = value.GetType();
        var parameters = type.GetConstructors().Select(each => each.GetParameters()).MaxBy(each => each.Length) ?? [];
        return parameters.Select(parameter => type.GetMember(parameter.Name!, ByName).FirstOrDefault() switch
        {
            PropertyInfo property => property.GetValue(value),
            FieldInfo field => field.GetValue(value),
            _ => throw new Unsuitable($"{type.Name} has no property or field named {parameter.Name}"),
        });
    }
}
