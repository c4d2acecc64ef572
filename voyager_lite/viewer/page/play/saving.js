// Saving something that was done in play as a skill.

import { ruling } from "attempt";
import { fill, h, section, spaced } from "dom";
import { onState, order, running } from "play/state";

const goal = h("select", { id: "goal", "aria-label": "Goal" });
const name = h("input", { id: "name", type: "text", placeholder: "name (optional)", size: 16, "aria-label": "Name of the skill" });
const button = h("button.primary", { id: "save", onclick: () => save({ goal: goal.value, name: name.value }) }, "Save as a skill");
const outcome = h("ul.stack", { id: "outcome", "aria-live": "polite" });
const tell = (...parts) => fill(outcome, h("li", {}, parts));

async function save(what) {
  tell("Trying it in fresh worlds…");
  try {
    const reply = await order({ do: "save", ...what });
    if (reply.taken) return askToReplace(reply.taken, what);
    fill(outcome, ruling(reply.ruling),
      reply.ruling.kept && h("li.muted", {}, "A program can call it as ", h("code", {}, `${reply.ruling.skill}(bot, count=1)`), "."));
    if (reply.ruling.kept && name.value === what.name) name.value = "";
  } catch (error) {
    tell(h("span.bad", {}, error.message));
  }
}

function askToReplace(taken, what) {
  tell(h("div.row.note.gold", {},
    `${taken.name} is already your skill to ${spaced(taken.goal)}. Replace it?`,
    h("button", { onclick: () => save({ ...what, replace: true }) }, "Replace it"),
    h("button", { onclick: () => [fill(outcome), name.select()] }, "Choose another name")));
}

async function startFromHere() {
  await order({ do: "commit" });
  tell("What you do next will be tried in fresh worlds with the items that you hold now.");
}

name.onkeydown = (event) => {
  if (event.key === "Enter") button.click();
};

export const saving = section("Turn your play into a skill", h("div.stack", {},
  h("div.row", {}, goal, name, button, h("button", { onclick: startFromHere }, "Start from here")),
  outcome));

let listed;
onState(({ goals }) => {
  saving.hidden = !goals;
  if (running || !goals || listed === goals.join()) return;
  listed = goals.join();
  button.disabled = goal.disabled = !goals.length;
  fill(goal, goals.map((key) => h("option", { value: key }, spaced(key))), !goals.length && h("option", {}, "nothing done yet"));
});
