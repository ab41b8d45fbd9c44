// Shows one state, and what changed in it.

import { byId, element, paged } from "./elements.js";
import { areAlike, differences, hasEntries, notation, pairEntries, readVariable } from "./values.js";

/** Values longer than this, in characters, get a line for each entry. */
const LINE_WIDTH = 56;

/** Renders a value, marking the parts that differ from `before`. */
export function renderValue(value, before = value) {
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

export function row(className, name, ...content) {
  return element("div", `row ${className}`, element("div", "", name), element("div", "", ...content));
}

function renderDifference({ path, before, after }) {
  const old = before && element("del", "", renderValue(before));
  const current = after && element("ins", "", renderValue(after));
  if (old && current) return row("change", path, old, element("span", "muted", " → "), current);
  return row("change", path, element("span", "muted", old ? "removed " : "added "), old ?? current);
}

export function section(title, items, render, whenEmpty) {
  const body = items.length ? element("div", "rows", ...paged(items, render)) : element("p", "muted", whenEmpty);
  return [element("h3", "", title), body];
}

/** Renders what changed since `previous`, if there is such a state, and then the variables. */
export function renderState(names, state, previous) {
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
