#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;

namespace RulesFormal
{
    /// <summary>Records the events of instrumented copies, for <c>tla_trace_check</c>.</summary>
    /// <remarks>
    /// A harness calls <see cref="Complete"/> once its work is joined, and may use <see cref="SetHook"/> and hand-offs.
    /// The rest is for the copies. Recording never throws: a failure is kept, and <see cref="Complete"/> throws it and
    /// leaves the trace unfinished.
    /// </remarks>
    public static class Recorder
    {
        private const int BufferChars = 1 << 16;
        private static long calls;
        private static long threads;
        private static volatile Action<string, string, string>? hook;
        [ThreadStatic]
        private static Lane? threadLane;

        // It guards all below.
        private static readonly object Gate = new object();
        // Whole lines only, so that the program's own output never splits one.
        private static readonly StringBuilder Buffer = new StringBuilder(2 * BufferChars);
        private static readonly Numbering Guards = new Numbering();
        private static readonly Numbering Objects = new Numbering();
        private static string? bindingId;
        private static TextWriter? output;
        private static long events;
        private static long unusedHandoffs;
        private static string? failure;
        private static bool complete;

        private static Lane CurrentLane => threadLane ??= new Lane();

        /// <summary>
        /// Finishes the trace. It throws if there is no event, an accepted hand-off is unused, or recording failed.
        /// </summary>
        public static void Complete()
        {
            lock (Gate)
            {
                if (complete) Fail("the trace was completed twice");
                if (events == 0) Fail("no event was recorded. Was the program built from the instrumented copies?");
                if (unusedHandoffs > 0) Fail("a thread accepted a hand-off, and recorded no event after it");
                if (failure == null) Buffer.Append("{\"end\":{\"events\":").Append(events).Append("}}\n");
                complete = true;
                Flush();
                if (failure != null) throw new InvalidOperationException(failure);
            }
        }

        /// <summary>Has <c>callback(step, point, actor)</c> called at each capture with a <c>hook</c>.</summary>
        public static void SetHook(Action<string, string, string>? callback) => hook = callback;

        /// <summary>Call it before passing work to another thread, and send the result along.</summary>
        public static Handoff CaptureHandoff()
        {
            var lane = CurrentLane;
            var handoff = new Handoff();
            handoff.Causes.AddRange(lane.Accepted);
            if (lane.Last != 0) handoff.Causes.Add(lane.Last);
            lane.SetUnused(false);
            return handoff;
        }

        /// <summary>Orders this thread's next event after all that the hand-off stands for.</summary>
        public static void AcceptHandoff(Handoff handoff)
        {
            if (handoff.Causes.Count == 0) return;
            CurrentLane.Accepted.UnionWith(handoff.Causes);
            CurrentLane.SetUnused(true);
        }

        /// <summary>Names one call of an instrumented method.</summary>
        public static string Call() =>
            "call:" + Interlocked.Increment(ref calls).ToString(CultureInfo.InvariantCulture);

        /// <summary>Begins an event.</summary>
        public static Builder Event(string binding, string step, string point) => new Builder(binding, step, point);

        private static void Fail(string cause)
        {
            if (failure != null) return;
            failure = cause;
            Console.Error.WriteLine("rules_formal recorder: " + cause);
        }

        private static void Flush()
        {
            try
            {
                output?.Write(Buffer.ToString());
                output?.Flush();
            }
            catch (IOException error)
            {
                Fail("cannot write the trace: " + error.Message);
            }
            Buffer.Clear();
        }

        private static void Begin(string binding)
        {
            bindingId = binding;
            Buffer.Append("{\"header\":{\"version\":1,\"binding_id\":\"").Append(binding).Append("\"}}\n");
            var name = $"trace-{Guid.NewGuid():N}.ndjson";
            var directory = Environment.GetEnvironmentVariable("FORMAL_TRACE_DIR");
            try
            {
                output = string.IsNullOrEmpty(directory)
                    ? Console.Out
                    : new StreamWriter(Path.Combine(directory, name), false, Encoding.ASCII, BufferChars);
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                Fail("cannot create the trace: " + error.Message);
            }
        }

        /// <summary>Stands for all that one thread had recorded at some moment.</summary>
        public sealed class Handoff
        {
            internal readonly List<long> Causes = new List<long>();

            internal Handoff() { }
        }

        private sealed class Lane
        {
            // Unlike a managed thread's ID, it is never used twice.
            public readonly long Id = Interlocked.Increment(ref threads);
            public readonly SortedSet<long> Accepted = new SortedSet<long>();
            public long Last;
            private bool unused;

            public void SetUnused(bool now)
            {
                if (unused == now) return;
                unused = now;
                lock (Gate) unusedHandoffs += now ? 1 : -1;
            }
        }

