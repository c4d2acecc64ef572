// Progress over the whole run: the curves, and the panel that charts them.

import { byId, empty, h, section, spaced, svg, table } from "dom";
import { attemptLink } from "place";

/** The total after each iteration, from iteration 0. */
function running(timeline, gain) {
  let total = 0;
  return [0, ...timeline.map((mark) => (total += gain(mark)))];
}

export const itemCurve = (run) => running(run.timeline, (mark) => mark.first_held.length);
export const line = (values, x, y) => values.map((value, i) => `${i ? "L" : "M"}${x(i)} ${y(value)}`).join("");

function ticksTo(most) {
  const rough = Math.max(1, most / 5);
  const gap = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  return Array.from({ length: Math.floor(most / gap) + 1 }, (_, i) => i * gap);
}

export function progress(app) {
  const { timeline, status } = app.run;
  if (!timeline.length) return empty("There is nothing to chart before the first iteration.");
  const [items, passes] = [itemCurve(app.run), running(timeline, (mark) => mark.passed)];
  const em = parseFloat(getComputedStyle(document.body).fontSize);
  const width = byId("panel").clientWidth - 2 * em;
  const [height, most] = [Math.min(20 * em, 0.75 * width), Math.max(1, items.at(-1), passes.at(-1))];
  const x = (iteration) => 3 * em + ((width - 4 * em) * iteration) / timeline.length;
  const y = (count) => height - 3 * em - ((height - 3.5 * em) * count) / most;
  const label = (text, at) => svg("text", { "text-anchor": "middle", ...at }, `${text}`);
  const milestones = Object.entries(status.milestones);
  return [
    h("div.row", {},
      h("b.accent", {}, `━ ${items[app.iteration]} distinct items held`),
      h("b.good", {}, `━ ${passes[app.iteration]} attempts passed`),
      h("b.gold", {}, "● milestones")),
    svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Items by iteration" },
      ticksTo(most).map((n) => [
        svg("line", { x1: x(0), x2: x(timeline.length), y1: y(n), y2: y(n) }),
        label(n, { x: 2.5 * em, y: y(n) + em / 3, "text-anchor": "end" })]),
      ticksTo(timeline.length).map((n) => label(n, { x: x(n), y: y(0) + 1.3 * em })),
      label("iteration", { x: width / 2 + em, y: height - em / 3 }),
      svg("path", { class: "good", d: line(passes, x, y) }),
      svg("path", { class: "accent", d: line(items, x, y) }),
      svg("path", { d: `M${x(app.iteration)} ${y(0)}V${y(most)}`, style: "stroke-width: 1.5" }),
      milestones.map(([, when]) => when && svg("circle", { cx: x(when), cy: y(items[when]), r: em / 2.5 }))),
    milestones.length && section("Milestones", table(["Milestone", "Reached"], milestones.map(([name, when]) =>
      [spaced(name), when ? attemptLink(when, `iteration ${when}`) : h("span.muted", {}, "not yet")]))),
  ];
}
