using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using PChecker.Runtime;
using PChecker.Runtime.Events;
using PChecker.Runtime.Logging;
using PChecker.Runtime.Specifications;
using PChecker.Runtime.StateMachines;

namespace Formal.P;

/// <summary>What one search or one replay has seen.</summary>
sealed class Tally
{
    /// <summary>How many events each spec observed.</summary>
    public Dictionary<string, long> Observed { get; } = [];
    /// <summary>The events that some spec observed.</summary>
    public HashSet<Type> Seen { get; } = [];
    public JsonObject? Bug { get; set; }
    /// <summary>Only a replay has one.</summary>
    public Recorder? Recorder { get; init; }
}

/// <summary>Hears what P's runtime does. The engine makes one for each schedule, by name and without arguments.</summary>
sealed class Listener : IControlledRuntimeLog
{
    public static Tally Current { get; set; } = new();

    readonly Tally tally = Current;
    string lastSpec = "";
    bool hearsPrints;

    // Machines that are being stopped may still stir.
    Recorder? Recorder => tally.Bug is null ? tally.Recorder : null;

    static string Short(string type) => type[(type.LastIndexOf('.') + 1)..];

    /// <summary>A spec runs on the thread of the machine whose event it observes.</summary>
    string Running() =>
        new StackTrace().GetFrames().Any(frame => frame.GetMethod()?.DeclaringType == typeof(Monitor)) ? lastSpec : PModule.runtime.RunningMachine;

    public void OnAssertionFailure(string error)
    {
        Recorder?.Snapshot();
        tally.Bug ??= new JsonObject { ["message"] = error["<ErrorLog> ".Length..], ["machine"] = Running() };
    }

    public void OnCreateMonitor(string monitorType) => tally.Observed.TryAdd(lastSpec = Short(monitorType), 0);

    public void OnMonitorProcessEvent(string monitorType, string stateName, string senderName, string senderType, string senderStateName, Event e)
    {
        tally.Observed[lastSpec = Short(monitorType)]++;
        tally.Seen.Add(e.GetType());
        Recorder?.Step(lastSpec, "observes", e, $"from {senderName}");
    }

    public void OnCreateStateMachine(StateMachineId id, string creatorName, string creatorType)
    {
        if (Recorder is not null && !hearsPrints)
        {
            hearsPrints = true;
            PModule.runtime.SetLogger(new Prints(text => Recorder?.Step(Running(), "prints", rest: text)));
        }
        if (creatorName is not null)
        {
            Recorder?.Step(creatorName, "creates", rest: id.Name);
        }
    }

    public void OnStateTransition(StateMachineId id, string stateName, bool isEntry)
    {
        if (isEntry)
        {
            Recorder?.Enter(id.Name, Short(stateName), "");
        }
    }

    public void OnMonitorStateTransition(string monitorType, string stateName, bool isEntry, bool? isInHotState)
    {
        if (isEntry)
        {
            Recorder?.Enter(Short(monitorType), stateName, isInHotState switch { true => " (hot)", false => " (cold)", null => "" });
        }
    }

    public void OnSendEvent(StateMachineId targetStateMachineId, string senderName, string senderType, string senderStateName, Event e, bool isTargetHalted) =>
        Recorder?.Step(senderName, "sends", e, $"to {targetStateMachineId.Name}{(isTargetHalted ? ", which has halted" : "")}");

    public void OnRaiseEvent(StateMachineId id, string stateName, Event e) => Raise(id.Name, e);
    public void OnMonitorRaiseEvent(string monitorType, string stateName, Event e) => Raise(Short(monitorType), e);
    public void OnDequeueEvent(StateMachineId id, string stateName, Event e) => Recorder?.Step(id.Name, "takes", e);
    public void OnReceiveEvent(StateMachineId id, string stateName, Event e, bool wasBlocked) => Recorder?.Step(id.Name, "receives", e);
    public void OnWaitEvent(StateMachineId id, string stateName, Type eventType) => OnWaitEvent(id, stateName, [eventType]);

    public void OnWaitEvent(StateMachineId id, string stateName, params Type[] eventTypes) =>
        Recorder?.Step(id.Name, "waits for", rest: string.Join(" or ", eventTypes.Where(type => type != typeof(PHalt)).Select(type => type.Name)));

    public void OnDefaultEventHandler(StateMachineId id, string stateName) => Recorder?.Step(id.Name, "takes", rest: "null");
    public void OnHalt(StateMachineId id, int inboxSize) => Recorder?.Step(id.Name, "halts");

    public void OnRandom(object result, string callerName, string callerType) =>
        Recorder?.Step(callerName ?? Running(), "chooses", rest: $"{result}".ToLowerInvariant());

    public void OnCompleted() => Recorder?.Snapshot();

    void Raise(string machine, Event e)
    {
        // A `goto` shows as the entry to its state.
        if (e.GetType().Name != "GotoStateEvent")
        {
            Recorder?.Step(machine, "raises", e);
        }
    }

    public void OnEnqueueEvent(StateMachineId id, Event e) { }
    public void OnExceptionHandled(StateMachineId id, string stateName, string actionName, Exception ex) { }
    public void OnExceptionThrown(StateMachineId id, string stateName, string actionName, Exception ex) { }
    public void OnExecuteAction(StateMachineId id, string handlingStateName, string currentStateName, string actionName) { }
    public void OnGotoState(StateMachineId id, string currentStateName, string newStateName) { }
    public void OnHandleRaisedEvent(StateMachineId id, string stateName, Event e) { }
    public void OnMonitorError(string monitorType, string stateName, bool? isInHotState) { }
    public void OnMonitorExecuteAction(string monitorType, string stateName, string actionName) { }
    public void OnPopStateUnhandledEvent(StateMachineId id, string stateName, Event e) { }
    public void OnStrategyDescription(string strategyName, string description) { }

    /// <summary>`print` has no callback. It only writes to the runtime's text log.</summary>
    sealed class Prints(Action<string> hear) : TextWriter
    {
        const string Mark = "<PrintLog> ";

        public override System.Text.Encoding Encoding => System.Text.Encoding.UTF8;

        public override void WriteLine(string? line)
        {
            if (line is not null && line.StartsWith(Mark, StringComparison.Ordinal))
            {
                hear(line[Mark.Length..]);
            }
        }
    }
}
