// What the agent knew after the iteration on show: its tech tree, skills, lessons and features.

import { icon } from "art";
import { listing, skillLink, unchanged } from "code";
import { known } from "data";
import { badge, empty, h, plural, spaced, table } from "dom";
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
  const nodes = new Map([...library].map(([name, skill]) =>
    [name, { parents: skill.mentions, icon: skill.about, fresh: skill.since === app.iteration }]));
  const caption = `${plural(library.size, "skill")}, each below those that it calls. Choose one to read it.`;
  return explorer(app, caption, nodes, (name) => {
    const skill = library.get(name);
    const callers = [...library.keys()].filter((other) => library.get(other).mentions.includes(name));
    return [
      h("div.row", {}, h("h3", {}, name), badge("muted", `version ${skill.version}`),
        app.link(skill.since, `learned in iteration ${skill.since}`)),
      listing(unchanged(skill.source), skill.mentions.filter((other) => library.has(other)), app),
      h("p.muted", {}, `Verified for: ${skill.goal}. Source: ${skill.origin}.`),
      callers.length && h("p.row", {}, "Called by", callers.map((caller) => skillLink(caller, app))),
    ];
  });
}

export async function lessons(app) {
  return empty("No lessons yet.");
}

export async function features(app) {
  return empty("No features yet.");
}
