// Lists the steps of the trace.

import { byId, clamp, count, element } from "./elements.js";
import { changedVariables, notation } from "./values.js";

const ROW_HEIGHT = 46;
const MIN_STEP_WIDTH = 200;

/**
 * Lists the places that a reader can stop at: each step and, in an endless behaviour, the step that closes the cycle.
 * `next` is the index of the following stop, if there is one.
 */
export function traceStops({ steps, loop, loop_action: loopAction }) {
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
export function assignLanes(stops, { of_steps: lanes, misfits }) {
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
export class StepList {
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