        // Numbers objects by reference, without keeping them alive.
        private sealed class Numbering
        {
            private readonly ConditionalWeakTable<object, object> numbers = new ConditionalWeakTable<object, object>();
            private long count;

            public long Of(object key)
            {
                if (!numbers.TryGetValue(key, out var number)) numbers.Add(key, number = ++count);
                return (long)number;
            }
        }

        /// <summary>Takes identities, then arguments, then observations.</summary>
        public sealed class Builder
        {
            private readonly string binding, step, point;
            private readonly StringBuilder fields = new StringBuilder(192);
            // Ends the list or object that `fields` is in.
            private string closer = "";
            private int actorStart, actorLength;
            private object? guard;
            private string? hookTime;

            internal Builder(string binding, string step, string point)
            {
                (this.binding, this.step, this.point) = (binding, step, point);
                fields.Append(",\"step\":\"").Append(step).Append("\",\"point\":\"").Append(point).Append('"');
            }

            /// <summary>Adds an integer, a string or a reference.</summary>
            public Builder Identity(string key, object? value)
            {
                var start = fields.Append(",\"").Append(key).Append("\":").Length;
                Value(key, value, isIdentity: true);
                if (key == "actor") (actorStart, actorLength) = (start, fields.Length - start);
                return this;
            }

            /// <summary>Adds an integer, a Boolean or a string.</summary>
            public Builder Argument(object? value)
            {
                Enter(",\"arguments\":[", "]");
                return Value("an argument", value);
            }

            /// <summary>Adds an integer, a Boolean or a string.</summary>
            public Builder Observe(string state, object? value)
            {
                Enter(",\"observations\":{", "}");
                fields.Append('"').Append(state).Append("\":");
                return Value(state, value);
            }

            /// <summary>Names the held lock. Generic, as a <c>Lock</c> warns on becoming an object.</summary>
            public Builder Guard<T>(T held)
            {
                guard = held;
                return this;
            }

            /// <summary>Asks for the hook "before" or "after" the event.</summary>
            public Builder Hook(string when)
            {
                hookTime = when;
                return this;
            }

            /// <summary>Records the event.</summary>
            public void Emit()
            {
                CallHook("before");
                lock (Gate) Record(CurrentLane);
                CallHook("after");
            }

            private void Record(Lane lane)
            {
                if (events == 0) Begin(binding);
                if (bindingId != binding) Fail("the program holds instrumented copies of two different bindings");
                lane.Last = ++events;
                Buffer.Append("{\"sequence\":").Append(events).Append(fields).Append(closer);
                if (guard != null) Buffer.Append(",\"guard\":").Append(Guards.Of(guard));
                if (lane.Accepted.Count > 0)
                {
                    Buffer.Append(",\"causes\":[").Append(string.Join(",", lane.Accepted)).Append(']');
                    lane.Accepted.Clear();
                    lane.SetUnused(false);
                }
                Buffer.Append(",\"thread\":").Append(lane.Id).Append("}\n");
                // An event after the end must reach the file, so that the check refuses the trace.
                if (complete || Buffer.Length >= BufferChars) Flush();
            }

            private void CallHook(string when)
            {
                if (hookTime == when) hook?.Invoke(step, point, fields.ToString(actorStart, actorLength).Trim('"'));
            }

            private void Enter(string opener, string newCloser)
            {
                fields.Append(closer == newCloser ? "," : closer + opener);
                closer = newCloser;
            }

            private Builder Value(string role, object? value, bool isIdentity = false)
            {
                switch (value)
                {
                    case string text:
                        Text(text);
                        break;
                    case bool truth when !isIdentity:
                        fields.Append(truth ? "true" : "false");
                        break;
                    case IConvertible number
                        when number.GetTypeCode() >= TypeCode.SByte && number.GetTypeCode() <= TypeCode.Int64:
                        fields.Append(number.ToInt64(null).ToString(CultureInfo.InvariantCulture));
                        break;
                    case null:
                    case ValueType _:
                        var what = value?.GetType().Name ?? "null";
                        lock (Gate) Fail($"{step}: {role} is {what}, which cannot be recorded");
                        fields.Append("null");
                        break;
                    default:
                        lock (Gate) fields.Append("\"object:").Append(Objects.Of(value)).Append('"');
                        break;
                }
                return this;
            }

            // ASCII only, whatever the console's encoding.
            private void Text(string text)
            {
                fields.Append('"');
                foreach (var unit in text)
                {
                    if (unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\') fields.Append(unit);
                    else fields.Append("\\u").Append(((int)unit).ToString("x4", CultureInfo.InvariantCulture));
                }
                fields.Append('"');
            }
        }
    }
}
