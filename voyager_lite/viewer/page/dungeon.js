// An attempt's rooms, with the functions that ran in each, and the code of the one that is running.

import { listing, markLine, unchanged } from "code";
import { known } from "data";
import { fill, h, plural, section } from "dom";
import { practiceLink, skillLink } from "place";
import { lineAt } from "replay";
import * as world from "world";

/** The sections of the Attempt panel for an attempt that played in rooms. */
export async function rooms(app) {
  const { visits, trace, sources } = app.step.route;
  const [library, inventions] = await Promise.all(["skills", "inventions"].map((name) => known(name, app.iteration)));
  const origin = (name) => {
    const invention = inventions.get(name);
    if (!invention) return null;
    return practiceLink(invention, invention.found === app.iteration ? "found just now" : `found in iteration ${invention.found}`);
  };
  const rows = visits.map((visit) => row(visit, (name) => [library.has(name) ? skillLink(name) : name, " ", h("small", {}, origin(name))]));
  const code = h("div", { id: "running-code" });
  const running = section("Running now", code);
  let listed;

  world.followInPanel(running, () => {
    const ticks = world.ticksShown();
    const [, line, name] = lineAt(trace, ticks);
    const current = Math.max(0, visits.findLastIndex(({ first_tick: first }) => first < ticks));
    const isInside = ticks <= visits[current].first_tick + visits[current].ticks && ticks >= visits[current].first_tick;
    rows.forEach((each, index) => each.setAttribute("aria-current", isInside && index === current));
    if (!name) return;
    if (listed !== name) fill(code, listing(unchanged(sources[name]), [...library.keys()].filter((other) => other !== name)));
    listed = name;
    markLine(code.firstChild, line);
  });
  running.hidden = !trace.length;
  return [section("Rooms", h("ol", { id: "rooms" }, rows)), running];
}

function row({ title, first_frame: firstFrame, ticks, passed, functions }, describe) {
  return h("li", {},
    h("button", { title: "Watch from this room on", onclick: () => world.playFrom(firstFrame) }, title),
    h("div", {}, functions.map((each) => h("div", {}, describe(each)))),
    h(`span.${passed ? "good" : "muted"}`, {}, passed && "✓ ", plural(ticks, "tick")));
}
