// Projects get these from MSBuild, and their sources count on it.
global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Threading;
global using System.Threading.Tasks;
using System.Reflection;
using System.Text;
using System.Text.Json;

namespace RulesFormal.CsharpDriver;

/// <summary>The method's types cannot hold a value.</summary>
sealed class DoesNotFit(string cause) : Exception(cause);

/// <summary>The method does not have the shape of the Dafny function.</summary>
sealed class Unsuitable(string cause) : Exception(cause);

/// <summary>Answers each line of inputs by calling the method that its argument names.</summary>
static class Driver
{
    const int StackBytes = 256 << 20;
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    static void Main(string[] arguments) => new Thread(() => Serve(arguments[0]), StackBytes).Start();

    static void Serve(string name)
    {
        var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
        var replies = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
        Console.SetOut(Console.Error);
        Console.SetIn(TextReader.Null);
        try
        {
            MethodInfo? method = null;
            while (requests.ReadLine() is { } line)
            {
                using var request = JsonDocument.Parse(line, new() { MaxDepth = 1000 });
                var inputs = Reading.Items(request.RootElement.GetProperty("inputs"));
                replies.WriteLine(Answer(method ??= Find(name, inputs.Length), inputs));
            }
        }
        catch (Unsuitable error)
        {
            Console.Error.WriteLine($"`csharp_method` {name}: {error.Message}");
            Environment.Exit(2);
        }
    }

    static MethodInfo Find(string name, int inputs)
    {
        var assemblies = Directory.GetFiles(AppContext.BaseDirectory, "*.dll").Order().Select(Path.GetFileNameWithoutExtension);
        var methods = assemblies.SelectMany(each => Assembly.Load(each!).GetTypes()).SelectMany(type => type.GetMethods(Any | BindingFlags.DeclaredOnly));
        string NameOf(MethodInfo method) => $"{method.DeclaringType!.FullName}.{method.Name}".Replace('+', '.');
        var namesakes = methods.Where(method => name.Split('.')[^1].Equals(method.Name, StringComparison.OrdinalIgnoreCase)).ToList();
        var found = namesakes.Where(method => NameOf(method) == name && method.GetParameters().Count(each => !each.IsOut) == inputs).ToList();
        if (found is [{ ContainsGenericParameters: false } only])
        {
            return only;
        }
        var known = namesakes.Select(method => $"\n  {NameOf(method)}({string.Join(", ", method.GetParameters().Select(each => each.ParameterType.Name))})");
        throw new Unsuitable($"there must be exactly one such method with {inputs} inputs and no type parameters.{string.Concat(known)}");
    }

    static string Answer(MethodInfo method, JsonElement[] inputs)
    {
        var (parameters, pending) = (method.GetParameters(), new Queue<JsonElement>(inputs));
        try
        {
            var arguments = parameters.Select(each => each.IsOut ? null : Reading.Value(pending.Dequeue(), each.ParameterType)).ToArray();
            var returned = method.Invoke(method.IsStatic ? null : Reading.Construct(method.DeclaringType!, []), arguments);
            var results = arguments.Where((_, index) => parameters[index].IsOut).ToList();
            if (method.ReturnType != typeof(void))
            {
                results.Insert(0, returned);
            }
            return $"{{\"result\": {Writing.Value(results is [var single] ? single : results)}}}";
        }
        catch (DoesNotFit misfit)
        {
            return $"{{\"skip\": {Writing.Value(misfit.Message)}}}";
        }
        // A lazy sequence throws while it is written.
        catch (Exception thrown) when (thrown is not Unsuitable)
        {
            var cause = thrown is TargetInvocationException { InnerException: { } inner } ? inner : thrown;
            return $"{{\"error\": {Writing.Value($"{cause.GetType().Name}: {cause.Message}")}}}";
        }
    }
}
