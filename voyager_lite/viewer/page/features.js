// A job's features: when each passed, and what blocks the rest. Without a job, the tasks taken on.

import { icon } from "art";
import { known } from "data";
import { badge, empty, h, plural, spaced } from "dom";
import { attemptLink, skillLink } from "place";

export async function features(app) {
  const list = await known("features", app.iteration);
  if (!list.size) return empty("No task has ended yet.");
  const passing = [...list.values()].filter((feature) => feature.passes).length;
  const isJob = app.run.status.features > 0;
  const ordered = isJob ? [...list.values()] : [...list.values()].reverse();
  return [
    h("div.stack", {},
      h("h3", {}, `${passing} of ${plural(list.size, "feature")} pass`),
      h("progress", { value: passing, max: list.size }),
      !isJob && h("p.muted", {}, "This run was given no job. These are the tasks that it took on, newest first.")),
    h("ul", {}, ordered.map((feature) => line(feature, list, app.run.challenges?.[feature.about]))),
  ];
}

/** `rooms` are those of the challenge that the task is about, if it is about one. */
function line(feature, list, rooms) {
  const { description, about, passes, passed, asked, skill } = feature;
  return h("li.feature", {},
    passes ? badge("good", "Passes") : badge("muted", "Open"),
    h("div", {}, icon(about), " ", spaced(description), rooms && ` (${rooms})`, " ", !asked && badge("gold", "found by the agent"),
      passes
        ? h("p.muted", {}, "Passed in ", attemptLink(passed, `iteration ${passed}`), skill && [", by ", skillLink(skill)], ".")
        : obstacles(feature, list)));
}

function obstacles({ depends_on, note, done, count, last }, list) {
  const blockers = depends_on.filter((id) => !list.get(id)?.passes).map((id) => list.get(id)?.description ?? id);
  const lines = [
    blockers.length && h("p.gold", {}, `Blocked by: ${spaced(blockers.join(", "))}.`),
    note && h("p.bad", {}, note),
    last && h("p.muted", {}, "Failed in ", attemptLink(last, `iteration ${last}`), "."),
    done && h("p.muted", {}, done < count ? `${done} of ${count} so far.` : "It was met, but no skill for it has passed the gate."),
  ];
  return lines.some(Boolean) ? lines : h("p.muted", {}, "Nothing is known to block it yet.");
}
