// Builds elements. Text from the model reaches the page only as text nodes, never as markup.

/** Long lists are shown this many entries at a time. */
const PAGE_SIZE = 100;

export const byId = (id) => document.getElementById(id);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const clamp = (number, low, high) => Math.max(low, Math.min(high, number));

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS(byId("canvas").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(className, label, onClick) {
  const node = element("button", className, label);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

/** Renders the first page of `items`, and a button that replaces itself with the next. */
export function paged(items, render, start = 0) {
  const end = Math.min(items.length, start + PAGE_SIZE);
  const nodes = items.slice(start, end).map((item, offset) => render(item, start + offset));
  if (end < items.length) {
    const label = `… ${(items.length - end).toLocaleString("en")} more`;
    nodes.push(button("more", label, (event) => event.target.replaceWith(...paged(items, render, end))));
  }
  return nodes;
}
