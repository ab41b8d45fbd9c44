#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;

namespace RulesFormal.Driver;

/// <summary>Makes a C# program the driver of a <c>tla_replay_check</c>.</summary>
/// <remarks>
/// Each parameter takes the model's variable or argument of its name, as <see cref="Values.As"/> converts it. A task
/// is awaited. If a function throws, the replay ends.
/// <code>
/// new Replay
/// {
///     Reset = (int total) => counter = new Counter(total),
///     Actions = { ["Add"] = (int amount) => counter.Add(amount) },
///     State = () => new { total = counter.Total },
/// }.Run();
/// </code>
/// </remarks>
public sealed class Replay
{
    /// <summary>Starts afresh, in the model's initial state.</summary>
    public required Delegate Reset { get; init; }

    /// <summary>A function for each action of the model, by name.</summary>
    public Dictionary<string, Delegate> Actions { get; } = new();

    /// <summary>Gives an anonymous object, a record or a dictionary, with the model's variables.</summary>
    public required Delegate State { get; init; }

    /// <summary>Serves the check until it is done. From here on, what the program prints goes to stderr.</summary>
    public void Run() => Channel.Serve(Respond);

    private string? Respond(JsonElement request)
    {
        switch (request.GetProperty("proto_step").GetString())
        {
            case "initial_state":
                Blaming(nameof(Reset), () => Calls.Invoke(Reset, request.GetProperty("state")));
                break;
            case "next_step":
                var name = request.GetProperty("action").GetString()!;
                var action = Actions.GetValueOrDefault(name)
                    ?? throw Channel.Fail($"the driver has no action \"{name}\", only {string.Join(", ", Actions.Keys.Order())}");
                Blaming(name, () => Calls.Invoke(action, request.GetProperty("parameters")));
                break;
            default:
                return null;
        }
        var state = Blaming(nameof(State), () => ValueWriter.Tla.Write(Calls.Invoke(State, Values.NoFields)));
        return $"{{\"proto_step\":\"report_state\",\"state\":{state}}}";
    }

    private static T Blaming<T>(string culprit, Func<T> work)
    {
        try
        {
            return work();
        }
        catch (Exception thrown)
        {
            throw Channel.Fail(culprit, thrown);
        }
    }
}
