/**
 * Makes a program on Node the driver of a `tla_replay_check`, with `replay`, or of a `dafny_oracle_check`, with `oracle`.
 *
 * The model's values arrive as booleans, integers, strings, arrays, `Set`s, `Map`s and plain objects, and go back as
 * those. Declare the type that each function expects: it is not checked, but reading a name that the model did not
 * give ends the check.
 */

// The part of Node that is used, so that this file compiles without Node's type declarations.
declare const process: {
  stdin: AsyncIterable<string> & { setEncoding(encoding: "utf8"): unknown };
  stdout: { write(text: string): boolean };
  stderr: { write(text: string, written?: () => void): boolean };
  exit(code: number): never;
};

export interface Options {
  /** How integers arrive. By default as `number`, and then one beyond 2^53 - 1 is refused, never rounded. */
  integers?: "number" | "bigint";
}

/** Each function may be `async`. If one throws, the replay ends. */
export interface Replay extends Options {
  /** Starts afresh, given the model's variables in its initial state. */
  reset: (initial: never) => unknown;
  /** A function for each action of the model, which is given its arguments by name. */
  actions: Record<string, (parameters: never) => unknown>;
  /** The program's state, by the model's variables. */
  state: () => object;
}

/** Thrown for an input that the function's types cannot hold. The check counts it, and tries another. */
export class Skip extends Error {}

/** A fault of the driver, and not of the code that it drives. */
class Misuse extends Error {}

type Fields = Record<string, unknown>;

/**
 * Serves a `tla_replay_check` until it is done. From here on, `console.log` and `process.stdout` go to stderr.
 *
 *     replay({
 *       reset: ({ total }: { total: number }) => (counter = new Counter(total)),
 *       actions: { Add: ({ amount }: { amount: number }) => counter.add(amount) },
 *       state: () => ({ total: counter.total }),
 *     });
 */
export function replay(driver: Replay): Promise<void> {
  return serve(async (line) => {
    const request = JSON.parse(line);
    if (request.proto_step === "initial_state") {
      delete request.state.action_taken;
      await blaming("reset", () => driver.reset(named(request.state, driver)));
    } else if (request.proto_step === "next_step") {
      const { actions } = driver;
      const name: string = request.action;
      if (!Object.hasOwn(actions, name)) {
        await fail(`the driver has no action "${name}", only ${Object.keys(actions).join(", ")}`);
      }
      await blaming(name, () => actions[name]?.(named(request.parameters, driver)));
    } else {
      return undefined;
    }
    const state = await blaming("state", async () => encode(await driver.state(), false));
    return `{"proto_step":"report_state","state":${state}}`;
  });
}

/**
 * Serves a `dafny_oracle_check` until it is done. Several results form an array or an object, and `null` is `None`.
 * What the function throws differs from Dafny's result. From here on, `console.log` and `process.stdout` go to stderr.
 *
 *     oracle(({ low, high }: { low: number; high: number }) => middle(low, high));
 */
export function oracle(compute: (inputs: never) => unknown, options: Options = {}): Promise<void> {
  return serve(async (line) => {
    // JSON.parse would round a bare integer.
    const tagged = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d+)/g, (text, digits) =>
      digits ? `{"#bigint":"${digits}"}` : text,
    );
    const { inputs } = JSON.parse(tagged);
    try {
      return `{"result":${encode(await compute(named(inputs, options)), true)}}`;
    } catch (thrown) {
      // This must not pass for a defect of the function.
      if (thrown instanceof Misuse) throw thrown;
      const [kind, text] = thrown instanceof Skip ? ["skip", thrown.message] : ["error", String(thrown)];
      return JSON.stringify({ [kind]: text.replace(/\p{Surrogate}/gu, "\uFFFD") });
    }
  });
}

/** A function in whichever form it came: TLC sends one on `1..n` as an array, and one on strings as an object. */
export function toMap<K, V>(value: Map<K, V> | V[] | Record<string, V>, options: Options = {}): Map<K, V> {
  if (value instanceof Map) return new Map(value);
  if (Array.isArray(value)) return new Map(value.map((item, index) => [integer(`${index + 1}`, options) as K, item]));
  if (isPlain(value)) return new Map(Object.entries(value) as [K, V][]);
  throw new Misuse(`expected a function, but the model gave ${encode(value, true)}`);
}

