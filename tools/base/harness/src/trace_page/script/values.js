// Reads values, and finds where two differ.

// A value is {kind, text, identity}, with `entries` unless it is an atom. An entry is {key, value}. A set's members are
// their own keys. Two values are equal in TLA+ exactly when their identities are, so a sequence, a record and a
// function with the same mappings share one.

const TLA_NOTATION = {
  firstIndex: 1,
  booleans: ["FALSE", "TRUE"],
  misfit: "Does not fit",
  set: { open: "{", separator: ",", close: "}", prefix: () => "" },
  sequence: { open: "<<", separator: ",", close: ">>", prefix: () => "" },
  record: { open: "[", separator: ",", close: "]", prefix: (key) => `${key.field} |-> ` },
  function: { open: "(", separator: " @@", close: ")", prefix: (key) => `${key.text} :> ` },
};
const P_NOTATION = {
  firstIndex: 0,
  booleans: ["false", "true"],
  misfit: "The bug",
  keepsKinds: true,
  set: TLA_NOTATION.set,
  sequence: { open: "[", separator: ",", close: "]", prefix: () => "" },
  tuple: { open: "(", separator: ",", close: ")", prefix: () => "" },
  record: { open: "(", separator: ",", close: ")", prefix: (key) => `${key.field} = ` },
  function: { open: "{", separator: ",", close: "}", prefix: (key) => `${key.text}: ` },
};
const QUINT_NOTATION = {
  ...P_NOTATION,
  misfit: TLA_NOTATION.misfit,
  hasVariants: true,
  set: { open: "Set(", separator: ",", close: ")", prefix: () => "" },
  record: { open: "{ ", separator: ",", close: " }", prefix: (key) => `${key.field}: ` },
  function: { open: "Map(", separator: ",", close: ")", prefix: (key) => `${key.text} -> ` },
};
/** That of the model's language. */
export let notation = TLA_NOTATION;

export function switchToPNotation() {
  notation = P_NOTATION;
}

export function switchToQuintNotation() {
  notation = QUINT_NOTATION;
}

const ESCAPES = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\f": "\\f" };

const atom = (kind, text) => ({ kind, text, identity: `${kind[0]}${text.length}:${text}` });
const NO_VALUE = atom("absent", "(no value)");

function stringValue(text) {
  const value = atom("string", `"${text.replace(/["\\\n\r\t\f]/g, (character) => ESCAPES[character])}"`);
  if (/^\w+$/.test(text) && /[A-Za-z]/.test(text)) value.field = text;
  return value;
}

function collection(kind, entries) {
  const { open, separator, close, prefix } = notation[kind];
  const text = open + entries.map(({ key, value }) => prefix(key) + value.text).join(`${separator} `) + close;
  const parts = entries.map(({ key, value }) => (kind === "set" ? key.identity : key.identity + value.identity));
  return { kind, entries, text, identity: `${kind === "set" ? "{" : "("}${parts.sort().join("")})` };
}

function functionValue(entries) {
  if (entries.every(({ key }, index) => key.kind === "integer" && key.text === `${index + 1}`)) {
    return collection("sequence", entries);
  }
  return collection(entries.every(({ key }) => key.field) ? "record" : "function", entries);
}

/** Reads a value in ITF, extended with model values. */
function readValue(json) {
  if (json === null || json === undefined) return NO_VALUE;
  if (typeof json === "boolean") return atom("boolean", notation.booleans[Number(json)]);
  if (typeof json === "number") return atom("integer", `${json}`);
  if (typeof json === "string") return stringValue(json);
  if (Array.isArray(json)) return readItems("sequence", json);
  if ("#bigint" in json) return atom("integer", json["#bigint"]);
  if ("#model" in json) return atom("model", json["#model"]);
  if ("#unserializable" in json) return atom("opaque", json["#unserializable"]);
  if ("#tup" in json) return readItems("tuple", json["#tup"]);
  if ("#set" in json) {
    const members = json["#set"].map(readValue).map((member) => ({ key: member, value: member }));
    return collection("set", members);
  }
  if (notation.hasVariants && Object.keys(json).join() === "tag,value" && typeof json.tag === "string") {
    const { text } = readValue(json.value);
    return atom("model", text === "()" ? json.tag : `${json.tag}(${text})`);
  }
  return "#map" in json ? readMappings("function", json["#map"]) : readMappings("record", Object.entries(json));
}

function readItems(kind, items) {
  const pairs = items.map((item, index) => [index + notation.firstIndex, item]);
  return readMappings(kind, pairs);
}

function readMappings(kind, pairs) {
  const entries = pairs.map(([key, value]) => ({ key: readValue(key), value: readValue(value) }));
  return notation.keepsKinds ? collection(kind, entries) : functionValue(entries);
}

export function readVariable(state, name) {
  return Object.hasOwn(state.values, name) ? readValue(state.values[name]) : NO_VALUE;
}

export function stateIdentity(state, names) {
  return names.map((name) => readVariable(state, name).identity).join("");
}

export const hasEntries = (value) => value?.entries !== undefined;
export const areAlike = (a, b) => hasEntries(a) && hasEntries(b) && (a.kind === "set") === (b.kind === "set");

/** Pairs the entries of two collections, as {key, before, after}. One that came or went lacks a side. */
export function pairEntries(before, after) {
  const spliced = before.kind === "sequence" && after.kind === "sequence" && pairSplice(before.entries, after.entries);
  if (spliced) return spliced;
  const pairs = new Map(after.entries.map(({ key, value }) => [key.identity, { key, after: value }]));
  for (const { key, value } of before.entries) {
    pairs.set(key.identity, { key, ...pairs.get(key.identity), before: value });
  }
  return [...pairs.values()];
}

/** When a sequence only gained or lost one run of items, as a queue does, the items that moved have not changed. */
function pairSplice(before, after) {
  if (before.length === after.length) return null;
  const grew = after.length > before.length;
  const [short, long] = grew ? [before, after] : [after, before];
  const run = long.length - short.length;
  const differs = short.findIndex(({ value }, index) => value.identity !== long[index].value.identity);
  const start = differs < 0 ? short.length : differs;
  if (short.some(({ value }, index) => index >= start && value.identity !== long[index + run].value.identity)) {
    return null;
  }
  return long.map(({ key, value }, index) => {
    if (index < start || index >= start + run) return { key, before: value, after: value };
    return grew ? { key, after: value } : { key, before: value };
  });
}

/** Lists the innermost differences, as {path, before, after}. */
export function differences(path, before, after) {
  if (before?.identity === after?.identity) return [];
  if (!areAlike(before, after)) return [{ path, before, after }];
  const selector = (key) => (after.kind === "set" ? "" : key.field ? `.${key.field}` : `[${key.text}]`);
  return pairEntries(before, after).flatMap((pair) => differences(path + selector(pair.key), pair.before, pair.after));
}

export function changedVariables(names, before, after) {
  return names.filter((name) => readVariable(before, name).identity !== readVariable(after, name).identity);
}
