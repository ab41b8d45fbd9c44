using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;

namespace RulesFormal.CsharpDriver;

/// <summary>Makes a value of a C# type from the JSON of a Dafny value. It never narrows one.</summary>
static class Reading
{
    public static readonly Type[] Integers =
    [
        typeof(sbyte), typeof(byte), typeof(short), typeof(ushort), typeof(int), typeof(uint), typeof(long), typeof(ulong),
        typeof(nint), typeof(nuint), typeof(Int128), typeof(UInt128), typeof(BigInteger),
    ];

    public static JsonElement[] Items(JsonElement json) =>
        json.ValueKind == JsonValueKind.Array ? [.. json.EnumerateArray()] : [.. json.EnumerateObject().Select(member => member.Value)];

    public static object? Value(JsonElement json, Type declared)
    {
        var type = declared.IsByRef ? declared.GetElementType()! : declared;
        type = Nullable.GetUnderlyingType(type) ?? type;
        var text = json.ValueKind == JsonValueKind.String ? json.GetString()! : null;
        return json.ValueKind switch
        {
            JsonValueKind.True or JsonValueKind.False when type == typeof(bool) => json.GetBoolean(),
            JsonValueKind.Number when Integers.Contains(type) => Integer(json.GetRawText(), type),
            JsonValueKind.String when type == typeof(string) => text,
            JsonValueKind.String when type == typeof(char[]) => text!.ToCharArray(),
            JsonValueKind.String when type == typeof(Rune) => Rune.GetRuneAt(text!, 0),
            JsonValueKind.String when type == typeof(char) && text!.EnumerateRunes().Count() == 1 =>
                text!.Length == 1 ? text[0] : throw new DoesNotFit($"{text} does not fit Char"),
            JsonValueKind.Array when type.IsAssignableTo(typeof(ITuple)) => Construct(type, Items(json)),
            JsonValueKind.Array => Sequence(Items(json), type),
            JsonValueKind.String => Constructor(text!, [], type, declared),
            JsonValueKind.Object when json.EnumerateObject().Single() is var member => Constructor(member.Name, Items(member.Value), type, declared),
            _ => throw new Unsuitable($"it takes {type.Name} where Dafny gives {json}"),
        };
    }

    static object Integer(string digits, Type type)
    {
        object?[] arguments = [digits, null];
        var fits = (bool)type.GetMethod("TryParse", [typeof(string), type.MakeByRefType()])!.Invoke(null, arguments)!;
        return fits ? arguments[1]! : throw new DoesNotFit($"{digits} does not fit {type.Name}");
    }

    static object Sequence(JsonElement[] items, Type type)
    {
        if ((type.IsArray ? type.GetElementType() : type.GenericTypeArguments.FirstOrDefault()) is not { } itemType)
        {
            throw new Unsuitable($"it takes {type.Name} where Dafny gives a sequence");
        }
        var array = Array.CreateInstance(itemType, items.Length);
        for (var index = 0; index < items.Length; index++)
        {
            array.SetValue(Value(items[index], itemType), index);
        }
        if (type.IsArray)
        {
            return array;
        }
        var list = Activator.CreateInstance(typeof(List<>).MakeGenericType(itemType), [array])!;
        return type.IsInstanceOfType(list) ? list : throw new Unsuitable($"{type.Name} is not an array, a List or an interface of List");
    }

    /// <summary>The enum member or the class that bears a constructor's name. Failing that, an Option is null or its value.</summary>
    static object? Constructor(string name, JsonElement[] fields, Type type, Type declared)
    {
        if (type.IsEnum && Enum.IsDefined(type, name))
        {
            return Enum.Parse(type, name);
        }
        var arity = type.GenericTypeArguments.Length;
        var classes = type.Assembly.GetTypes().Where(each => !each.IsAbstract && Writing.NameOf(each) == name)
            .Select(each => each.IsGenericTypeDefinition && each.GetGenericArguments().Length == arity ? each.MakeGenericType(type.GenericTypeArguments) : each);
        return (classes.FirstOrDefault(type.IsAssignableFrom), name, fields) switch
        {
            ({ } found, _, _) => Construct(found, fields),
            (_, "None", []) when !declared.IsValueType || declared != type => null,
            (_, "Some", [var only]) => Value(only, type),
            _ => throw new Unsuitable($"{type.Name} has no member or subclass named {name}"),
        };
    }

    public static object Construct(Type type, JsonElement[] fields)
    {
        var constructors = type.GetConstructors(BindingFlags.Public | BindingFlags.Instance).Where(each => each.GetParameters().Length == fields.Length);
        return constructors.ToList() is [var only]
            ? only.Invoke([.. only.GetParameters().Select((parameter, index) => Value(fields[index], parameter.ParameterType))])
            : throw new Unsuitable($"{type.Name} must have exactly one public constructor with {fields.Length} parameters");
    }
}
