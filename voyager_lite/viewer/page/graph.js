// A graph in rows, each node below all that it rests on, with a card for the chosen one.

import { icon } from "art";
import { fill, h, spaced, svg } from "dom";

/** With more nodes than this, only the chosen one and what it rests on have labels and edges. */
const ROOMY = 45;

function inRows(nodes) {
  const depths = new Map();
  const depth = (name) => {
    if (!depths.has(name)) {
      depths.set(name, -1); // which also ends a cycle
      depths.set(name, 1 + Math.max(-1, ...parentsOf(nodes, name).map(depth)));
    }
    return depths.get(name);
  };
  const rows = [];
  for (const name of nodes.keys()) (rows[depth(name)] ??= []).push(name);
  return rows.filter(Boolean);
}

const parentsOf = (nodes, name) => nodes.get(name).parents.filter((p) => p !== name && nodes.has(p));

function ancestry(nodes, name) {
  const found = new Set(nodes.has(name) ? [name] : []);
  for (const member of found) parentsOf(nodes, member).forEach((parent) => found.add(parent));
  return found;
}

function edge(from, to, lit) {
  const [x1, y1] = [from.offsetLeft + from.offsetWidth / 2, from.offsetTop + from.offsetHeight];
  const [x2, y2] = [to.offsetLeft + to.offsetWidth / 2, to.offsetTop];
  const middle = (y1 + y2) / 2;
  return svg("path", { d: `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`, class: lit ? "lit" : "" });
}

/** `nodes` maps a name to {parents, icon, fresh, unproven}; `describe` fills the card for a name. */
export function explorer(app, caption, nodes, describe) {
  const dense = nodes.size > ROOMY;
  const buttons = new Map([...nodes].map(([name, node]) => [name,
    h(`button.chip.${node.fresh ? "fresh" : ""}.${node.unproven ? "unproven" : ""}`,
      { title: spaced(name), "aria-label": name, onclick: () => choose((app.chosen = name)) },
      icon(node.icon), h("span.label", {}, spaced(name)))]));
  const edges = svg("svg", {});
  const rows = inRows(nodes).map((row) => h("div.row", {}, row.map((name) => buttons.get(name))));
  const graph = h(`div.graph.${dense ? "dense" : ""}`, {}, edges, rows);
  const card = h("div.card.stack");
  let lit;

  function drawEdges() {
    fill(edges, [...(dense ? lit : nodes.keys())].map((name) =>
      parentsOf(nodes, name).map((parent) => edge(buttons.get(parent), buttons.get(name), lit.has(name)))));
  }

  function choose(name) {
    lit = ancestry(nodes, name);
    for (const [other, button] of buttons) {
      button.classList.toggle("lit", lit.has(other));
      button.setAttribute("aria-pressed", other === name);
    }
    fill(card, describe(name));
    if (graph.isConnected) drawEdges();
  }

  function search({ target }) {
    const wanted = spaced(target.value.trim().toLowerCase());
    const found = [...nodes.keys()].filter((name) => spaced(name).includes(wanted));
    if (!found.length) return;
    choose((app.chosen = found.reduce((a, b) => (b.length < a.length ? b : a))));
    reveal();
  }

  function reveal() {
    scroller.scrollTop = graph.querySelector("[aria-pressed=true]").offsetTop - 0.8 * scroller.clientHeight;
  }

  const proven = [...nodes.keys()].filter((name) => !nodes.get(name).unproven);
  const newest = proven.findLast((name) => nodes.get(name).fresh) ?? proven.at(-1) ?? [...nodes.keys()][0];
  choose(nodes.has(app.chosen) ? app.chosen : newest);
  new ResizeObserver(drawEdges).observe(graph);
  const scroller = h("div.scroller", {}, graph);
  requestAnimationFrame(reveal);
  return h("div.explorer", {},
    h("div.row", {},
      h("p.muted", { style: "flex: 1 1 16rem" }, caption),
      h("input", { type: "search", placeholder: "Find", "aria-label": "Find", size: 14, oninput: search })),
    scroller,
    card);
}
