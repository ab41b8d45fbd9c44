using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using PChecker.Runtime;
using PChecker.Runtime.Events;

namespace Formal.P;

/// <summary>Reports the events of a replay from the schedule's step `first` on, each followed by the machines that it changed.</summary>
sealed class Recorder(Report report, int first)
{
    readonly Dictionary<string, string> states = [];
    readonly Dictionary<string, string> reported = [];
    int omitted;
    bool hasBegun;

    public void Step(string machine, string verb, Event? e = null, string rest = "")
    {
        if (!hasBegun && PModule.runtime.Steps < first)
        {
            omitted++;
            return;
        }
        if (!hasBegun)
        {
            hasBegun = true;
            report.Write("omitted", new JsonObject { ["events"] = omitted });
        }
        Snapshot();
        report.Write("step", new JsonObject
        {
            ["machine"] = machine,
            ["verb"] = verb,
            ["event"] = e is null ? null : Values.NameOf(e),
            ["payload"] = Values.Write(e?.Payload),
            ["rest"] = rest,
        });
    }

    public void Enter(string machine, string state, string temperature)
    {
        Step(machine, "enters", rest: state + temperature);
        states[machine] = state;
        if (hasBegun)
        {
            Snapshot();
        }
    }

    public void Snapshot()
    {
        var specs = PModule.runtime.Specs.Select(spec => (Name: spec.GetType().Name, Machine: (object)spec));
        foreach (var (name, machine) in specs.Concat(PModule.runtime.Machines).Where(each => states.ContainsKey(each.Name)))
        {
            var snapshot = Values.Snapshot(name, machine, states[name]);
            var text = snapshot.ToJsonString();
            if (reported.GetValueOrDefault(name) != text)
            {
                reported[name] = text;
                report.Write("snapshot", snapshot);
            }
        }
    }
}