async function serve(respond: (line: string) => Promise<string | undefined>): Promise<void> {
  const send = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  process.stdin.setEncoding("utf8");
  let unfinished = "";
  for await (const chunk of process.stdin) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const reply = await blaming("the driver", () => respond(line));
      if (reply !== undefined) send(`${reply}\n`);
    }
  }
}

/** The cause comes last, since the check shows the end of stderr. */
async function blaming<T>(culprit: string, work: () => T): Promise<Awaited<T>> {
  try {
    return await work();
  } catch (thrown) {
    return fail(`${thrown instanceof Error ? `${thrown.stack}\n` : ""}${culprit} failed: ${String(thrown)}`);
  }
}

/** Ends the program once the message is out, even if it has timers or sockets. */
function fail(message: string): Promise<never> {
  return new Promise(() => process.stderr.write(`${message}\n`, () => process.exit(1)));
}

/** Arguments by name. A misspelt one would be `undefined`, and look like a defect of the code. */
function named(json: Fields, options: Options): never {
  const get = (fields: Fields, name: string | symbol) => {
    // The language itself looks for these two.
    if (typeof name === "string" && !(name in fields) && name !== "then" && name !== "toJSON") {
      throw new Misuse(`the model gave no "${name}", only [${Object.keys(fields).join(", ")}]`);
    }
    return Reflect.get(fields, name);
  };
  return new Proxy(decode(json, options) as Fields, { get }) as never;
}

function integer(digits: string, { integers }: Options): number | bigint {
  if (integers === "bigint") return BigInt(digits);
  if (Number.isSafeInteger(Number(digits))) return Number(digits);
  throw new Skip(`${digits} does not fit number; see the option \`integers\``);
}

function decode(json: unknown, options: Options): unknown {
  if (Array.isArray(json)) return json.map((item) => decode(item, options));
  if (!isPlain(json)) return json;
  if ("#bigint" in json) return integer(json["#bigint"] as string, options);
  if ("#tup" in json) return decode(json["#tup"], options);
  if ("#set" in json) return new Set(decode(json["#set"], options) as unknown[]);
  if ("#map" in json) return new Map(decode(json["#map"], options) as [unknown, unknown][]);
  return Object.fromEntries(Object.entries(json).map(([name, field]) => [name, decode(field, options)]));
}

function isPlain(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** A `Set` or a `Map` tells equal objects apart, and the check would miss that there are two. */
function distinct(keys: string[]): string[] {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.has(key)) throw new Misuse(`a set or a map has ${key} twice, and the model would see it once`);
    seen.add(key);
  }
  return keys;
}

function encode(value: unknown, allowsNull: boolean): string {
  const each = (items: Iterable<unknown>) => Array.from(items, (item) => encode(item, allowsNull));
  if (typeof value === "boolean" || typeof value === "bigint") return String(value);
  if (typeof value === "number") {
    if (!Number.isInteger(value)) throw new RangeError(`the model has no value for ${value}`);
    return String(BigInt(value));
  }
  if (typeof value === "string") {
    if (/\p{Surrogate}/u.test(value)) throw new RangeError(`${JSON.stringify(value)} is not valid Unicode`);
    return JSON.stringify(value);
  }
  if (value === null || value === undefined) {
    if (allowsNull) return "null";
    throw new Misuse(`the model has no value for ${value}`);
  }
  if (value instanceof Set) return `{"#set":[${distinct(each(value))}]}`;
  if (value instanceof Map || isPlain(value)) {
    const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
    const isNamed = !(value instanceof Map) && entries.length === 1 && "#unserializable" in value;
    const keys = distinct(each(entries.map(([key]) => key)));
    const items = each(entries.map(([, item]) => item));
    if (!isNamed && entries.some(([key]) => typeof key !== "string" || key.startsWith("#"))) {
      return `{"#map":[${keys.map((key, index) => `[${key},${items[index]}]`)}]}`;
    }
    return `{${keys.map((key, index) => `${key}:${items[index]}`)}}`;
  }
  if (typeof value === "object" && Symbol.iterator in value) return `[${each(value as Iterable<unknown>)}]`;
  throw new Misuse(`the model has no value of type ${Object(value).constructor?.name}. Use a plain object`);
}
