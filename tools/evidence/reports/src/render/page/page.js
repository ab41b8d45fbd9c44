const filter = document.getElementById("filter");
if (filter) {
  const checks = [...document.querySelectorAll(".check")].map((check) => [check, check.textContent.toLowerCase()]);
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const [check, text] of checks) check.hidden = !words.every((word) => text.includes(word));
  });
}

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.tagName !== "DETAILS") return;
  target.hidden = false;
  target.open = true;
  target.scrollIntoView();
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

// Marks the paths that lead through a node, in both directions.
function trace(graph, start) {
  const edges = [...graph.querySelectorAll("path")];
  for (const edge of edges) edge.classList.remove("traced");
  for (const [near, far] of [
    ["from", "to"],
    ["to", "from"],
  ]) {
    const reached = new Set([start]);
    for (const node of reached) {
      for (const edge of edges.filter((each) => each.dataset[near] === node)) {
        edge.classList.add("traced");
        reached.add(edge.dataset[far]);
      }
    }
  }
}
for (const graph of document.querySelectorAll(".graph")) {
  graph.addEventListener("pointerover", (event) => trace(graph, event.target.closest("[data-node]")?.dataset.node));
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
