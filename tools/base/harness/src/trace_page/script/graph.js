// Shows the state graph.

import { byId, clamp, count, svgElement } from "./elements.js";
import { edgeShape, layOut, linkGraph, NODE_RADIUS } from "./layout.js";
import { stateIdentity } from "./values.js";

/** Beyond this many edges, only those that leave the selected state are named. */
const MAX_NAMED_EDGES = 30;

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

export class GraphView {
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

export const edgeName = (edge) => [...edge.actions].join(", ") || "Unnamed action";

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
