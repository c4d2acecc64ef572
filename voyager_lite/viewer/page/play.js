// The panel for a person who plays. The server says what is on offer; this only shows it.

import { icon } from "art";
import { eventLine, ruling, sign } from "attempt";
import { send } from "data";
import { fill, h, section, spaced } from "dom";
import * as world from "world";

const KEYS = {
  ArrowUp: "move_up", ArrowLeft: "move_left", ArrowDown: "move_down", ArrowRight: "move_right",
  w: "move_up", a: "move_left", s: "move_down", d: "move_right",
  " ": "do", q: "dig_down", e: "climb_up", r: "sleep", x: "noop",
};
const PAD = [
  ["Dig", "dig_down"], ["↑", "move_up"], ["Climb", "climb_up"],
  ["←", "move_left"], ["Do", "do"], ["→", "move_right"],
  ["Wait", "noop"], ["↓", "move_down"], ["Sleep", "sleep"],
];
const EXAMPLE = 'def look_around(bot):\n    """Roam for a while."""\n    bot.explore(ticks=40)\n    bot.say(bot.observe().biome)\n';
const MOST_WAITING = 3;

const pad = h("div.pad");
const log = h("ul.log", { id: "log", "aria-live": "polite" });
const signs = h("div.stack");
const facing = h("b");
const menu = h("div.row.menu", { id: "menu" });
const goal = h("select", { id: "goal", "aria-label": "Goal" });
const name = h("input", { id: "name", type: "text", placeholder: "skill_name (optional)", "aria-label": "Name of the skill" });
const saving = h("button.primary", { id: "save", onclick: () => order({ do: "save", goal: goal.value, name: name.value }) }, "Save as a skill");
const outcome = h("ul.stack", { id: "outcome" });
const editor = h("textarea", { id: "source", rows: 6, spellcheck: false, "aria-label": "Program" }, EXAMPLE);
const reference = h("pre.prose");

let app;
let actions = [];
let queue = Promise.resolve();
let waiting = 0;

/** Send a command after those before it, and show what came of it. */
function order(command) {
  waiting++;
  queue = queue.then(async () => {
    const reply = await send(command);
    if (reply.explored) world.load(reply.explored, reply.film);
    else world.extend(reply.film);
    world.play(12, 5);
    show(reply);
    app.showItems(reply.items);
  }).catch(app.complain).finally(() => waiting--);
  return queue;
}

function show(reply) {
  actions = reply.actions;
  facing.textContent = spaced(reply.facing);
  fill(signs, reply.signs.map(sign));
  reference.textContent = reply.reference;
  if (!pad.children.length) {
    fill(pad, PAD.map(([label, action]) =>
      h("button", { onclick: () => press(action), disabled: actions.includes(action) ? undefined : "" }, label)));
  }
  for (const event of reply.events) log.prepend(eventLine(event));
  [...log.children].slice(50).forEach((line) => line.remove());
  log.scrollTop = 0;
  fill(menu, reply.menu.map(({ verb, item, ready }) =>
    h(`button.chip.${ready ? "" : "later"}`, { onclick: () => order({ do: verb, item }) }, icon(item), `${verb} ${spaced(item)}`)),
    !reply.menu.length && h("span.muted", {}, "Gather something, and what it can make shows here."));
  fill(goal, reply.goals.map((text) => h("option", { value: text }, spaced(text))));
  saving.disabled = goal.disabled = !reply.goals.length;
  if (goal.disabled) fill(goal, h("option", {}, "nothing done yet"));
  if (reply.rulings.length) fill(outcome, reply.rulings.map((one) => ruling(one, app)));
}

function press(action) {
  if (actions.includes(action)) order({ do: "press", item: action });
}

/** Whether a key is one of the game's. Repeats are dropped while the server is behind. */
export function takeKey({ key, repeat }) {
  const action = KEYS[key.length === 1 ? key.toLowerCase() : key];
  if (action && !(repeat && waiting >= MOST_WAITING)) press(action);
  return Boolean(action);
}

const run = () => order({ do: "run", source: editor.value });
editor.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();

const kbd = (text) => h("kbd", {}, text);
const parts = [
  h("div.stack", {},
    h("p", {}, kbd("Arrows"), " walk, ", kbd("Space"), " works on what you face, ", kbd("Q"), " digs down, ",
      kbd("E"), " climbs, ", kbd("R"), " sleeps. You face: ", facing),
    h("div.row", { style: "gap: 1rem" }, pad, log),
    signs),
  section("Make and use", menu),
  section("Turn your play into a skill", h("div.stack", {},
    h("div.row", {}, goal, name, saving,
      h("button", { title: "Leave what you have done so far out of the next skill", onclick: () => order({ do: "cut" }) }, "Start from here")),
    outcome)),
  section("Or write a program", h("div.stack", {},
    editor,
    h("div.row", {}, h("button.primary", { id: "run", onclick: run }, "Run"), h("span.muted", {}, "Ctrl+Enter")),
    h("details", {}, h("summary", {}, "What the bot can do"), reference))),
];

/** Show the present, whichever iteration was on show before. */
export function enter(owner) {
  app = owner;
  return order({ do: "look" });
}

export const panel = () => parts;
