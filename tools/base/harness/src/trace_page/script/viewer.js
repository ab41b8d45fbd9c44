// Puts the parts together. mod.rs joins the files into one script, without their imports.

import { readSteps } from "./edits.js";
import { button, byId, clamp, count, element } from "./elements.js";
import { edgeName, GraphView } from "./graph.js";
import { renderState, row, section } from "./state.js";
import { assignLanes, StepList, traceStops } from "./steps.js";
import { drawTable } from "./table.js";
import { changedVariables, switchToPNotation, switchToQuintNotation } from "./values.js";

/** Holds the selection, which is a stop on the trace or a node of the graph, and keeps every part showing it. */
class Viewer {
  constructor({ trace, graph, lanes }) {
    this.stops = trace?.steps.length ? traceStops({ ...trace, steps: readSteps(trace.steps) }) : [];
    this.index = 0;
    // The page opens at the violation: the event that does not fit, the start of the cycle, or the last step.
    this.opening = lanes ? assignLanes(this.stops, lanes) : (trace?.loop ?? this.stops.length - 1);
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
    byId("as-table").addEventListener("change", () => this.showStop(this.index));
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
    byId("table").hidden = !byId("as-table").checked;
    if (byId("as-table").checked) drawTable(this.stops, this.names, this.index, (other) => this.showStop(other));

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
  if (data.check.startsWith("p_")) switchToPNotation();
  if (data.is_quint) switchToQuintNotation();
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
