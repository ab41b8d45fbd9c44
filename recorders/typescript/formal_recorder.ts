/**
 * Records the events of instrumented copies, for `tla_trace_check`, on Node 20.16 or later. Import it before the
 * copies, which find it in `globalThis`.
 *
 * A harness calls `complete` once its work is awaited, and may use `setHook`. Recording never throws: a failure is
 * kept, and `complete` throws it and leaves the trace unfinished. One thread orders all events, so none is handed off.
 */

// The part of Node that is used, so that this file compiles without Node's type declarations.
declare const process: {
  pid: number;
  env: Record<string, string | undefined>;
  getBuiltinModule(name: "node:fs"): {
    openSync(path: string, flags: "wx"): number;
    writeSync(file: number, bytes: Uint8Array, offset: number): number;
  };
};
declare const Buffer: { from(text: string): Uint8Array };

export type Hook = (step: string, point: string, actor: string) => void;

const BUFFER_CHARS = 1 << 16;
const MAX_DEPTH = 100;
const STANDARD_OUTPUT = 1;
const STANDARD_ERROR = 2;
const fs = process.getBuiltinModule("node:fs");

/** Numbers objects by identity, without keeping them alive. */
class Numbering {
  private readonly numbers = new WeakMap<object, number>();
  private count = 0;

  of(target: object): number {
    if (!this.numbers.has(target)) this.numbers.set(target, ++this.count);
    return this.numbers.get(target) as number;
  }
}

/** By the binding's ID. */
const traces = new Map<string, Trace>();
const guards = new Numbering();
const objects = new Numbering();
/** If reading a value throws, the program may catch that, and the event must not be lost unnoticed. */
const begun: string[] = [];
let calls = 0;
let hook: Hook | undefined;
let failure: string | undefined;
let isComplete = false;

/** Finishes each binding's trace. It throws if there is no event, or recording failed. */
export function complete(): void {
  if (begun.length > 0) fail(`${begun[0]}: reading a value or a hook threw`);
  if (isComplete) fail("the trace was completed twice");
  if (traces.size === 0) fail("no event was recorded. Was the program built from the instrumented copies?");
  isComplete = true;
  for (const trace of traces.values()) {
    if (failure === undefined) trace.buffer += `{"end":{"events":${trace.events}}}\n`;
    trace.flush();
  }
  if (failure !== undefined) throw new Error(failure);
}

/** Has `callback(step, point, actor)` called at each capture with a `hook`. The copy does not await it. */
export function setHook(callback: Hook | undefined): void {
  hook = callback;
}

function fail(cause: string): void {
  if (failure !== undefined) return;
  failure = cause;
  try {
    write(STANDARD_ERROR, `rules_formal recorder: ${cause}\n`);
  } catch {
    // `complete` still reports it.
  }
}

function hasCode(error: unknown, code: string): boolean {
  return (error as { code?: string }).code === code;
}

function write(file: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += fs.writeSync(file, bytes, done);
    } catch (error) {
      // A pipe is full.
      if (!hasCode(error, "EAGAIN")) throw error;
    }
  }
}

function open(): number {
  const directory = process.env.FORMAL_TRACE_DIR;
  if (!directory && traces.size === 0) return STANDARD_OUTPUT;
  if (!directory) throw new Error("a program that records for several bindings needs $FORMAL_TRACE_DIR");
  for (let attempt = 0; ; attempt++) {
    try {
      return fs.openSync(`${directory}/trace-${process.pid}-${attempt}.ndjson`, "wx");
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    }
  }
}

/** The events of one binding. */
class Trace {
  /** Whole lines only, so that the program's own output never splits one. */
  buffer: string;
  events = 0;
  private readonly output: number | undefined;

  constructor(binding: string) {
    this.buffer = `{"header":{"version":1,"binding_id":"${binding}"}}\n`;
    try {
      this.output = open();
    } catch (error) {
      fail(`cannot create the trace: ${(error as Error).message}`);
    }
  }

  flush(): void {
    try {
      if (this.output !== undefined) write(this.output, this.buffer);
    } catch (error) {
      fail(`cannot write the trace: ${(error as Error).message}`);
    }
    this.buffer = "";
  }
}

