using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using PChecker;
using PChecker.Runtime.Events;
using PChecker.Runtime.Specifications;
using PChecker.Runtime.StateMachines;
using PChecker.SystematicTesting;

namespace Formal.P;

/// <summary>All that we use of P's runtime beyond its public interface. A P that lacks any of it fails by name.</summary>
static class Internals
{
    const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    extension(ControlledRuntime runtime)
    {
        public bool HasBug => (bool)Get(runtime, "Scheduler", "BugFound")!;
        public bool RanToItsEnd => (bool)Get(runtime, "Scheduler", "HasFullyExploredSchedule")!;
        public int Steps => (int)Get(runtime, "Scheduler", "ScheduleTrace", "Count")!;
        public string RunningMachine => (string)Get(runtime, "Scheduler", "ScheduledOperation", "Name")!;
        public List<Monitor> Specs => (List<Monitor>)Get(runtime, "Monitors")!;

        public IEnumerable<(string Name, object Machine)> Machines =>
            ((IEnumerable)Get(runtime, "Scheduler", "OperationMap", "Values")!).Cast<object>()
                .Where(operation => operation.GetType().Name == "StateMachineOperation")
                .OrderBy(operation => Get(operation, "Id"))
                .Select(operation => ((string)Get(operation, "Name")!, Get(operation, "StateMachine")!));

        /// <summary>It reports only its first bug, unless it is made to forget.</summary>
        public void ForgetBug()
        {
            var scheduler = Get(runtime, "Scheduler")!;
            scheduler.GetType().GetProperty("BugFound", Any)!.SetValue(scheduler, false);
        }
    }

    /// <summary>Why the model could not follow the schedule that the engine replayed. Empty if it could.</summary>
    public static string Divergence(TestingEngine engine) => (string)Get(engine, "Strategy", "ErrorText")!;

    /// <summary>A runtime that schedules nothing, for monitors alone.</summary>
    public static ControlledRuntime IdleRuntime()
    {
        var search = typeof(ControlledRuntime).Assembly.GetTypes().Single(type => type.Name == "DFSStrategy");
        var strategy = Activator.CreateInstance(search, Any, null, [0], null);
        return (ControlledRuntime)Activator.CreateInstance(typeof(ControlledRuntime), Any, null, [CheckerConfiguration.Create(), strategy], null)!;
    }

    public static string? StateOf(Monitor spec) => ((Type?)Get(spec, "CurrentState"))?.Name;

    [UnsafeAccessor(UnsafeAccessorKind.Constructor)]
    public static extern StateMachineId NewId(Type type, string name, ControlledRuntime? runtime, bool useNameForHashing);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    public static extern void Initialize(Monitor spec, ControlledRuntime runtime);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    public static extern void InitializeStateInformation(Monitor spec);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    public static extern void GotoStartState(Monitor spec);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    public static extern void MonitorEvent(Monitor spec, Event e, string? senderName, string? senderType, string? senderState);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    public static extern bool IsInHotState(Monitor spec);

    static object? Get(object? owner, params string[] path)
    {
        foreach (var name in path)
        {
            var type = owner!.GetType();
            owner = type.GetProperty(name, Any) is { } property
                ? property.GetValue(owner)
                : (type.GetField(name, Any) ?? throw new MissingMemberException(type.FullName, name)).GetValue(owner);
        }
        return owner;
    }
}
