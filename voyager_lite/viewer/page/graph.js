// A graph in rows, each node below all that it rests on, with a card for the chosen one.

import { icon } from "art";
import { fill, h, spaced, svg } from "dom";
import { place, remember } from "place";

/** With more nodes than this, only the chosen one and what it rests on have labels and edges. */
const ROOMY = 45;

function inRows(nodes) {
  const depths = new Map();
  const depth = (name) => {
    if (!depths.has(name)) {
      depths.set(name, -1); // which also ends a cycle
      depths.set(name, 1 + Math.max(-1, ...[...parentsOf(nodes, name), ...cluesOf(nodes, name)].map(depth)));
    }
    return depths.get(name);
  };
  const rows = [];
  for (const name of nodes.keys()) (rows[depth(name)] ??= []).push(name);
  return rows.filter(Boolean);
}

const parentsOf = (nodes, name) => nodes.get(name).parents.filter((p) => p !== name && nodes.has(p));
const cluesOf = (nodes, name) => nodes.get(name).clues?.filter((clue) => clue !== name && nodes.has(clue)) ?? [];

function ancestry(nodes, name) {
  const found = new Set(nodes.has(name) ? [name] : []);
  for (const member of found) parentsOf(nodes, member).forEach((parent) => found.add(parent));
  return found;
}

function edge(from, to, style) {
  const [x1, y1] = [from.offsetLeft + from.offsetWidth / 2, from.offsetTop + from.offsetHeight];
  const [x2, y2] = [to.offsetLeft + to.offsetWidth / 2, to.offsetTop];
  const middle = (y1 + y2) / 2;
  return svg("path", { d: `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`, class: style });
}

// These outlast each drawing of a graph, so that a run that moves on does not disturb the reader.
const caption = h("p.muted.caption");
const finder = h("input", { type: "search", placeholder: "Find", "aria-label": "Find", size: 14 });
const scroller = h("div.scroller");
const card = h("div.card.stack", { "aria-live": "polite" });
const frame = h("div.explorer", {}, h("div.row", {}, caption, finder), scroller, card);
let resizes;
let found = null; // the name that the text in the finder led to
let revealed; // the panel and the node that were last scrolled to

/** The name that best fits some typed text: the shortest that holds it, or else the text itself. */
function bestMatch(typed, names) {
  const wanted = spaced(typed.toLowerCase());
  const found = names.filter((name) => spaced(name.toLowerCase()).includes(wanted));
  return found.length ? found.reduce((a, b) => (b.length < a.length ? b : a)) : typed;
}

/**
 * `nodes` maps a name to {parents, clues, icon, fresh, unproven}. `others` maps any further names that
 * can be chosen to the node that stands for them, if one does. `describe` fills the card for a name.
 */
export function explorer({ title, nodes, others = new Map(), describe }) {
  const dense = nodes.size > ROOMY;
  const buttons = new Map([...nodes].map(([name, node]) => [name,
    h(`button.chip.${node.fresh ? "fresh" : ""}.${node.unproven ? "unproven" : ""}`,
      { title: spaced(name), "aria-label": name, onclick: () => pick(name) },
      icon(node.icon), h("span.label", {}, spaced(name)))]));
  const edges = svg("svg", {});
  const rows = inRows(nodes).map((row) => h("div.row", {}, row.map((name) => buttons.get(name))));
  const graph = h(`div.graph.${dense ? "dense" : ""}`, {}, edges, rows);
  const proven = [...nodes.keys()].filter((name) => !nodes.get(name).unproven);
  const newest = proven.findLast((name) => nodes.get(name).fresh) ?? proven.at(-1) ?? [...nodes.keys()][0];
  let lit;
  let pressed;

  function drawEdges() {
    const into = (name, sources, style) => sources.map((source) => edge(buttons.get(source), buttons.get(name), style));
    fill(edges,
      [...(dense ? lit : nodes.keys())].map((name) => into(name, parentsOf(nodes, name), lit.has(name) ? "lit" : "")),
      nodes.has(pressed) && into(pressed, cluesOf(nodes, pressed), "lit clue"));
  }

  function showChosen() {
    const name = place.chosen ?? newest;
    pressed = nodes.has(name) ? name : others.get(name);
    lit = ancestry(nodes, pressed);
    for (const [other, button] of buttons) {
      button.classList.toggle("lit", lit.has(other));
      button.setAttribute("aria-pressed", other === pressed);
    }
    const isKnown = nodes.has(name) || others.has(name);
    fill(card, isKnown ? describe(name) : name && h("p.muted", {}, `No match for “${name}” at this iteration.`));
    if (graph.isConnected) drawEdges();
  }

  function pick(name) {
    finder.value = "";
    remember({ chosen: name });
    showChosen();
  }

  function reveal() {
    revealed = `${place.panel}/${pressed}`;
    if (buttons.has(pressed)) scroller.scrollTop = buttons.get(pressed).offsetTop - 0.8 * scroller.clientHeight;
  }

  finder.oninput = () => {
    const typed = finder.value.trim();
    found = typed ? bestMatch(typed, [...nodes.keys(), ...others.keys()]) : null;
    remember({ chosen: found }, { replace: true });
    showChosen();
    reveal();
  };
  // The text stays for as long as it is what led to the chosen node.
  if (place.chosen !== found) finder.value = "";
  const { scrollTop } = scroller;
  fill(caption, title);
  fill(scroller, graph).scrollTop = scrollTop;
  showChosen();
  resizes?.disconnect();
  resizes = new ResizeObserver(drawEdges);
  resizes.observe(graph);
  if (!frame.isConnected || revealed !== `${place.panel}/${pressed}`) requestAnimationFrame(reveal);
  return frame;
}