function isReference(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

/** A plain object is a value. Any other is an identity, unless it has a property that is `kept`. */
function json(value: unknown, kept: string[], depth: number): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Number.isSafeInteger(value) || typeof value === "bigint" || typeof value === "boolean") return `${value}`;
  if (value === null || value === undefined) return "null";
  if (!isReference(value)) throw new Error(`it has the ${typeof value} ${String(value)}`);
  if (depth > MAX_DEPTH) throw new Error("it is nested too deeply, or contains itself");

  const listed = (items: Iterable<unknown>) => `[${Array.from(items, (item) => json(item, kept, depth + 1))}]`;
  if (value instanceof Map) return `{"#map":${listed(value)}}`;
  if (value instanceof Set) return `{"#set":${listed(value)}}`;
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && Symbol.iterator in value)) {
    return listed(value as Iterable<unknown>);
  }
  let names = typeof value === "function" ? [] : kept.filter((name) => name in value);
  if (names.length === 0) {
    if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return `"object:${objects.of(value)}"`;
    names = Object.keys(value);
  }
  const entries = names.map((name) => [name, (value as Record<string, unknown>)[name]] as const);
  // Such a key could be taken for a tag.
  if (names.some((name) => name.startsWith("#"))) return `{"#map":${listed(entries)}}`;
  return `{${entries.map(([name, item]) => `${JSON.stringify(name)}:${json(item, kept, depth + 1)}`)}}`;
}

/** Takes identities, then arguments, then observations. */
class Event {
  private readonly binding: string;
  private readonly step: string;
  private readonly point: string;
  private fields: string;
  /** Ends the list or object that `fields` is in. */
  private closer = "";
  private actor = "";
  private hookTime = "";

  constructor(binding: string, step: string, point: string) {
    this.binding = binding;
    this.step = step;
    this.point = point;
    this.fields = `,"step":"${step}","point":"${point}"`;
    begun.push(step);
  }

  private value(role: string, value: unknown, kept: string[]): string {
    try {
      return json(value, kept, 0);
    } catch (error) {
      fail(`${this.step}: ${role} cannot be recorded: ${error instanceof Error ? error.message : error}`);
      return "null";
    }
  }

  identity(key: string, value: unknown): this {
    const isPlain = typeof value === "string" || typeof value === "bigint" || Number.isSafeInteger(value);
    if (!isPlain && !isReference(value)) fail(`${this.step}: ${key} is ${String(value)}, which cannot be recorded`);
    const text = isReference(value) ? `"object:${objects.of(value)}"` : this.value(key, value, []);
    this.fields += `,"${key}":${text}`;
    if (key === "actor") this.actor = text;
    return this;
  }

  argument(value: unknown): this {
    this.fields += (this.closer ? "," : ',"arguments":[') + this.value("an argument", value, []);
    this.closer = "]";
    return this;
  }

  observe(state: string, value: unknown, ...kept: string[]): this {
    const opener = this.closer === "}" ? "," : `${this.closer},"observations":{`;
    this.fields += `${opener}"${state}":${this.value(state, value, kept)}`;
    this.closer = "}";
    return this;
  }

  /** Takes the object that has the observed fields. */
  guard(owner: unknown): this {
    if (isReference(owner)) this.closer += `,"guard":${guards.of(owner)}`;
    else fail(`${this.step}: the guard is ${String(owner)}, which is no object`);
    return this;
  }

  hook(when: string): this {
    this.hookTime = when;
    return this;
  }

  emit(): void {
    this.callHook("before");
    const trace = traces.get(this.binding) ?? new Trace(this.binding);
    if (++trace.events === 1) traces.set(this.binding, trace);
    trace.buffer += `{"sequence":${trace.events}${this.fields}${this.closer},"thread":1}\n`;
    begun.pop();
    // The check must see that a killed program began a trace, and that an event came after the end.
    if (trace.events === 1 || isComplete || trace.buffer.length >= BUFFER_CHARS) trace.flush();
    this.callHook("after");
  }

  private callHook(when: string): void {
    if (this.hookTime === when) hook?.(this.step, this.point, this.actor.replace(/^"|"$/g, ""));
  }
}

if ("formalRecorder" in globalThis) throw new Error("formal_recorder is loaded twice. Import one copy of it.");
Object.assign(globalThis, {
  formalRecorder: {
    call: () => `call:${++calls}`,
    event: (binding: string, step: string, point: string) => new Event(binding, step, point),
  },
});
