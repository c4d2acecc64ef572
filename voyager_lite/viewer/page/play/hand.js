// Playing by hand: the keys and their pad, the log, the menu, and what there is to read and achieve.

import { art, icon } from "art";
import { eventLine, sign } from "attempt";
import { fill, h, section, spaced } from "dom";
import { onState, order, running, waiting } from "play/state";

const ACTIONS = {
  ArrowUp: "move_up", ArrowLeft: "move_left", ArrowDown: "move_down", ArrowRight: "move_right",
  w: "move_up", a: "move_left", s: "move_down", d: "move_right",
  " ": "do", q: "dig_down", e: "climb_up", r: "sleep", x: "noop", f: "interact", t: "rotate", b: "step_back",
};
/** With Shift, a key that walks only turns. */
const TURNS = { move_up: "face_north", move_left: "face_west", move_down: "face_south", move_right: "face_east" };
const PAD = [
  ["Dig", "dig_down"], ["↑", "move_up"], ["Climb", "climb_up"],
  ["←", "move_left"], ["Do", "do"], ["→", "move_right"],
  ["Wait", "noop"], ["↓", "move_down"], ["Sleep", "sleep"],
  ...(art.mechanics ? [["Use", "interact"], ["Back", "step_back"], ["Rotate", "rotate"]] : []),
];
/** The repeats of a held key are dropped while the server is this far behind. */
const MOST_WAITING = 3;

let offered = [];
let lastChoice = null;

function press(action, { repeat, shiftKey }) {
  const turns = (shiftKey || onlyTurn.checked) && offered.includes(TURNS[action]);
  const item = turns ? TURNS[action] : action;
  if (offered.includes(item) && !(repeat && waiting >= MOST_WAITING)) order({ do: "press", item });
}

function choose(command) {
  lastChoice = command;
  if (command && offered.length) order(command);
}

export const KEYS = {
  ...Object.fromEntries(Object.entries(ACTIONS).map(([key, action]) => [key, (event) => press(action, event)])),
  g: ({ repeat }) => repeat || choose(lastChoice),
};

const kbd = (text) => h("kbd", {}, text);
const pad = PAD.map(([label, action]) => h("button", { value: action, onclick: (event) => press(action, event) }, label));
const onlyTurn = h("input", { type: "checkbox" });
const facing = h("b");
const log = h("ul.log", { id: "log" });
export const controls = h("div.stack", {},
  h("p.keyboard", {}, kbd("Arrows"), " walk, ", art.mechanics && [kbd("Shift"), " turns only, "], kbd("Space"), " works on what you face, ", kbd("?"), " lists the other keys."),
  h("div.controls", {}, h("div.pad", {}, pad, art.mechanics && h("label.touch", {}, onlyTurn, " Turn without moving")), h("div", {}, h("p.facing", {}, "You face: ", facing), log)));

const choices = h("div.row.menu", { id: "menu" });
const buttons = new Map();
export const menu = section("Make and use", choices);
menu.firstChild.append(h("label", {}, h("input", { id: "only-ready", type: "checkbox" }), " only what I can do now"));

export const signs = h("div.stack", { hidden: "" });

const list = h("div.row", { id: "achievements" });
export const achievements = section("Achievements", list);

/** A choice keeps its button and its place, so that a second click does what the first did. */
function choice({ verb, item, ready }) {
  const label = `${verb} ${spaced(item)}`;
  if (!buttons.has(label)) buttons.set(label, h("button.chip", { onclick: () => choose({ do: verb, item }) }, icon(item), label));
  buttons.get(label).classList.toggle("later", !ready);
  return buttons.get(label);
}

onState((state) => {
  if (state.challenge?.is_reference) offered = [];
  if (running || state.challenge?.is_reference) return;
  offered = state.challenge?.ending ? [] : state.keys;
  for (const button of pad) button.disabled = !offered.includes(button.value);
  fill(facing, spaced(state.facing));
  fill(log, state.log.map(eventLine)).scrollTop = log.scrollHeight;
  fill(choices, state.menu.map(choice),
    !state.menu.length && h("span.muted", {}, state.challenge ? "Nothing is held that can be placed or used." : "Gather something, and what it can make shows here."));
  fill(signs, state.signs.map(sign)).hidden = !state.signs.length;
  const all = Object.entries(state.achievements);
  achievements.hidden = !all.length;
  fill(achievements.firstChild, `Achievements: ${all.filter(([, done]) => done).length} of ${all.length}`);
  fill(list, all.map(([name, done]) => h(`span.chip.${done ? "gold" : "muted"}`, {}, done && "✓ ", spaced(name))));
});
new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
