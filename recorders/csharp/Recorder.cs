#nullable enable

using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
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
        private const int MaxDepth = 100;
        private static readonly ConcurrentDictionary<Type, Shape> Shapes = new ConcurrentDictionary<Type, Shape>();
        private static long calls;
        private static long threads;
        // The program may catch an exception that cuts an event short.
        private static long begun;
        private static volatile Action<string, string, string>? hook;
        [ThreadStatic]
        private static Lane? threadLane;

        // It guards all below.
        private static readonly object Gate = new object();
        private static readonly Dictionary<string, Trace> Traces = new Dictionary<string, Trace>();
        private static readonly Numbering Guards = new Numbering();
        private static readonly Numbering Objects = new Numbering();
        private static long unusedHandoffs;
        private static string? failure;
        private static bool complete;

        private static Lane CurrentLane => threadLane ??= new Lane();

        /// <summary>
        /// Finishes each trace. It throws if there is no event, an accepted hand-off is unused, or recording failed.
        /// </summary>
        public static void Complete()
        {
            lock (Gate)
            {
                if (complete) Fail("the trace was completed twice");
                if (Interlocked.Read(ref begun) != Traces.Values.Sum(trace => trace.Events))
                {
                    Fail("an event is lost: reading a value or a hook threw, or its thread was not joined");
                }
                if (Traces.Count == 0)
                {
                    Fail("no event was recorded. Was the program built from the instrumented copies?");
                }
                if (unusedHandoffs > 0) Fail("a thread accepted a hand-off, and recorded no event after it");
                foreach (var trace in Traces.Values)
                {
                    if (failure == null) trace.Buffer.Append($"{{\"end\":{{\"events\":{trace.Events}").Append("}}\n");
                    trace.Flush();
                }
                complete = true;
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
            handoff.Causes.AddRange(lane.Last.Select(last => (last.Key, last.Value)));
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

        /// <summary>Stands for all that one thread had recorded at some moment.</summary>
        public sealed class Handoff
        {
            internal readonly List<(Trace Trace, long Sequence)> Causes = new List<(Trace, long)>();

            internal Handoff() { }
        }

        // The events of one binding.
        internal sealed class Trace
        {
            // Whole lines only, so that the program's own output never splits one.
            public readonly StringBuilder Buffer = new StringBuilder(2 * BufferChars);
            public long Events;
            private readonly TextWriter? output;

            public Trace(string binding)
            {
                Buffer.Append("{\"header\":{\"version\":1,\"binding_id\":\"").Append(binding).Append("\"}}\n");
                var name = $"trace-{Guid.NewGuid():N}.ndjson";
                var directory = Environment.GetEnvironmentVariable("FORMAL_TRACE_DIR");
                try
                {
                    if (!string.IsNullOrEmpty(directory))
                    {
                        output = new StreamWriter(Path.Combine(directory, name), false, Encoding.ASCII, BufferChars);
                    }
                    else if (Traces.Count == 0) output = Console.Out;
                    else Fail("a program that records for several bindings needs $FORMAL_TRACE_DIR");
                }
                catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
                {
                    Fail("cannot create the trace: " + error.Message);
                }
            }

            public void Flush()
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
        }

        private sealed class Lane
        {
            // Unlike a managed thread's ID, it is never used twice.
            public readonly long Id = Interlocked.Increment(ref threads);
            public readonly HashSet<(Trace Trace, long Sequence)> Accepted = new HashSet<(Trace, long)>();
            public readonly Dictionary<Trace, long> Last = new Dictionary<Trace, long>();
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

        // How the values of a type are recorded.
        private sealed class Shape
        {
            public readonly string? Tag;
            public readonly bool IsList, IsPair, IsValue;
            public readonly List<(string Name, FieldInfo Info)> Fields = new List<(string, FieldInfo)>();

            public Shape(Type type)
            {
                var faces = type.GetInterfaces().Select(face => face.Name).ToList();
                if (faces.Contains("ISet`1") || faces.Contains("IReadOnlySet`1")) Tag = "#set";
                if (faces.Any(face => face == "IDictionary" || face.EndsWith("Dictionary`2", StringComparison.Ordinal)))
                {
                    Tag = "#map";
                }
                // Any other enumerable may be a query, which has effects.
                IsList = faces.Intersect(new[] { "ICollection", "ICollection`1", "IReadOnlyCollection`1" }).Any();
                IsPair = type == typeof(DictionaryEntry) || type.Name == "KeyValuePair`2";
                // The compiler gives each record class this method.
                IsValue = type.IsValueType || type.GetMethod("<Clone>$") != null;
                const BindingFlags Own =
                    BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
                for (Type? owner = type; owner != null; owner = owner.BaseType)
                {
                    // The field of a property `Size` is `<Size>k__BackingField`.
                    var declared = owner.GetFields(Own).OrderBy(field => field.MetadataToken);
                    Fields.AddRange(declared.Select(field => (field.Name.TrimStart('<').Split('>')[0], field)));
                }
                // Such as a pointer, which holds itself.
                if (type.IsPrimitive) throw new NotSupportedException($"it has a {type.Name}");
                // Reflection shows only its first element.
                var marks = type.CustomAttributes.Select(attribute => attribute.AttributeType.Name);
                if (marks.Intersect(new[] { "InlineArrayAttribute", "UnsafeValueTypeAttribute" }).Any())
                {
                    throw new NotSupportedException("it has an inline array or a fixed buffer");
                }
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
                Interlocked.Increment(ref begun);
                (this.binding, this.step, this.point) = (binding, step, point);
                fields.Append(",\"step\":\"").Append(step).Append("\",\"point\":\"").Append(point).Append('"');
            }

            /// <summary>Adds an integer, a string or a reference.</summary>
            public Builder Identity(string key, object? value)
            {
                var start = fields.Append(",\"").Append(key).Append("\":").Length;
                if (value is string text) Text(text);
                else if (IsInteger(value)) Integer(value!);
                else if (value is null || value is ValueType)
                {
                    fields.Append("null");
                    Refuse($"{key} is {value?.GetType().Name ?? "null"}, which cannot be recorded");
                }
                else Reference(value);
                if (key == "actor") (actorStart, actorLength) = (start, fields.Length - start);
                return this;
            }

            /// <summary>Adds a value for the action. An enum is recorded as its number.</summary>
            public Builder Argument(object? value) => Parameter(
                value is Enum choice ? Convert.ChangeType(choice, choice.GetTypeCode(), CultureInfo.InvariantCulture) : value);

            /// <summary>Adds a value for the action.</summary>
            public Builder Parameter(object? value)
            {
                Enter(",\"arguments\":[", "]");
                return Whole("an argument", value, Array.Empty<string>());
            }

            /// <summary>Adds a state's value. An object with any field in <c>kept</c> is just those fields.</summary>
            public Builder Observe(string state, object? value, params string[] kept)
            {
                Enter(",\"observations\":{", "}");
                fields.Append('"').Append(state).Append("\":");
                return Whole(state, value, kept);
            }

            /// <summary>Takes the test of a lock that only the method's caller can have taken.</summary>
            public Builder Held(bool isHeld) => isHeld ? this : Refuse("the guard is not held");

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
                if (!Traces.TryGetValue(binding, out var trace)) Traces.Add(binding, trace = new Trace(binding));
                lane.Last[trace] = ++trace.Events;
                var line = trace.Buffer.Append("{\"sequence\":").Append(trace.Events).Append(fields).Append(closer);
                if (guard != null) line.Append(",\"guard\":").Append(Guards.Of(guard));
                if (lane.Accepted.Count > 0) AppendCauses(lane, trace);
                line.Append(",\"thread\":").Append(lane.Id).Append("}\n");
                // The check must see that a killed program began a trace, and that an event came after the end.
                if (trace.Events == 1 || complete || line.Length >= BufferChars) trace.Flush();
            }

            private static void AppendCauses(Lane lane, Trace trace)
            {
                var causes = lane.Accepted.Where(each => each.Trace == trace).Select(each => each.Sequence);
                var listed = string.Join(",", causes.OrderBy(sequence => sequence));
                if (listed.Length > 0) trace.Buffer.Append(",\"causes\":[").Append(listed).Append(']');
                lane.Accepted.RemoveWhere(each => each.Trace == trace);
                lane.SetUnused(false);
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

            private Builder Refuse(string cause)
            {
                lock (Gate) Fail($"{step}: {cause}");
                return this;
            }

            private Builder Whole(string role, object? value, string[] kept)
            {
                var start = fields.Length;
                try
                {
                    Value(value, kept, 0);
                    return this;
                }
                catch (Exception error) when (!(error is OutOfMemoryException))
                {
                    fields.Length = start;
                    fields.Append("null");
                    return Refuse($"{role} cannot be recorded: {error.Message}");
                }
            }

            private void Value(object? value, string[] kept, int depth)
            {
                if (value is string text) Text(text);
                else if (value is Enum choice) Text(choice.ToString());
                else if (IsInteger(value)) Integer(value!);
                else if (value is bool truth) fields.Append(truth ? "true" : "false");
                else if (value is null) fields.Append("null");
                else if (value is char letter) Integer((int)letter);
                else if (value is float || value is double || value is decimal || IsNamed(value, "System.Half"))
                {
                    throw new NotSupportedException($"it has a {value.GetType().Name}");
                }
                else if (depth <= MaxDepth) Compound(value, kept, depth + 1);
                else throw new NotSupportedException("it is nested too deeply, or contains itself");
            }

            private static bool IsInteger(object? value) =>
                value is IConvertible number
                    ? number.GetTypeCode() >= TypeCode.SByte && number.GetTypeCode() <= TypeCode.UInt64
                    : IsNamed(value, "System.Numerics.BigInteger")
                        || IsNamed(value, "System.Int128") || IsNamed(value, "System.UInt128");

            // By name, since older frameworks lack these types.
            private static bool IsNamed(object? value, string type) =>
                value is ValueType && value.GetType().FullName == type;

            private void Integer(object number) =>
                fields.Append(((IFormattable)number).ToString("D", CultureInfo.InvariantCulture));

            private void Compound(object value, string[] kept, int depth)
            {
                var shape = Shapes.GetOrAdd(value.GetType(), type => new Shape(type));
                var chosen = shape.Fields.Where(field => kept.Contains(field.Name)).ToList();
                if (shape.Tag != null)
                {
                    fields.Append("{\"").Append(shape.Tag).Append("\":");
                    Items((IEnumerable)value, kept, depth);
                    fields.Append('}');
                }
                else if (shape.IsList) Items((IEnumerable)value, kept, depth);
                else if (value is ITuple tuple)
                {
                    Items(Enumerable.Range(0, tuple.Length).Select(index => tuple[index]), kept, depth);
                }
                else if (shape.IsPair) Items(shape.Fields.Select(field => field.Info.GetValue(value)), kept, depth);
                else if (chosen.Count > 0) Struct(value, chosen, kept, depth);
                else if (shape.IsValue) Struct(value, shape.Fields, kept, depth);
                else Reference(value);
            }

            private void Items(IEnumerable items, string[] kept, int depth)
            {
                var separator = "";
                fields.Append('[');
                foreach (var item in items)
                {
                    fields.Append(separator);
                    Value(item, kept, depth);
                    separator = ",";
                }
                fields.Append(']');
            }

            private void Struct(object value, List<(string Name, FieldInfo Info)> shown, string[] kept, int depth)
            {
                var separator = "";
                fields.Append('{');
                foreach (var (name, info) in shown)
                {
                    fields.Append(separator);
                    Text(name);
                    fields.Append(':');
                    Value(info.GetValue(value), kept, depth);
                    separator = ",";
                }
                fields.Append('}');
            }

            private void Reference(object value)
            {
                lock (Gate) fields.Append("\"object:").Append(Objects.Of(value)).Append('"');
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
