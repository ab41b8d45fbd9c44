#nullable enable

using System;
using System.Text.Json;

namespace RulesFormal.Driver;

/// <summary>An input that the function's types cannot hold. The check counts it, and tries another.</summary>
public sealed class SkipException(string reason) : Exception(reason);

/// <summary>Makes a C# function the driver of a <c>dafny_oracle_check</c>.</summary>
public static class Oracle
{
    /// <summary>Serves the check until it is done: <c>Oracle.Run((int low, int high) => Middle(low, high))</c>.</summary>
    /// <remarks>
    /// Each parameter takes Dafny's input of its name, and several results form a tuple. An exception differs from
    /// Dafny's result. From here on, what the program prints goes to stderr.
    /// </remarks>
    public static void Run(Delegate function) => Channel.Serve(request => Answer(function, request.GetProperty("inputs")));

    private static string Answer(Delegate function, JsonElement inputs)
    {
        try
        {
            return $"{{\"result\":{ValueWriter.Dafny.Write(Calls.Invoke(function, inputs))}}}";
        }
        catch (SkipException skip)
        {
            return $"{{\"skip\":{ValueWriter.Message(skip.Message)}}}";
        }
        // These must not pass for a defect of the function.
        catch (Exception fault) when (fault is MisuseException or OutOfMemoryException or TypeLoadException)
        {
            throw Channel.Fail("the driver", fault);
        }
        catch (Exception thrown)
        {
            return $"{{\"error\":{ValueWriter.Message($"{thrown.GetType().Name}: {thrown.Message}")}}}";
        }
    }
}
