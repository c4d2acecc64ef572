// What the agent knew after the iteration on show: its tech tree, skills, lessons and features.

import { icon } from "art";
import { listing, skillLink, unchanged } from "code";
import { known } from "data";
import { badge, empty, h, plural, section, spaced } from "dom";
import { explorer } from "graph";

export async function tree(app) {
  const facts = [...(await known("facts", app.iteration)).values()];
  const held = new Map(app.run.timeline.slice(0, app.iteration)
    .flatMap((mark, index) => mark.first_held.map((name) => [name, index + 1])));
  const ways = new Map([...held.keys()].map((name) => [name, []]));
  for (const fact of facts) {
    for (const name of fact.gives) ways.set(name, [...(ways.get(name) ?? []), fact]);
  }
  if (!ways.size) return empty("The agent does not yet know how to get anything.");
  const nodes = new Map([...ways].map(([name, found]) => [name, {
    parents: (found.find((fact) => fact.works) ?? found[0])?.needs ?? [],
    icon: name,
    fresh: held.get(name) === app.iteration,
    unproven: !held.has(name) && !found.some((fact) => fact.works),
  }]));
  const caption = "What the agent believes makes what. Faint items are only hinted at.";
  return explorer(app, caption, nodes, (name) => [
    h("div.row", {}, h("h3", {}, icon(name), " ", spaced(name)),
      held.has(name) && app.link(held.get(name), `first held in iteration ${held.get(name)}`)),
    h("ul", {}, ways.get(name).map((fact) => h(`li.${fact.works ? "" : "muted"}`, {}, fact.text))),
  ]);
}

export async function skills(app) {
  const library = await known("skills", app.iteration);
  if (!library.size) return empty("No skill has passed the gate yet.");
  // Skills that were merged into a family still answer to their own names.
  const homes = new Map([...library].flatMap(([name, { members }]) =>
    [name, ...members].map((called) => [called, name])));
  app.chosen = homes.get(app.chosen);
  const nodes = new Map([...library].map(([name, skill]) => [name, {
    parents: skill.mentions.map((called) => homes.get(called)),
    icon: skill.about,
    fresh: skill.since === app.iteration,
  }]));
  const caption = `${plural(library.size, "skill")}, each below those that it calls. Choose one to read it.`;
  return explorer(app, caption, nodes, (name) => {
    const skill = library.get(name);
    const callers = [...nodes.keys()].filter((other) => nodes.get(other).parents.includes(name));
    return [
      h("div.row", {}, h("h3", {}, name), badge("muted", `version ${skill.version}`),
        skill.members.length && badge("gold", `${skill.members.length} skills merged`),
        app.link(skill.since, `since iteration ${skill.since}`)),
      listing(unchanged(skill.source), skill.mentions.filter((other) => homes.has(other)), app),
      h("p.muted", {}, `Verified for: ${skill.goal}. Source: ${skill.origin}.`),
      callers.length && h("p.row", {}, "Called by", callers.map((caller) => skillLink(caller, app))),
    ];
  });
}

export async function lessons(app) {
  const learned = [...(await known("lessons", app.iteration)).values()].filter((lesson) => lesson.sound);
  const lines = learned.sort((a, b) => b.since - a.since).map(({ kind, text, standing, rung, since }) =>
    h("li", {}, badge(kind === "strategy" ? "good" : "bad", kind), " ", text, " ",
      h("span.muted", {}, standing === "active" ? app.run.rungs[rung] : standing, " · ",
        app.link(since, `iteration ${since}`))));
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

export async function features(app) {
  const list = await known("features", app.iteration);
  if (!list.size) return empty("No task has ended yet.");
  const passing = [...list.values()].filter((feature) => feature.passes).length;
  const line = ({ description, about, passes, asked, depends_on, skill, note }) =>
    h("li.feature", {},
      passes ? badge("good", "Passes") : badge("muted", "Open"),
      h("div", {}, icon(about), " ", spaced(description), " ",
        !asked && badge("gold", "found by the agent"), " ", skill && skillLink(skill, app),
        depends_on.length && h("p.muted", {}, `Needs: ${spaced(depends_on.join(", "))}`),
        !passes && note && h("p.bad", {}, note)));
  const isJob = app.run.status.features > 0;
  const ordered = isJob ? [...list.values()] : [...list.values()].reverse();
  return [
    h("div.stack", {},
      h("h3", {}, `${passing} of ${plural(list.size, "feature")} pass`),
      h("progress", { value: passing, max: list.size }),
      !isJob && h("p.muted", {}, "This run was given no job. These are the tasks that it took on, newest first.")),
    h("ul", {}, ordered.map(line)),
  ];
}
