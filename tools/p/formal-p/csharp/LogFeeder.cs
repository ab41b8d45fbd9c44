using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using PChecker.Runtime.Logging;
using PChecker.Runtime.Specifications;
using PChecker.SystematicTesting;

namespace Formal.P;

/// <summary>
/// Gives logged events to the monitors that P generated. Each line of the input is `[position, event, payload]`, and an
/// empty one ends a key's events. Each key gets new monitors.
/// </summary>
sealed class LogFeeder
{
    sealed class Spec(Type type, HashSet<string> observes)
    {
        public Monitor Monitor { get; } = (Monitor)Activator.CreateInstance(type)!;
        public HashSet<string> Observes => observes;
        public string Name => type.Name;
        public bool HasFailed { get; set; }
        public long? HotSince { get; set; }
    }

    readonly JsonNode request;
    readonly Report report;
    readonly Values values;
    readonly List<(Type Type, HashSet<string> Observes)> specs;
    readonly ControlledRuntime runtime = Internals.IdleRuntime();
    string? failure;
    long observations;

    public LogFeeder(string assembly, JsonNode request, Report report)
    {
        var model = Assembly.LoadFrom(assembly);
        Type Generated(string name) => model.GetType($"PImplementation.{name}", throwOnError: true)!;
        (this.request, this.report, values) = (request, report, new Values(model));
        specs = [.. request["specs"]!.AsObject().Select(spec => (Generated(spec.Key), spec.Value!.AsArray().Select(name => (string)name!).ToHashSet()))];
        Generated("PHelper").GetMethod("InitializeInterfaces")!.Invoke(null, null);
        Generated("PHelper").GetMethod("InitializeEnums")!.Invoke(null, null);
        foreach (var (name, value) in request["params"]!.AsObject())
        {
            Generated("GlobalConfig").GetField(name)!.SetValue(null, values.Read(JsonElement.Parse(value!.ToJsonString())));
        }
        runtime.OnFailure += error => failure = error.Message;
        runtime.SetJsonLogger(new JsonWriter());
    }

    public void Run()
    {
        var (events, keys) = (new List<string>(), 0);
        // The first offence is told in full. One of safety goes before any of liveness.
        ((bool IsHot, long Position) Rank, List<string> Events)? first = null;
        foreach (var line in File.ReadLines((string)request["events"]!))
        {
            if (line.Length > 0)
            {
                events.Add(line);
                continue;
            }
            foreach (var (offence, index) in Feed(events, int.MaxValue))
            {
                var rank = (offence["hot_state"] is not null, (long)offence["position"]!);
                offence["key"] = keys;
                report.Write("offence", offence);
                if (first is null || rank.CompareTo(first.Value.Rank) < 0)
                {
                    first = (rank, events[..(index + 1)]);
                }
            }
            events.Clear();
            keys++;
        }
        report.Write("fed", new JsonObject { ["keys"] = keys, ["observations"] = observations });
        if (first is var (_, history))
        {
            Feed(history, Math.Max(0, history.Count - (int)request["window"]!));
        }
    }

    /// <summary>Returns each offence, and the index of the last event that led to it. Events from `firstShown` on are reported.</summary>
    List<(JsonObject Offence, int Index)> Feed(List<string> events, int firstShown)
    {
        var (running, offences) = (specs.ConvertAll(spec => new Spec(spec.Type, spec.Observes)), new List<(JsonObject, int)>());
        for (var index = 0; index < events.Count; index++)
        {
            using var line = JsonDocument.Parse(events[index], new JsonDocumentOptions { MaxDepth = 1000 });
            var (position, name, payload) = (line.RootElement[0].GetInt64(), line.RootElement[1].GetString()!, line.RootElement[2]);
            void Attempt(Spec spec, Action action)
            {
                if (FailureOf(action) is { } message)
                {
                    spec.HasFailed = true;
                    offences.Add((new JsonObject { ["spec"] = spec.Name, ["position"] = position, ["message"] = message }, index));
                }
                spec.HotSince = Internals.IsInHotState(spec.Monitor) ? spec.HotSince ?? position : null;
            }
            if (index == 0)
            {
                running.ForEach(spec => Attempt(spec, () => Start(spec.Monitor)));
            }
            if (index == firstShown)
            {
                Show(running);
            }
            foreach (var spec in running.Where(spec => spec.Observes.Contains(name)))
            {
                observations++;
                if (!spec.HasFailed)
                {
                    Attempt(spec, () => Internals.MonitorEvent(spec.Monitor, values.NewEvent(name, values.Read(payload)), null, null, null));
                }
            }
            if (index >= firstShown)
            {
                report.Write("consumed", new JsonObject { ["position"] = position, ["index"] = index });
                Show(running);
            }
        }
        foreach (var spec in running.Where(spec => !spec.HasFailed && spec.HotSince is not null))
        {
            var offence = new JsonObject { ["spec"] = spec.Name, ["position"] = spec.HotSince, ["hot_state"] = Internals.StateOf(spec.Monitor) };
            offences.Add((offence, events.Count - 1));
        }
        return offences;
    }

    void Start(Monitor monitor)
    {
        Internals.Initialize(monitor, runtime);
        Internals.InitializeStateInformation(monitor);
        Internals.GotoStartState(monitor);
    }

    string? FailureOf(Action action)
    {
        failure = null;
        try
        {
            action();
        }
        catch (Exception) when (failure is not null)
        {
            // The runtime unwinds a monitor that has failed.
        }
        if (failure is not null)
        {
            runtime.ForgetBug();
        }
        // What monitors print would pile up here.
        runtime.JsonLogger.Logs.Clear();
        return failure;
    }

    void Show(List<Spec> running) =>
        running.ForEach(spec => report.Write("snapshot", Values.Snapshot(spec.Name, spec.Monitor, Internals.StateOf(spec.Monitor))));
}
