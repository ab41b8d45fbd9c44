// Shows the steps as a table, with a column for each variable and the changes marked.

import { button, byId, clamp, element } from "./elements.js";
import { renderValue } from "./state.js";
import { readVariable } from "./values.js";

/** Of a longer trace, the table has this many steps around the selected one. */
const TABLE_ROWS = 100;

function renderCell({ state, previous }, name) {
  const after = readVariable(state, name);
  const before = previous ? readVariable(previous, name) : after;
  return element("td", previous && before.identity === after.identity ? "muted" : "", renderValue(after, before));
}

export function drawTable(stops, names, selected, onSelect) {
  const start = clamp(selected - TABLE_ROWS / 2, 0, Math.max(stops.length - TABLE_ROWS, 0));
  const end = Math.min(start + TABLE_ROWS, stops.length);
  const rows = stops.slice(start, end).map((stop, offset) => {
    const action = button("link", `${stop.number}. ${stop.action}`, () => onSelect(start + offset));
    const line = element("tr", "", element("th", "", action), ...names.map((name) => renderCell(stop, name)));
    return Object.assign(line, { ariaCurrent: start + offset === selected });
  });
  const heading = element("tr", "", ...["Step", ...names].map((name) => element("th", "", name)));
  byId("table").replaceChildren(
    ...(start > 0 ? [button("more", "… earlier steps", () => onSelect(start - 1))] : []),
    element("table", "", element("thead", "", heading), element("tbody", "", ...rows)),
    ...(end < stops.length ? [button("more", "… later steps", () => onSelect(end))] : []),
  );
  rows[selected - start].scrollIntoView({ block: "nearest" });
}
