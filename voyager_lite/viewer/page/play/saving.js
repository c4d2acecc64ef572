// Saving a skill: something that was done in the open world, or the program for a challenge.

import { ruling } from "attempt";
import { fill, h, section, spaced, withCode } from "dom";
import { link } from "place";
import { onEdit, programText } from "play/program";
import { onState, order, running } from "play/state";

/** The controls that put a skill through the gate. `what` gives what to save, and `advice` how to use a kept skill. */
function saver([nameId, buttonId, outcomeId], what, advice) {
  const onkeydown = ({ key }) => key === "Enter" && button.click();
  const name = h("input", { id: nameId, type: "text", placeholder: "name (optional)", size: 16, "aria-label": "Name of the skill", onkeydown });
  const button = h("button.primary", { id: buttonId, onclick: () => save({ ...what(), name: name.value }) }, "Save as a skill");
  const outcome = h("ul.stack", { id: outcomeId, "aria-live": "polite" });
  const tell = (...parts) => fill(outcome, h("li", {}, parts));

  async function save(command) {
    tell("Trying it in fresh worlds…");
    try {
      const reply = await order({ do: "save", ...command });
      if (reply.taken) askToReplace(reply.taken, command);
      else fill(outcome, ruling(reply.ruling), reply.ruling.kept && h("li.muted", {}, advice(reply)));
      if (reply.ruling?.kept && name.value === command.name) name.value = "";
    } catch (error) {
      tell(h("span.bad", {}, withCode(error.message)));
    }
    outcome.scrollIntoView({ block: "nearest" });
  }

  function askToReplace(taken, command) {
    tell(h("div.row.note.gold", {},
      `${taken.name} is already your skill to ${spaced(taken.goal)}. Replace it?`,
      h("button", { onclick: () => save({ ...command, replace: true }) }, "Replace it"),
      h("button", { onclick: () => [fill(outcome), name.select()] }, "Choose another name")));
  }

  return { name, button, outcome, tell };
}

const goal = h("select", { id: "goal", "aria-label": "Goal" });
const played = saver(["name", "save", "outcome"], () => ({ goal: goal.value }),
  (reply) => withCode(`A program can call it as \`${reply.ruling.skill}(bot, count=1)\`.`));

async function startFromHere() {
  await order({ do: "commit" });
  played.tell("What you do next will be tried in fresh worlds with the items that you hold now.");
}

export const saving = section("Turn your play into a skill", h("div.stack", {},
  h("div.row", {}, goal, played.name, played.button, h("button", { onclick: startFromHere }, "Start from here")),
  played.outcome));

const typed = saver(["keep-as", "keep", "kept"], () => ({ source: programText() }), ({ ruling: { skill }, challenge }) => [
  withCode(`In any challenge of this run, a program can call it as \`${skill}(bot)\`.`),
  challenge.rooms.length === 1 && [" Try it in ", link({ chosen: `${challenge.name}+${challenge.name}/0` }, "a dungeon of two such rooms"),
    withCode(". There `bot.room()` counts on from 1, so a skill should not assume its number.")],
]);

export const savingProgram = section("Keep your program as a skill", h("div.stack", {},
  h("div.row", {}, typed.name, typed.button, h("span.muted", {}, "It is kept if it passes on fresh layouts.")),
  typed.outcome));

onEdit(() => fill(typed.outcome));

let listed;
let savedFor;
onState(({ goals, challenge }) => {
  if (savedFor !== challenge?.name) fill(typed.outcome);
  savedFor = challenge?.name;
  saving.hidden = !goals;
  if (running || !goals || listed === goals.join()) return;
  listed = goals.join();
  played.button.disabled = goal.disabled = !goals.length;
  fill(goal, goals.map((key) => h("option", { value: key }, spaced(key))), !goals.length && h("option", {}, "nothing done yet"));
});
