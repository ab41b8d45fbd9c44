// Places the nodes and edges of the state graph.

export const NODE_RADIUS = 14;

/** Links the states to each other. Actions that join the same two states share an edge. */
export function linkGraph(graph) {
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
export function layOut(nodes, spacing) {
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
export function edgeShape({ source, target }) {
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
