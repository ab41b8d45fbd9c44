#nullable enable

using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Threading.Tasks;

namespace RulesFormal.Driver;

/// <summary>A fault of the driver, and not of the code that it drives.</summary>
internal sealed class MisuseException(string cause) : Exception(cause);

/// <summary>Calls a user's function with the model's values.</summary>
internal static class Calls
{
    public static object? Invoke(Delegate function, JsonElement named)
    {
        var invoke = function.GetType().GetMethod("Invoke")!;
        if (invoke.ReturnType == typeof(void) && function.Method.IsDefined(typeof(AsyncStateMachineAttribute)))
        {
            throw new MisuseException($"{function.Method.Name} is async void, so it cannot be awaited: return a Task");
        }
        // The delegate of an extension method already holds the first argument.
        var parameters = function.Method.GetParameters().TakeLast(invoke.GetParameters().Length);
        object?[] arguments = [.. parameters.Select(parameter => Values.Argument(named, parameter))];
        return Awaited(invoke.Invoke(function, BindingFlags.DoNotWrapExceptions, null, arguments, null));
    }

    private static object? Awaited(object? returned)
    {
        if (returned?.GetType() is { Namespace: "System.Threading.Tasks", Name: "ValueTask" or "ValueTask`1" } type)
        {
            returned = type.GetMethod(nameof(ValueTask.AsTask))!.Invoke(returned, null);
        }
        if (returned is not Task task)
        {
            return returned;
        }
        task.GetAwaiter().GetResult();
        return task.GetType().GetProperty("Result")?.GetValue(task);
    }
}
