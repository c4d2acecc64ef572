// Picking a challenge, and saying how its layout stands. The choice is kept in the address.

import { send } from "data";
import { fill, h, number, plural, spaced, withCode } from "dom";
import { go, link } from "place";
import { onState, order, running } from "play/state";

const OPEN_WORLD = "";
const LEVELS = [1, 2, 3, 4, 5];
const LEGEND = [
  ["Exit", "Red bars while it is shut, and a green arch once it is open. A green outline shows where it is until it is seen."],
  ["White outline", "The tile ahead, which the hands work on."],
  ["Dim tiles", "Seen before, but out of sight now. A program cannot sense them."],
  ["Stripes", "A fixed tile, which cannot be dug, built on or rotated."],
  ["Coloured corners", "A mark, to which a condition of the goal refers by its number."],
  ["Blue and orange frames", "The inputs that the exit's test switches, and the outputs that it reads."],
  ["Wires", "Dark without power, and brighter with more. Point at a tile to read its level and contents."],
];

const { families } = await send({ do: "list" });
const option = (value, text) => h("option", { value }, text);
const groups = [...new Set(families.map(({ group }) => group))].map((label) =>
  h("optgroup", { label }, families.filter(({ group }) => group === label).map(({ name }) => option(name, spaced(name)))));
const dungeon = h("option", { hidden: "" });
const family = h("select", { id: "family", "aria-label": "Challenge", onchange: pick }, option(OPEN_WORLD, "Open world"), groups, dungeon);
const level = h("select", { id: "level", "aria-label": "Level", onchange: pick }, LEVELS.map((n) => option(n, `Level ${n}`)));
const actions = h("span.row");
const about = h("div", { id: "task" });
const standing = h("p.note", { id: "standing", "aria-live": "polite" });

export const picker = h("div.stack", {}, families.length
  ? [h("div.row", {}, family, level, actions), about, standing]
  : h("p.muted", {}, "For challenges, start a run with ", h("code", {}, "voyager-lite play --rules survival"), "."));
export const legend = h("details", {}, h("summary", {}, "How to read a room"),
  h("dl.reference", {}, LEGEND.map(([term, text]) => [h("dt", {}, term), h("dd.muted", {}, text)])));

/** The keys go back to playing, since a menu in focus would take the arrows. */
function pick({ target }) {
  const isDungeon = family.selectedOptions[0] === dungeon;
  go({ chosen: family.value === OPEN_WORLD ? null : isDungeon ? family.value : `${family.value}:${level.value}/0` });
  if (!isPickedByKey) target.blur();
}

let isPickedByKey = false;
for (const menu of [family, level]) {
  menu.addEventListener("pointerdown", () => (isPickedByKey = false));
  menu.addEventListener("keydown", ({ key }) => (isPickedByKey = key !== "Enter"));
}

/** Show only the menus, as for an address that names no challenge that exists. */
export function showNoChallenge() {
  family.value = OPEN_WORLD;
  level.hidden = about.hidden = standing.hidden = actions.hidden = true;
}

function standingOf({ ending, lost, ticks, ticks_allowed: allowed, layout, is_reference: isReference }) {
  const time = `${number(ticks)} of the ${number(allowed)} ticks that a program is allowed`;
  if (isReference) return ["muted", `This solution ${ending === "passed" ? "passes" : "fails on"} layout ${layout}, in ${time}.`];
  if (ending === "passed") return ["good", `Passed, in ${ticks > allowed ? `${plural(ticks, "tick")}. A program is allowed ${number(allowed)}` : time}.`];
  if (ending === "died") return ["bad", "The player died. Start over, or run a program."];
  if (ending === "left") return ["bad", "The player left the room without passing. Start over, or run a program."];
  if (lost.length) return ["bad", `This room can no longer be passed: ${lost.join("; ")}. Press Start over, or run a program.`];
  return ["muted", `Layout ${layout}: ${ticks ? "not passed yet, after " : ""}${time}.`];
}

let shown;
function showChoice({ name, rooms, layout, has_reference: hasReference, is_reference: isReference }) {
  const address = `${name}/${layout}`;
  level.hidden = rooms.length > 1;
  about.hidden = standing.hidden = actions.hidden = false;
  Object.assign(fill(dungeon, "Dungeon"), { value: `${name}/0`, hidden: rooms.length === 1 });
  [family.value, level.value] = [rooms.length > 1 ? dungeon.value : rooms[0].family, rooms[0].level];
  if (shown === `${address} ${isReference}`) return;
  shown = `${address} ${isReference}`;
  const button = (text, onclick) => h("button", { onclick }, text);
  fill(actions,
    button("Another layout", () => go({ chosen: `${name}/${layout + 1}${isReference ? "/reference" : ""}` })),
    !isReference && button("Start over", () => order({ do: "restart" })),
    isReference ? link({ chosen: address }, "Back to my own play")
      : hasReference && button("Show a solution", () => go({ chosen: `${address}/reference` })));
  fill(about, rooms.map(({ description, task }) => h("p", {}, withCode(description), " ", h("span.muted", {}, withCode(task)))));
}

onState(({ challenge }) => {
  if (!challenge) return showNoChallenge();
  showChoice(challenge);
  const [tone, text] = running && !challenge.is_reference ? ["muted", `Layout ${challenge.layout}: the program is running.`] : standingOf(challenge);
  fill(standing, text).className = `note ${tone}`;
});
