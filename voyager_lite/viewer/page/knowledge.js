// What the agent knew after the iteration on show: its tech tree, skills and lessons.

import { icon } from "art";
import { listing, unchanged } from "code";
import { known } from "data";
import { badge, fill, h, plural, section, spaced } from "dom";
import { explorer } from "graph";
import { attemptLink, practiceLink, skillLink } from "place";

export async function tree(app) {
  const items = await known("tree", app.iteration);
  const nodes = new Map([...items].map(([name, { needs, clues, held, proven }]) =>
    [name, { parents: needs, clues, icon: name, fresh: held === app.iteration, unproven: !proven }]));
  const title = items.size
    ? "Each item is below what it was first made from. Faint ones are hints."
    : "The agent does not yet know how to get anything.";
  const describe = (name) => {
    const { held, facts } = items.get(name);
    return [
      h("div.row", {}, h("h3", {}, icon(name), " ", spaced(name)), held && attemptLink(held, `first held in iteration ${held}`)),
      h("ul", {}, facts.map((fact) => h(`li.${fact.works ? "" : "muted"}`, {}, fact.text))),
    ];
  };
  return explorer({ title, nodes, describe });
}

/** Each skill's name, and each name of a skill that was merged into it, with the name it is under. */
const homesIn = (shelf) => new Map([...shelf].flatMap(([name, { members }]) =>
  [name, ...members].map((called) => [called, name])));

export async function skills(app) {
  const [library, reserve, inventions] = await Promise.all(["skills", "reserve", "inventions"].map((name) => known(name, app.iteration)));
  const [homes, reserveHomes] = [homesIn(library), homesIn(reserve)];
  const nodes = new Map([...library].map(([name, skill]) => [name, {
    parents: skill.mentions.map((called) => homes.get(called)),
    icon: skill.about,
    fresh: skill.since === app.iteration,
  }]));
  const others = new Map([...reserveHomes.keys(), ...homes.keys()].map((name) => [name, homes.get(name)]));
  const title = library.size
    ? `${plural(library.size, "skill")}, each below those that it calls. Choose one to read it.`
    : "The library is empty.";
  const describe = (chosen) => {
    const name = homes.get(chosen) ?? reserveHomes.get(chosen);
    const skill = (homes.has(chosen) ? library : reserve).get(name);
    const callers = [...nodes.keys()].filter((other) => nodes.get(other).parents.includes(name));
    return [
      h("div.row", {}, h("h3", {}, name), badge("muted", `version ${skill.version}`),
        skill.members.length && badge("gold", `${skill.members.length} skills merged`),
        homes.has(chosen) ? skill.since && attemptLink(skill.since, `since iteration ${skill.since}`) : badge("bad", skill.standing)),
      chosen !== name && h("p.note.gold", {}, `${chosen} was merged into this skill, and can still be called.`),
      !homes.has(chosen) && h("p.note.gold", {}, `It is not in the library at this iteration${skill.note && `: ${skill.note}`}.`),
      listing(unchanged(skill.source), skill.mentions.filter((other) => others.has(other))),
      inventions.has(name)
        ? h("p", {}, practiceLink(inventions.get(name), "Watch how practice found it"))
        : h("p.muted", {}, `Goal: ${skill.goal}. Source: ${skill.origin}.`),
      callers.length && h("p.row", {}, "Called by", callers.map(skillLink)),
    ];
  };
  return explorer({ title, nodes, others, describe });
}

export async function lessons(app) {
  const learned = [...(await known("lessons", app.iteration)).values()].filter((lesson) => lesson.sound);
  const lines = learned.sort((a, b) => b.since - a.since).map(({ kind, text, standing, rung, since }) =>
    h("li", {}, badge(kind === "strategy" ? "good" : "bad", kind), " ", text, " ",
      h("span.muted", {}, standing === "active" ? app.run.rungs[rung] : standing, " · ",
        attemptLink(since, `iteration ${since}`))));
  return [
    section("Lessons, newest first",
      lines.length ? h("ul.stack.limited", {}, lines) : h("p.muted", {}, "None has been learned yet.")),
    section("Capability map", capabilityMap(app, [...(await known("capabilities", app.iteration))])),
  ];
}

/** The ladder, top rung first. Choosing a capability shows its evidence under its rung. */
function capabilityMap(app, capabilities) {
  const rungs = app.run.rungs.map((title, rung) => {
    const evidence = h("p.muted", { "aria-live": "polite" });
    const chips = capabilities.filter(([, each]) => each.rung === rung).map(([key, each]) => {
      const told = `${key}: ${each.evidence}${each.on_agenda ? "; on the agenda for practice" : ""}`;
      return h(`button.chip.${each.weak ? "bad" : ""}`, { title: told, onclick: () => fill(evidence, told) },
        icon(each.about), spaced(key));
    });
    return h("div.rung", {},
      h("b", {}, title, " ", h("span.muted", {}, `${chips.length}`)),
      h("div.stack", {}, h("div.row.limited", {}, chips), evidence));
  });
  return rungs.reverse();
}
