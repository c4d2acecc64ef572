// One iteration: the task, the program, what happened, and what was kept.

import { chip, icon } from "art";
import { listing } from "code";
import { badge, empty, h, plural, section, spaced, withCode } from "dom";
import { rooms } from "dungeon";
import { link, place, skillLink } from "place";

export async function attempt(app) {
  if (place.challenge) return besideChallenge(app);
  const step = app.step.attempt;
  if (!step) return empty(opening(app.run));
  const changed = step.program.some(([mark]) => mark !== " ");
  const given = Object.entries(step.arguments).map(([name, value]) => `${name} = ${value}`);
  return [
    h("div.stack", {},
      h("div.row", {},
        h("h3", {}, icon(step.about), " ", step.about ? spaced(step.goal) : step.goal),
        verdict(step),
        h("span.muted", {}, `round ${step.round} · ${plural(step.ticks, "tick")}`),
        step.practice_ticks && link({ panel: "practice", chosen: null }, `after ${plural(step.practice_ticks, "tick")} of practice`)),
      step.reason && h("p", {}, h("b", {}, "Why: "), step.reason),
      app.run.rule_changes.includes(app.iteration - 1)
        && h("p.note.gold", {}, "The rules were changed just before this iteration. The agent was not told."),
      app.run.forks.filter(({ at }) => at === app.iteration - 1).map(({ text }) => h("p.note.gold", {}, `The run was forked here, ${text}.`)),
      step.light && h("p.muted", {}, "A trusted skill covers this task, so no coder was asked."),
      step.context && h("p.muted", {}, step.context),
      step.critique && h(`p.note.${step.passed ? "good" : "bad"}`, {}, step.critique),
      step.gave_up && h("p.note.gold", {}, h("b", {}, "The coder then gave the task up. "), `It said: ${step.gave_up}`)),
    app.step.route && await rooms(app),
    step.program.length && section(changed ? "Program, with its changes from the last round" : "Program",
      listing(step.program, step.skills),
      given.length && h("p.muted", {}, `Called with ${given.join(", ")}.`)),
    section("Feedback", feedback(step)),
    step.signs.length && section("Signs in view", h("div.stack", {}, step.signs.map(sign))),
    step.first_held.length && section("Held for the first time", h("div.row", {}, step.first_held.map(chip))),
    step.rulings.length && section("At the gate", h("ul.stack", {}, step.rulings.map(ruling))),
    step.calls.length && section("Model calls", h("div.stack", {}, step.calls.map(call))),
  ];
}

function besideChallenge({ iteration }) {
  return [
    h("p", {}, "This tab lists what was played in the open world. Your moves and your program for the challenge are kept in the Play tab."),
    h("p", {}, link({ panel: "play", chosen: place.challenge }, "Back to the challenge")),
    iteration && h("p", {}, link({ iteration }, "Show the last attempt in the open world")),
  ];
}

function opening({ challenges }) {
  if (!challenges) return "This is the world before the first iteration.";
  const listed = Object.values(challenges);
  return `This run is set ${plural(listed.length, "challenge")}, and has tried none yet. This is a layout of the first in its list, ${listed[0]}.`;
}

/** Free play has no goal, so there is nothing for it to pass. */
function verdict({ passed, free }) {
  if (!passed) return badge("bad", "Failed");
  return free ? badge("muted", "Played") : badge("good", "Passed");
}

export const eventLine = ({ text, name, tone }) => h(`li.${tone}`, {}, icon(name), " ", withCode(text));

export const sign = (text) => h("p.note.gold", {}, `“${text}”`);

function feedback({ events, failure }) {
  return h("div.stack", {},
    events.length ? h("ul", {}, events.map(eventLine)) : h("p.muted", {}, "Nothing happened."),
    failure && h("pre.prose.bad", {}, withCode(failure)));
}

export function ruling({ skill, kept, duplicate, reason, rehearsals }) {
  const passes = rehearsals.filter(Boolean).length;
  return h("li.ruling", {},
    kept ? badge("good", "Kept") : duplicate ? badge("muted", "Not added") : badge("bad", "Refused"), " ",
    kept ? skillLink(skill) : skill, withCode(`: ${reason}`),
    rehearsals.length && h("span.muted", {}, ` (${passes} of ${plural(rehearsals.length, "rehearsal")} in fresh worlds)`));
}

function call({ title, prompt, reply }) {
  const said = (who, text) => [h("b", {}, who), h("pre.prose", {}, text)];
  return h("details", {},
    h("summary", {}, title),
    h("div.stack", {}, said("Prompt", prompt), said("Reply", reply)));
}
