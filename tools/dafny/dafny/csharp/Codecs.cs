using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using Microsoft.Dafny;

namespace RulesFormal.DafnyBridge;

/// <summary>
/// Numbers the types in a signature. For each it gives a shape, and Dafny functions that convert its values from and to a
/// `FormalTerm`. `FormalFits` tests every constraint, however deep in the value.
/// </summary>
sealed class Codecs(Edits edits)
{
    const int MaxTypes = 200;

    readonly List<string> names = [];
    readonly Dictionary<int, System.Func<JsonObject>> shapes = [];

    public string Source { get; private set; } = "datatype FormalTerm = FormalTerm(number: int, items: seq<FormalTerm>)\n";

    public JsonArray Shapes => new([.. names.Select((_, index) => shapes[index]())]);

    /// <summary>The expressions are over the term `t` and the value `v`.</summary>
    sealed record Codec(System.Func<JsonObject> Shape, string Fits, string Decode, string Encode);

    public int Of(Type given)
    {
        var type = given.NormalizeExpandKeepConstraints();
        var name = NameOf(type);
        if (names.IndexOf(name) is >= 0 and var known)
        {
            return known;
        }
        var index = names.Count < MaxTypes ? names.Count : throw new Refusal($"its signature has over {MaxTypes} types");
        names.Add(name);
        var codec = CodecOf(type, name);
        shapes[index] = codec.Shape;
        Source += $$"""
            {{edits.Function}} FormalFits{{index}}(t: FormalTerm): bool { {{codec.Fits}} }
            {{edits.Function}} FormalDecode{{index}}(t: FormalTerm): {{name}} { {{codec.Decode}} }
            {{edits.Function}} FormalEncode{{index}}(v: {{name}}): FormalTerm { {{codec.Encode}} }

            """;
        return index;
    }

    static string NameOf(Type given)
    {
        var type = given.NormalizeExpandKeepConstraints();
        var arguments = string.Join(", ", type.TypeArgs.Select(NameOf));
        return type switch
        {
            SeqType => $"seq<{arguments}>",
            UserDefinedType { ResolvedClass: TupleTypeDecl } => $"({arguments})",
            UserDefinedType { ResolvedClass: { Origin.Uri: not null } declaration } =>
                declaration.FullDafnyName + (arguments == "" ? "" : $"<{arguments}>"),
            _ => type.ToString(),
        };
    }

    Codec CodecOf(Type type, string name) => type switch
    {
        BoolType => new(() => new() { ["kind"] = "bool" }, "true", "t.number != 0", "FormalTerm(if v then 1 else 0, [])"),
        CharType => new(() => new() { ["kind"] = "char" }, "true", "t.number as char", "FormalTerm(v as int, [])"),
        IntType => Integer("int", null, null),
        BitvectorType bits => Integer(name, "0", ((System.Numerics.BigInteger.One << bits.Width) - 1).ToString()),
        SeqType sequence => Sequence(Of(sequence.Arg)),
        UserDefinedType { ResolvedClass: SubsetTypeDecl { Origin.Uri: null, Name: "nat" } } => Integer("int", "0", null),
        UserDefinedType { ResolvedClass: SubsetTypeDecl { Origin.Uri: not null } subset and not NonNullTypeDecl } =>
            Constrained(subset, subset.RhsWithArgumentIgnoringScope(type.TypeArgs), subset.Var, subset.Constraint, null),
        UserDefinedType { ResolvedClass: NewtypeDecl newtype } =>
            Constrained(newtype, newtype.ConcreteBaseType(type.TypeArgs), newtype.Var, newtype.Constraint, name),
        UserDefinedType { ResolvedClass: IndDatatypeDecl datatype } => Datatype(datatype, type, name),
        _ => throw new Refusal($"{name} is not an integer, a Boolean, a character, a sequence, a tuple or a datatype"),
    };

    static Codec Integer(string name, string? min, string? max) => new(
        () => new() { ["kind"] = "int", ["min"] = min, ["max"] = max },
        (min is null ? "true" : $"{min} <= t.number") + (max is null ? "" : $" <= {max}"),
        $"t.number as {name}",
        "FormalTerm(v as int, [])");

    static Codec Sequence(int item) => new(
        () => new() { ["kind"] = "seq", ["item"] = item },
        $"forall i | 0 <= i < |t.items| :: FormalFits{item}(t.items[i])",
        $"seq(|t.items|, i => FormalDecode{item}(t.items[i]))",
        $"FormalTerm(0, seq(|v|, i => FormalEncode{item}(v[i])))");

    Codec Constrained(TopLevelDecl type, Type baseType, BoundVar? variable, Expression? constraint, string? newtypeName)
    {
        var inner = Of(baseType);
        var test = variable is null ? "" : $" && {edits.AddConstraint(type, variable, constraint!)}(FormalDecode{inner}(t))";
        return new(
            () => variable is null ? shapes[inner]() : Bounds.Add(shapes[inner](), variable, [constraint!]),
            $"FormalFits{inner}(t){test}",
            $"FormalDecode{inner}(t)" + (newtypeName is null ? "" : $" as {newtypeName}"),
            $"FormalEncode{inner}(v" + (newtypeName is null ? ")" : $" as {names[inner]})"));
    }

    Codec Datatype(DatatypeDecl datatype, Type type, string name)
    {
        if (datatype.Ctors.Any(constructor => constructor.IsGhost || constructor.Formals.Any(formal => formal.IsGhost)))
        {
            throw new Refusal($"{name} has ghost parts");
        }
        var substitution = TypeParameter.SubstitutionMap(datatype.TypeArgs, type.TypeArgs);
        var isTuple = datatype is TupleTypeDecl;
        var (fits, decode, encode, constructors) = ("", "", "match v {", new JsonArray());
        foreach (var (constructor, number) in datatype.Ctors.Select((each, index) => (each, index)))
        {
            var fields = constructor.Formals.Select((formal, index) =>
                (formal, index, Type: Of(formal.Type.Subst(substitution)), Name: formal.HasName ? formal.Name : $"{index}")).ToList();
            string Listed(IEnumerable<string> items) => fields.Count == 0 && !isTuple ? "" : $"({string.Join(", ", items)})";
            var (test, otherwise) = number < datatype.Ctors.Count - 1 ? ($"if t.number == {number} then ", " else ") : ("", "");
            fits += test + string.Concat(fields.Select(field => $"FormalFits{field.Type}(t.items[{field.index}]) && ")) + "true" + otherwise;
            decode += test + (isTuple ? "" : $"{datatype.FullDafnyName}.{constructor.Name}") + Listed(fields.Select(field =>
                (field.formal.IsNameOnly ? $"{field.Name} := " : "") + $"FormalDecode{field.Type}(t.items[{field.index}])")) + otherwise;
            var items = string.Join(", ", fields.Select(field => $"FormalEncode{field.Type}(formal{field.index})"));
            encode += $" case {(isTuple ? "" : constructor.Name)}{Listed(fields.Select(field => $"formal{field.index}"))} => FormalTerm({number}, [{items}])";
            constructors.Add(new JsonObject
            {
                ["name"] = constructor.Name,
                ["fields"] = new JsonArray([.. fields.Select(field => new JsonObject { ["name"] = field.Name, ["type"] = field.Type })]),
            });
        }
        return new(() => new() { ["kind"] = isTuple ? "tuple" : "datatype", ["constructors"] = constructors.DeepClone() }, fits, decode, encode + " }");
    }
}
