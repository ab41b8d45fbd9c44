using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using System.Threading;
using System.Threading.Tasks;
using PChecker;
using PChecker.Runtime;
using PChecker.SystematicTesting;

namespace Formal.P;

/// <summary>Runs test cases on P's own engine, as `p check` does, but by exact name.</summary>
sealed class Explorer(string assembly, Report report)
{
    // Each running machine holds a thread, and beyond its minimum the pool adds them slowly.
    const int ReadyThreads = 512;

    public void Explore(JsonNode request)
    {
        foreach (var test in request["tests"]!.AsArray().Select(name => (string)name!))
        {
            var maxSteps = (int)request["max_steps"]!;
            var settings = Settings(test);
            settings.SchedulingStrategy = (string)request["strategy"]!;
            settings.StrategyBound = (int)request["strategy_bound"]!;
            settings.TestingIterations = (int)request["schedules"]!;
            settings.RandomGeneratorSeed = (uint)request["seed"]!;
            settings.MaxSchedulingSteps = maxSteps;
            settings.LivenessTemperatureThreshold = maxSteps / 2;
            if (settings.SchedulingStrategy == "fairpct")
            {
                // Its unfair prefix counts against the bound.
                settings.MaxUnfairSchedulingSteps = maxSteps / 10;
                settings.MaxFairSchedulingSteps = maxSteps - maxSteps / 10;
            }
            if (Search(settings, (bool)request["stops_at_cut"]!) is { } buggy)
            {
                var stem = Path.Combine((string)request["outputs"]!, test);
                File.WriteAllText(stem + ".schedule", buggy.ReproducableTrace + "\n");
                File.WriteAllText(stem + ".txt", buggy.ReadableTrace + "\n");
                Replay(test, buggy.ReproducableTrace, (int)request["window"]!);
            }
        }
    }

    /// <summary>Reports the events of the last `window` steps, and every change to the machines' variables among them.</summary>
    public void Replay(string test, string schedule, int window)
    {
        var choices = schedule.Split('\n', StringSplitOptions.RemoveEmptyEntries).Select(line => line.TrimEnd()).ToList();
        var steps = choices.Count(line => !line.StartsWith("--", StringComparison.Ordinal));
        var tally = Listener.Current = new Tally { Recorder = new Recorder(report, steps - window) };
        var engine = TestingEngine.Create(Settings(test).WithReplayStrategy(string.Join(Environment.NewLine, choices)));
        var taken = 0;
        engine.RegisterPerIterationCallBack(_ => taken = PModule.runtime.Steps);
        Run(engine);
        report.Write("replayed", new JsonObject
        {
            ["test"] = test,
            ["bug"] = tally.Bug,
            ["divergence"] = Internals.Divergence(engine),
            ["steps"] = steps,
            ["steps_taken"] = taken,
        });
    }

    CheckerConfiguration Settings(string test)
    {
        // P would settle for a test whose name only contains this one.
        if (TestingEngine.LoadAssembly(assembly).GetType($"PImplementation.{test}")?.GetMethod("Execute") is null)
        {
            throw new InvalidOperationException($"P compiled no test case named {test}. Something else in the model may have that name.");
        }
        var settings = CheckerConfiguration.Create();
        settings.AssemblyToBeAnalyzed = assembly;
        settings.TestCaseName = test;
        settings.ReportActivityCoverage = false;
        settings.CustomStateMachineRuntimeLogType = $"{typeof(Listener).FullName},{typeof(Listener).Assembly.GetName().Name}";
        return settings;
    }

    /// <summary>Returns the engine if it found a bug.</summary>
    TestingEngine? Search(CheckerConfiguration settings, bool stopsAtCut)
    {
        var tally = Listener.Current = new Tally();
        var engine = TestingEngine.Create(settings);
        var (schedules, cut, longest) = (0, 0, 0);
        engine.RegisterPerIterationCallBack(_ =>
        {
            var runtime = PModule.runtime;
            (schedules, longest) = (schedules + 1, Math.Max(longest, runtime.Steps));
            // This drops a timeline that P never reads, but would compare with every earlier one.
            GC.KeepAlive(new BehavioralObserver());
            if (!runtime.HasBug && !runtime.RanToItsEnd && ++cut > 0 && stopsAtCut)
            {
                // The engine takes this as a request to stop.
                throw new TaskCanceledException();
            }
        });
        Run(engine);
        report.Write("explored", new JsonObject
        {
            ["test"] = settings.TestCaseName,
            ["schedules"] = schedules,
            ["cut"] = cut,
            ["longest"] = longest,
            ["timelines"] = engine.TestReport.ExploredTimelines.Count,
            ["bugs"] = engine.TestReport.NumOfFoundBugs,
            ["bug"] = tally.Bug,
            ["seen"] = new JsonArray([.. tally.Seen.Select(type => (JsonNode)type.Name)]),
            ["observed"] = new JsonObject(tally.Observed.Select(spec => KeyValuePair.Create(spec.Key, (JsonNode?)spec.Value))),
        });
        return engine.TestReport.NumOfFoundBugs > 0 ? engine : null;
    }

    static void Run(TestingEngine engine)
    {
        ThreadPool.GetMinThreads(out _, out var forIo);
        ThreadPool.SetMinThreads(ReadyThreads, forIo);
        engine.Run();
        if (engine.TestReport.InternalErrors.FirstOrDefault() is { } error)
        {
            throw new InvalidOperationException(error);
        }
    }
}
