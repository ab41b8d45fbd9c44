// Lets Dispatcher.tla drive the dispatcher, by the protocol in docs/replay.md.

using System;
using System.Linq;
using System.Text.Json;
using Jobs;

var dispatcher = new Dispatcher(0, () => { });
while (Console.ReadLine() is { } line)
{
    using var document = JsonDocument.Parse(line);
    var message = document.RootElement;
    switch (message.GetProperty("proto_step").GetString())
    {
        case "initial_state":
            dispatcher = new Dispatcher((uint)Integer(message.GetProperty("state"), "free"), () => { });
            break;
        case "next_step":
            Step(message.GetProperty("action").GetString(), message.GetProperty("parameters"));
            break;
        default:
            continue;
    }
    var phase = Enumerable.Range(1, 3).Select(job => dispatcher.PhaseOf(job).ToString().ToLowerInvariant());
    var state = new { free = dispatcher.FreeCredits(), open = dispatcher.IsOpen(), phase };
    Console.WriteLine(JsonSerializer.Serialize(new { proto_step = "report_state", state }));
}

void Step(string? action, JsonElement arguments)
{
    switch (action)
    {
        case "Submit": dispatcher.Submit(Integer(arguments, "job"), (uint)Integer(arguments, "bytes")); break;
        case "Start": dispatcher.Start(); break;
        case "Withdraw" or "Interrupt": dispatcher.Cancel(Integer(arguments, "job")); break;
        case "Finish": dispatcher.Finish(Integer(arguments, "job")); break;
        case "Close": dispatcher.Close(); break;
        default: throw new NotSupportedException($"The model has a new action, {action}.");
    }
}

static int Integer(JsonElement record, string field) => int.Parse(record.GetProperty(field).GetProperty("#bigint").GetString()!);
