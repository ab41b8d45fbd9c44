// Every kind of capture, for test_instrumentation.py. marked_sources.py says how to read the comments.

import { complete, setHook } from "../../recorders/typescript/formal_recorder.js";

declare const process: { argv: string[]; stderr: { write(text: string): void } };
declare function setTimeout(callback: () => void, milliseconds: number): void;

class Job {
  size = 4;
  started = 0.5;
}

// state total:
let total = 0;

class Pool {
  readonly id = 5;
  // state free:
  #free = 3;
  // state label:
  label = 'a"\\\né😀';
  // state rows:
  rows = new Map<number, unknown>();
  // state jobs: fields=size
  jobs = [new Job()];

  take(count: number, isUrgent: boolean): boolean {
    // step take: invoke observe=free arguments=count,isUrgent actor=this.id operation=$call
    // step take: commit observe=free,label arguments=count,isUrgent operation=$call entity=this
    this.#free -= count; // A comment stays one.
    return isUrgent && this.#free > 0;
  }

  put = (key: number, row: unknown): void => {
    // step put: commit observe=rows,jobs parameters=b:key,a:true actor= operation=
    this.rows.set(key, row);
  };
}

function count(pool: Pool): number {
  // step count: commit observe=total
  total += 1;
  // step peek: invoke observe=label guard=pool
  return total + pool.id;
}

function fail(should: boolean): number {
  if (should) throw new RangeError("failed");
  return 1;
}

function assert(holds: boolean): void {
  if (!holds) throw new Error("the copy does not behave as the original");
}

/** The functions on the way to what it threw. */
function thrownIn(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    return Array.from(`${(error as Error).stack}`.matchAll(/at (\w+) /g), (frame) => frame[1]).join(" ");
  }
  return "";
}

function call(fails: boolean): void {
  // step call: fault; complete
  fail(fails);
}

function declared(first: boolean, second: boolean): number {
  // step declared: fault; commit actor=one
  const [one]: [number] = [fail(first)];
  // step returned: fault
  return one + fail(second);
}

type Chunk = { done: true; value: undefined } | { done: false; value: string };

function unpacked(chunk: Chunk, rows: Iterable<{ size?: number; note?: string }>): string {
  // step chunk: fault
  const { done, value } = chunk;
  // step rows_taken: fault
  let [, { size: length = 7, ...others } = {}, ...rest] = rows;
  length += rest.length;
  return done ? "" : `${value.toUpperCase()} ${length} ${others.note}`;
}

function* produce(): Generator<number> {
  for (const item of [0, 1, 2]) {
    // step produce: commit operation=$call actor=item; fault operation=$call
    yield item;
  }
}

async function wait(name: string, gate: Promise<number>): Promise<number> {
  try {
    // step wait: invoke actor=name operation=$call; commit operation=$call entity=value; fault operation=$call
    const value = await gate;
    return value;
  } finally {
    // step scope: cleanup actor=name
    assert(name !== "");
  }
}

function mark(who: unknown): void {
  // step mark: commit actor=who hook=before
  String(who);
}

function hooked(who: string): number {
  // step hooked: invoke actor=who hook=after
  return who.length;
}

function shared(): void {
  // step shared: commit
  // also shared: commit
  String(1);
}

function misread(job: Job): void {
  // step misread: commit actor=job.size
  String(job);
}

async function everything(): Promise<void> {
  const pool = new Pool();
  // expect take.invoke actor=5 operation="call:1" arguments=[2,true] free=3 guard=1
  // expect take.commit operation="call:1" entity="object:1" arguments=[2,true] free=1 label="a\"\\\né😀" guard=1
  pool.take(2, true);
  // expect put.commit actor=null operation=null arguments=[true,1] guard=1 jobs=[{"size":4}]
  // and rows={"#map":[[1,[{"ids":{"#set":[2]},"next":null},"object:1",{"#map":[["#set",1]]}]]]}
  pool.put(1, [{ ids: new Set([2n]), next: undefined }, pool, { "#set": 1 }]);
  // expect count.commit total=1 guard=2; peek.invoke label="a\"\\\né😀" guard=1
  count(pool);

  // expect call.complete; call.fault
  assert(thrownIn(() => call(false)) === "" && thrownIn(() => call(true)).startsWith("fail call thrownIn"));
  // expect declared.commit actor=1; declared.fault; declared.commit actor=1; returned.fault
  assert(declared(false, false) === 2);
  assert(thrownIn(() => declared(true, false)).startsWith("fail declared thrownIn"));
  assert(thrownIn(() => declared(false, true)).startsWith("fail declared thrownIn"));

  // An iterator can be taken apart only once.
  assert(unpacked({ done: false, value: "a" }, [{}, { note: "b" }, {}].values()) === "A 8 b");
  // expect chunk.fault; rows_taken.fault
  assert(thrownIn(() => unpacked(undefined as never, [])).startsWith("unpacked thrownIn"));
  assert(thrownIn(() => unpacked({ done: true, value: undefined }, null as never)).startsWith("unpacked thrownIn"));

  // expect produce.commit operation="call:2"; produce.fault operation="call:2"
  for (const item of produce()) if (item === 1) break;
  // expect wait.invoke actor="a" operation="call:3"; wait.invoke actor="b" operation="call:4"
  // expect wait.fault operation="call:3"; scope.cleanup actor="a"
  // expect wait.commit operation="call:4" entity=7; scope.cleanup actor="b"
  const [first, second] = await Promise.allSettled([wait("a", Promise.reject(1)), wait("b", Promise.resolve(7))]);
  assert(first.status === "rejected" && second.status === "fulfilled" && second.value === 7);

  // expect hooked.invoke actor="w"; mark.commit actor="t::hooked/invoke/w"; call.complete; mark.commit actor="m"
  setHook((step, point, actor) => {
    if (step === "t::hooked") mark(`${step}/${point}/${actor}`);
    if (actor === "m") call(false);
  });
  hooked("w");
  mark("m");
}

async function main(mode = ""): Promise<void> {
  if (mode === "") await everything();
  else if (mode !== "no_events") mark(mode === "bad_value" ? 1.5 : "a");
  if (mode === "bad_state") new Pool().put(1, [0.5]);
  if (mode === "failed_hook") setHook(() => fail(true));
  if (mode === "failed_hook") thrownIn(() => mark("b"));
  if (mode === "misread") thrownIn(() => misread(undefined as never));
  if (mode === "several") [shared, () => mark("relayed"), shared].map((step) => step());
  if (mode === "killed") {
    process.stderr.write("ready\n");
    await new Promise<void>((resolve) => setTimeout(resolve, 100_000));
  }
  process.stderr.write(`line ${new Error("here").stack?.match(/points\.ts:(\d+)/)?.[1]}\n`);
  complete();
  if (mode === "late_event") mark("b");
}

void main(process.argv[2]);
