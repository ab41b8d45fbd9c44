// Shows a check's trace and state graph. Text from the model reaches the page only as text nodes, never as markup.

/** Values longer than this, in characters, get a line for each entry. */
const LINE_WIDTH = 56;
/** Long lists are shown this many entries at a time. */
const PAGE_SIZE = 100;
const ROW_HEIGHT = 46;
const MIN_STEP_WIDTH = 200;
const NODE_RADIUS = 14;
/** Beyond this many edges, only those that leave the selected state are named. */
const MAX_NAMED_EDGES = 30;

// ---- Building elements

const byId = (id) => document.getElementById(id);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const clamp = (number, low, high) => Math.max(low, Math.min(high, number));

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS(byId("canvas").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function button(className, label, onClick) {
  const node = element("button", className, label);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

/** Renders the first page of `items`, and a button that replaces itself with the next. */
function paged(items, render, start = 0) {
  const end = Math.min(items.length, start + PAGE_SIZE);
  const nodes = items.slice(start, end).map((item, offset) => render(item, start + offset));
  if (end < items.length) {
    const label = `… ${(items.length - end).toLocaleString("en")} more`;
    nodes.push(button("more", label, (event) => event.target.replaceWith(...paged(items, render, end))));
  }
  return nodes;
}

// ---- Values
//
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
/** That of the model's language. */
let notation = TLA_NOTATION;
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

function readVariable(state, name) {
  return Object.hasOwn(state.values, name) ? readValue(state.values[name]) : NO_VALUE;
}

function stateIdentity(state, names) {
  return names.map((name) => readVariable(state, name).identity).join("");
}

// ---- Differences

const hasEntries = (value) => value?.entries !== undefined;
const areAlike = (a, b) => hasEntries(a) && hasEntries(b) && (a.kind === "set") === (b.kind === "set");

/** Pairs the entries of two collections, as {key, before, after}. One that came or went lacks a side. */
function pairEntries(before, after) {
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
function differences(path, before, after) {
  if (before?.identity === after?.identity) return [];
  if (!areAlike(before, after)) return [{ path, before, after }];
  const selector = (key) => (after.kind === "set" ? "" : key.field ? `.${key.field}` : `[${key.text}]`);
  return pairEntries(before, after).flatMap((pair) => differences(path + selector(pair.key), pair.before, pair.after));
}

function changedVariables(names, before, after) {
  return names.filter((name) => readVariable(before, name).identity !== readVariable(after, name).identity);
}

// ---- The state panel

/** Renders a value, marking the parts that differ from `before`. */
function renderValue(value, before = value) {
  const same = before?.identity === value.identity;
  // Something that was emptied has no part left to mark.
  if (!same && !(areAlike(before, value) && value.entries.length > 0)) return element("mark", "", renderValue(value));
  if (!hasEntries(value)) return element("span", value.kind, value.text);

  const { open, separator, close, prefix } = notation[value.kind];
  const earlier = same ? null : pairEntries(before, value).filter((pair) => pair.after);
  const isTall =
    value.text.length > LINE_WIDTH &&
    (value.kind === "record" || value.kind === "function" || value.entries.some((entry) => hasEntries(entry.value)));
  const renderEntry = ({ key, value: item }, index) => {
    const rendered = renderValue(item, same ? item : (earlier[index].before ?? null));
    const end = index === value.entries.length - 1 ? "" : isTall ? separator : `${separator} `;
    return element("span", isTall ? "entry" : "inline-entry", prefix(key), rendered, end);
  };
  return element("span", "", open, ...paged(value.entries, renderEntry), close);
}

function row(className, name, ...content) {
  return element("div", `row ${className}`, element("div", "", name), element("div", "", ...content));
}

function renderDifference({ path, before, after }) {
  const old = before && element("del", "", renderValue(before));
  const current = after && element("ins", "", renderValue(after));
  if (old && current) return row("change", path, old, element("span", "muted", " → "), current);
  return row("change", path, element("span", "muted", old ? "removed " : "added "), old ?? current);
}

function section(title, items, render, whenEmpty) {
  const body = items.length ? element("div", "rows", ...paged(items, render)) : element("p", "muted", whenEmpty);
  return [element("h3", "", title), body];
}

/** Renders what changed since `previous`, if there is such a state, and then the variables. */
function renderState(names, state, previous) {
  const variables = names.map((name) => {
    const after = readVariable(state, name);
    const before = previous ? readVariable(previous, name) : after;
    return { name, before, after, unchanged: previous && before.identity === after.identity };
  });
  const changes = variables.flatMap(({ name, before, after }) => differences(name, before, after));
  const shown = variables.filter(({ unchanged }) => !(unchanged && byId("hide-unchanged").checked));
  const renderVariable = ({ name, before, after, unchanged }) =>
    row(unchanged ? "variable unchanged" : "variable", name, renderValue(after, before));
  const hidden = variables.length - shown.length;
  return [
    ...(previous ? section("Changes", changes, renderDifference, "No variable changes.") : []),
    ...section(hidden ? `State (${hidden} unchanged hidden)` : "State", shown, renderVariable, "Nothing to show."),
  ];
}

// ---- The trace

/**
 * Lists the places that a reader can stop at: each step and, in an endless behaviour, the step that closes the cycle.
 * `next` is the index of the following stop, if there is one.
 */
function traceStops({ steps, loop, loop_action: loopAction }) {
  const isEndless = Number.isInteger(loop);
  const stutters = loop === steps.length - 1;
  const stops = steps.map((step, index) => ({
    number: `${index + 1}`,
    heading: `Step ${index + 1} of ${steps.length}`,
    action: step.action ?? (index === 0 ? "Initial state" : "Unnamed action"),
    location: step.location,
    state: step,
    previous: steps[index - 1],
    inCycle: isEndless && index >= loop,
    next: index + 1 < steps.length || isEndless ? index + 1 : undefined,
  }));
  if (!isEndless) return stops;

  const closing = { state: steps[loop], previous: steps.at(-1), inCycle: true, heading: `After step ${steps.length}` };
  if (stutters) {
    const note = `The behaviour stays in the state of step ${steps.length} for ever.`;
    stops.push({ ...closing, number: "∞", action: "Stuttering", tag: "for ever", note });
  } else {
    const cycle = `Steps ${loop + 1} to ${steps.length} repeat for ever.`;
    Object.assign(stops[loop], { tag: "cycle starts", note: `The cycle starts here. ${cycle}` });
    const tag = `back to step ${loop + 1}`;
    const note = `Back to the state of step ${loop + 1}. ${cycle}`;
    stops.push({ ...closing, number: "↺", action: loopAction ?? "Unnamed action", tag, note, next: loop + 1 });
  }
  return stops;
}

/** Puts each stop in its actor's lane, and marks the last ones, which are events that do not fit. */
function assignLanes(stops, { of_steps: lanes, misfits }) {
  const firstMisfit = stops.length - misfits.length;
  for (const [index, stop] of stops.entries()) {
    stop.lane = lanes[index];
    if (index < firstMisfit) continue;
    const previous = stops[firstMisfit - 1]?.state;
    Object.assign(stop, { isMisfit: true, number: "✗", heading: notation.misfit, note: misfits[index - firstMisfit] });
    Object.assign(stop, { previous, summary: stop.location ?? notation.misfit.toLowerCase() });
  }
  return firstMisfit;
}

const laneName = (name) => Object.assign(element("span", "", name), { title: name });

/** The list of steps. Only the rows in sight exist, so the trace's length costs nothing. */
class StepList {
  constructor(stops, names, lanes, onSelect) {
    this.stops = stops;
    this.lanes = lanes;
    this.names = names;
    this.list = byId("steps");
    this.rows = byId("step-rows");
    this.list.hidden = false;
    this.rows.style.height = `${stops.length * ROW_HEIGHT}px`;
    this.rows.style.setProperty("--number-width", `${Math.max(2, `${stops.length}`.length)}ch`);
    if (lanes.length) {
      this.list.classList.add("with-lanes");
      this.list.style.setProperty("--lanes", lanes.length);
      this.list.prepend(element("div", "lane-names", ...lanes.map(laneName)));
    }
    this.rows.addEventListener("click", (event) => {
      onSelect(Math.floor((event.clientY - this.rows.getBoundingClientRect().top) / ROW_HEIGHT));
    });
    this.list.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.list);
  }

  /** Marks the row at `index`, or none if that is null. */
  select(index) {
    this.selected = index;
    if (index === null) {
      this.list.removeAttribute("aria-activedescendant");
    } else {
      // Keep the neighbours in sight too.
      const lowest = (index + (this.lanes.length ? 3 : 2)) * ROW_HEIGHT - this.list.clientHeight;
      this.list.scrollTop = clamp(this.list.scrollTop, lowest, (index - 1) * ROW_HEIGHT);
      const lane = this.list.querySelector(".lane-names")?.children[this.stops[index].lane];
      if (lane) {
        const leftmost = lane.offsetLeft + MIN_STEP_WIDTH - this.list.clientWidth;
        this.list.scrollLeft = clamp(this.list.scrollLeft, leftmost, lane.offsetLeft);
      }
      this.list.setAttribute("aria-activedescendant", `step-${index + 1}`);
    }
    this.draw();
  }

  draw() {
    const spare = 8;
    const start = Math.max(0, Math.floor(this.list.scrollTop / ROW_HEIGHT) - spare);
    const end = start + Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 2 * spare;
    this.rows.replaceChildren(...this.stops.slice(start, end).map((stop, at) => this.renderRow(stop, start + at)));
  }

  renderRow(stop, index) {
    stop.summary ??= stop.previous
      ? changedVariables(this.names, stop.previous, stop.state).join(", ") || "no change"
      : count(this.names.length, "variable");
    const tag = stop.tag ? [element("span", "cycle-note", stop.tag), " · "] : [];
    const node = element(
      "div",
      stop.inCycle ? "step in-cycle" : "step",
      element("span", "step-index", stop.number),
      element("span", "step-action", stop.action),
      element("span", "step-summary", ...tag, stop.summary),
    );
    node.classList.toggle("misfit", stop.isMisfit === true);
    if (Number.isInteger(stop.lane)) {
      node.classList.add("in-lane");
      node.style.setProperty("--lane", stop.lane);
    }
    Object.assign(node, { id: `step-${index + 1}`, title: stop.action, role: "option" });
    Object.assign(node, {
      ariaSelected: index === this.selected,
      ariaPosInSet: index + 1,
      ariaSetSize: this.stops.length,
    });
    Object.assign(node.style, { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
    return node;
  }
}

// ---- Laying out the graph

/** Links the states to each other. Actions that join the same two states share an edge. */
function linkGraph(graph) {
  const nodes = graph.states.map((state, index) => ({ state, index, out: new Map(), sources: [] }));
  for (const { from, to, action } of graph.edges) {
    const [source, target] = [nodes[from], nodes[to]];
    if (!source || !target) continue;
    if (!source.out.has(target)) {
      source.out.set(target, { source, target, actions: new Set() });
      target.sources.push(source);
    }
    if (action) source.out.get(target).actions.add(action);
  }
  return nodes;
}

/** Groups the nodes by their distance from an initial state. What none of those reaches starts again from the top. */
function assignLayers(nodes) {
  const layers = [];
  const explore = (roots) => {
    const queue = roots.filter((node) => node.layer === undefined);
    for (const node of queue) node.layer = 0;
    for (const node of queue) {
      layers[node.layer] ??= [];
      layers[node.layer].push(node);
      for (const target of node.out.keys()) {
        if (target.layer !== undefined) continue;
        target.layer = node.layer + 1;
        queue.push(target);
      }
    }
  };
  explore(nodes.filter((node) => node.state.initial));
  for (const node of nodes) explore([node]);
  return layers;
}

/** Gives each node an x and a y, and returns the size of the drawing, whose top centre is the origin. */
function layOut(nodes, spacing) {
  const layers = assignLayers(nodes);
  const width = (Math.max(...layers.map((layer) => layer.length)) - 1) * spacing;
  // Wide layers stand further apart, or their edges would all lie flat.
  const gap = Math.max(84, (0.7 * width) / layers.length);
  const place = (layer) => {
    for (const [at, node] of layer.entries()) {
      node.x = (at - (layer.length - 1) / 2) * spacing;
      node.y = node.layer * gap;
    }
  };
  // Moving each node towards its neighbours in the next layer, down and then up, removes most crossings.
  const sweep = (order, neighbours) => {
    for (const layer of order) {
      for (const node of layer) {
        const others = neighbours(node).filter((other) => other.layer !== node.layer);
        node.pull = others.length ? others.reduce((sum, other) => sum + other.x, 0) / others.length : node.x;
      }
      place(layer.sort((a, b) => a.pull - b.pull));
    }
  };
  layers.forEach(place);
  for (let round = 0; round < 4; round++) {
    sweep(layers.toReversed(), (node) => [...node.out.keys()].filter((target) => target.layer > node.layer));
    sweep(layers, (node) => node.sources.filter((source) => source.layer < node.layer));
  }
  return { width, height: (layers.length - 1) * gap };
}

function towards(from, to, distance) {
  const scale = distance / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + (to.x - from.x) * scale, y: from.y + (to.y - from.y) * scale };
}

/** An edge's SVG path, arrowhead included, and the place for its name. */
function edgeShape({ source, target }) {
  const [dx, dy] = [target.x - source.x, target.y - source.y];
  const length = Math.hypot(dx, dy);
  const along = (part, aside) => ({
    x: source.x + dx * part + (dy / length) * aside,
    y: source.y + dy * part - (dx / length) * aside,
  });
  // Edges that do not go down bow out, to clear the nodes that they pass and any edge in the other direction.
  const bow = dy > 0 ? 0 : Math.min(24 + length * 0.16, 110);
  const [first, second] =
    source === target
      ? [16, -16].map((offset) => ({ x: source.x + 2.8 * NODE_RADIUS, y: source.y + offset }))
      : [along(0.3, bow), along(0.7, bow)];
  const start = towards(source, first, NODE_RADIUS);
  const tip = towards(target, second, NODE_RADIUS + 2);
  const base = towards(tip, second, 7);
  const wing = (side) => ({ x: base.x + side * (tip.y - base.y), y: base.y - side * (tip.x - base.x) });
  const at = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  return {
    path: `M${at(start)}C${at(first)} ${at(second)} ${at(tip)}M${at(wing(0.5))}L${at(tip)}L${at(wing(-0.5))}`,
    label: source === target ? { x: first.x + 8, y: source.y - 20 } : along(dy > 0 ? 0.45 : 0.36, bow * 0.69),
  };
}

// ---- Showing the graph

/** Pans and zooms the scene, by mouse, touch and buttons. */
class Camera {
  constructor(size, onTap) {
    this.size = size;
    this.canvas = byId("canvas");
    this.lastCentre = this.centre();
    this.pointers = new Map();
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.pointers.set(event.pointerId, this.locate(event));
      this.press = this.pointers.size === 1 ? { target: event.target, ...this.locate(event) } : null;
      this.canvas.setPointerCapture(event.pointerId);
    });
    new ResizeObserver(() => this.keepCentred()).observe(this.canvas);
    this.canvas.addEventListener("pointermove", (event) => this.drag(event));
    this.canvas.addEventListener("pointerup", () => this.press && onTap(this.press.target));
    this.canvas.addEventListener("lostpointercapture", (event) => {
      this.pointers.delete(event.pointerId);
      this.press = null;
    });
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) * (event.ctrlKey ? 0.01 : 0.003)), this.locate(event));
    });
    byId("zoom-in").addEventListener("click", () => this.zoom(1.5, this.anchor()));
    byId("zoom-out").addEventListener("click", () => this.zoom(1 / 1.5, this.anchor()));
    byId("zoom-fit").addEventListener("click", () => this.fit());
  }

  locate(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  centre() {
    const { width, height } = this.canvas.getBoundingClientRect();
    return { x: width / 2, y: height / 2 };
  }

  /** Where the buttons zoom: at the selected node while it is in sight. */
  anchor() {
    const centre = this.centre();
    if (!this.subject) return centre;
    const at = { x: this.x + this.subject.x * this.scale, y: this.y + this.subject.y * this.scale };
    return Math.abs(at.x - centre.x) < centre.x && Math.abs(at.y - centre.y) < centre.y ? at : centre;
  }

  keepCentred() {
    const [before, after] = [this.lastCentre, this.centre()];
    this.lastCentre = after;
    this.move(this.x + after.x - before.x, this.y + after.y - before.y, this.scale);
  }

  drag(event) {
    const from = this.pointers.get(event.pointerId);
    if (!from) return;
    const to = this.locate(event);
    // A hand that shakes a little is still clicking.
    if (this.press && Math.hypot(to.x - this.press.x, to.y - this.press.y) < 4) return;
    this.press = null;
    this.pointers.set(event.pointerId, to);
    const other = [...this.pointers.values()].find((pointer) => pointer !== to);
    if (other) {
      const reach = ({ x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y));
      this.zoom(reach(to) / reach(from), other);
    } else {
      this.move(this.x + to.x - from.x, this.y + to.y - from.y, this.scale);
    }
  }

  move(x, y, scale) {
    Object.assign(this, { x, y, scale });
    byId("scene").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  /** Zooms, leaving the point `fixed` where it is. */
  zoom(factor, fixed) {
    const scale = clamp(this.scale * factor, Math.min(this.fittingScale() / 2, this.scale), 4);
    const change = scale / this.scale;
    this.move(fixed.x + (this.x - fixed.x) * change, fixed.y + (this.y - fixed.y) * change, scale);
  }

  fittingScale() {
    const { x, y } = this.centre();
    return clamp(Math.min((2 * x) / (this.size.width + 220), (2 * y) / (this.size.height + 110)), 0.001, 1.3);
  }

  /** Shows the whole graph or, if that would take a scale below `smallest`, its top. */
  fit(smallest = 0) {
    const { x, y } = this.centre();
    const scale = Math.max(smallest, this.fittingScale());
    this.move(x, Math.max(40 * scale, y - (this.size.height / 2) * scale), scale);
  }

  /** Pans no further than it takes to bring a node into sight. */
  reveal(node) {
    this.subject = node;
    const centre = this.centre();
    const margin = 36 * this.scale;
    const shift = (axis) => {
      const at = node[axis] * this.scale;
      return clamp(this[axis] + at, margin, 2 * centre[axis] - margin) - at;
    };
    this.move(shift("x"), shift("y"), this.scale);
  }
}

class GraphView {
  constructor(graph, stops, onSelect) {
    this.nodes = linkGraph(graph);
    this.names = Object.keys(graph.states[0].values);
    this.edges = this.nodes.flatMap((node) => [...node.out.values()]);
    this.namesAllEdges = this.edges.length <= MAX_NAMED_EDGES;
    const size = layOut(this.nodes, this.namesAllEdges ? 130 : 46);
    for (const edge of this.edges) Object.assign(edge, edgeShape(edge));
    this.matchTrace(stops);
    this.draw(stops);

    const missing = stops.filter((stop) => !stop.node).length;
    byId("graph-summary").textContent = [
      `${count(this.nodes.length, "state")}, ${count(this.edges.length, "transition")}.`,
      graph.truncated ? "This is only a part of the graph." : "",
      missing ? `It lacks the ${missing === 1 ? "state" : "states"} of ${count(missing, "step")} of the trace.` : "",
    ].join(" ");
    byId("legend-trace").hidden = stops.length === 0;
    byId("graph").hidden = false;
    this.camera = new Camera(size, (target) => target.dataset.node && onSelect(this.nodes[target.dataset.node]));
    // A long chain would fit only as a hairline.
    this.camera.fit(size.height > 4 * size.width ? 0.7 : 0);
  }

  /** Gives each stop the node with equal values, and each such node the index of its first stop. */
  matchTrace(stops) {
    const byIdentity = new Map(this.nodes.map((node) => [stateIdentity(node.state, this.names), node]));
    for (const [index, stop] of stops.entries()) {
      stop.node = byIdentity.get(stateIdentity(stop.state, this.names));
      if (stop.node) stop.node.stop ??= index;
    }
  }

  draw(stops) {
    const [path, cycle] = [new Set(), new Set()];
    for (const [index, stop] of stops.entries()) {
      const edge = stops[index - 1]?.node?.out.get(stop.node);
      if (edge) (stops[index - 1].inCycle ? cycle : path).add(edge);
    }
    this.nearEdges = svgElement("g", {});
    this.overlay = svgElement("g", {});
    byId("scene").append(
      renderEdges(this.edges.length > 300 ? "crowded" : "", this.edges),
      this.nearEdges,
      renderEdges("path", path),
      renderEdges("cycle", cycle),
      ...this.nodes.map((node) => renderNode(node, stops.length ? stops[node.stop]?.number : `${node.index + 1}`)),
      ...(this.namesAllEdges ? this.edges.map(renderEdgeLabel) : []),
      this.overlay,
    );
  }

  /** Marks a node, or none. */
  select(node) {
    const leaving = node ? [...node.out.values()] : [];
    this.nearEdges.replaceChildren(renderEdges("near", leaving));
    this.overlay.replaceChildren(...(this.namesAllEdges ? [] : leaving.map(renderEdgeLabel)));
    if (!node) return;
    this.overlay.append(svgElement("circle", { class: "selection", cx: node.x, cy: node.y, r: NODE_RADIUS + 7 }));
    this.camera.reveal(node);
  }
}

const edgeName = (edge) => [...edge.actions].join(", ") || "Unnamed action";

/** One path for all the edges, since tens of thousands of elements would make panning slow. */
function renderEdges(className, edges) {
  return svgElement("path", { class: `edges ${className}`, d: [...edges].map((edge) => edge.path).join("") });
}

function renderEdgeLabel(edge) {
  const name = edgeName(edge);
  return svgElement("text", { class: "edge-label", ...edge.label }, name.length > 22 ? `${name.slice(0, 21)}…` : name);
}

function renderNode({ x, y, index, state, stop }, label) {
  const shape = svgElement("rect", {
    class: stop === undefined ? "node" : "node on-trace",
    "data-node": index,
    x: x - NODE_RADIUS,
    y: y - NODE_RADIUS,
    width: 2 * NODE_RADIUS,
    height: 2 * NODE_RADIUS,
    rx: state.initial ? 5 : NODE_RADIUS,
  });
  return label ? svgElement("g", {}, shape, svgElement("text", { class: "node-label", x, y }, label)) : shape;
}

// ---- The page

/** Holds the selection, which is a stop on the trace or a node of the graph, and keeps every part showing it. */
class Viewer {
  constructor({ trace, graph, lanes }) {
    this.stops = trace?.steps.length ? traceStops(trace) : [];
    this.index = 0;
    this.opening = lanes ? assignLanes(this.stops, lanes) : 0;
    byId("state").hidden = !this.stops.length && !graph?.states.length;
    if (this.stops.length) {
      this.names = trace.vars;
      this.stepCount = trace.steps.length;
      this.list = new StepList(this.stops, this.names, lanes?.names ?? [], (index) => this.showStop(index));
      this.connectControls();
    }
    if (graph?.states.length) {
      this.graph = new GraphView(graph, this.stops, (node) => this.showNode(node));
      this.names ??= this.graph.names;
    }
    if (this.stops.length) this.showLinkedStop();
    else if (this.graph) this.showNode(this.graph.nodes.find((node) => node.state.initial) ?? this.graph.nodes[0]);
  }

  connectControls() {
    const first = () => this.showStop(0);
    const previous = () => this.showStop(this.index - 1);
    const next = () => this.showStop(this.stops[this.index].next ?? this.index);
    const last = () => this.showStop(this.stepCount - 1);
    for (const [id, move] of Object.entries({ first, previous, next, last })) byId(id).addEventListener("click", move);

    const keys = { Home: first, ArrowLeft: previous, ArrowUp: previous, ArrowRight: next, ArrowDown: next, End: last };
    document.addEventListener("keydown", (event) => {
      const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
      if (!keys[event.key] || isModified || event.target === byId("step-number")) return;
      event.preventDefault();
      keys[event.key]();
    });

    byId("slider").max = this.stops.length;
    byId("slider").addEventListener("input", (event) => this.showStop(event.target.valueAsNumber - 1));
    byId("step-number").max = this.stepCount;
    byId("step-number").addEventListener("change", (event) => {
      const number = Math.min(Number.parseInt(event.target.value, 10), this.stepCount);
      this.showStop(Number.isNaN(number) ? this.index : number - 1);
    });
    byId("step-count").textContent = this.stepCount;
    byId("hide-unchanged").addEventListener("change", () => this.redraw());
    window.addEventListener("hashchange", () => this.showLinkedStop());
    byId("controls").hidden = false;
  }

  showLinkedStop() {
    this.showStop(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? this.opening + 1) - 1);
  }

  showStop(index) {
    this.index = clamp(index, 0, this.stops.length - 1);
    const stop = this.stops[this.index];
    this.list.select(this.index);
    this.show(stop, this.names);

    byId("first").disabled = byId("previous").disabled = this.index === 0;
    byId("next").disabled = stop.next === undefined;
    byId("last").disabled = this.index === this.stepCount - 1;
    byId("slider").value = this.index + 1;
    byId("step-number").value = Math.min(this.index + 1, this.stepCount);
    // Browsers limit how often the address may change, and a held key would exceed that.
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, "", `#step=${this.index + 1}`), 300);
  }

  /** Shows a node, which was clicked or reached along `edge`. */
  showNode(node, edge) {
    if (node.stop !== undefined && !edge) return this.showStop(node.stop);
    this.list?.select(null);
    // Each of them now leads back to the trace.
    for (const id of ["first", "previous", "next", "last"]) byId(id).disabled = false;
    const action = edge ? edgeName(edge) : node.state.initial ? "Initial state" : `${count(node.layer, "step")} deep`;
    const heading = `Graph: ${this.describe(node)}`;
    const names = [...new Set([...this.names.filter((name) => this.graph.names.includes(name)), ...this.graph.names])];
    this.show({ heading, action, state: node.state, previous: edge?.source.state, node }, names);
  }

  describe(node) {
    if (!this.stops.length) return `state ${node.index + 1}`;
    return node.stop === undefined ? "a state off the trace" : `the state of step ${node.stop + 1}`;
  }

  show({ heading, action, location, note, isMisfit, state, previous, node }, names) {
    this.redraw = () =>
      byId("state").replaceChildren(
        element("p", "muted", heading, ...(location ? [" · ", element("code", "", location)] : [])),
        element("h2", "", action),
        ...(note ? [element("p", isMisfit ? "misfit-note" : "cycle-note", note)] : []),
        ...renderState(names, state, previous),
        ...(node ? this.renderSuccessors(node) : []),
      );
    this.redraw();
    this.graph?.select(node);
  }

  renderSuccessors(node) {
    const render = (edge) => {
      const changed = changedVariables(this.graph.names, node.state, edge.target.state).join(", ") || "nothing";
      const summary = edge.target === node ? "changes nothing" : `changes ${changed}; to ${this.describe(edge.target)}`;
      const link = button("link", edgeName(edge), () => this.showNode(edge.target, edge));
      return row("successor", link, element("span", "muted", summary));
    };
    return section("Transitions from here", [...node.out.values()], render, "None in this graph.");
  }
}

function main() {
  const data = JSON.parse(byId("data").textContent);
  if (data.check.startsWith("p_")) notation = P_NOTATION;
  document.title = `${data.title}: ${data.verdict}`;
  byId("title").textContent = data.title;
  Object.assign(byId("verdict"), { textContent: data.verdict, className: data.verdict });
  byId("headline").textContent = data.headline;
  // An event that does not fit is explained beside its state.
  if (!data.lanes?.misfits.length) byId("details").textContent = data.details.join("\n");
  new Viewer(data);
}

try {
  main();
} catch (error) {
  document.querySelector("header").append(element("p", "rejected", `This page could not be drawn: ${error}`));
  throw error;
}
