// Progress over the whole run: the strip under the scrubber, and the chart.

import { byId, empty, fill, h, section, spaced, svg, table } from "dom";

/** The total after each iteration, from iteration 0. */
function running(timeline, gain) {
  let total = 0;
  return [0, ...timeline.map((mark) => (total += gain(mark)))];
}

export const itemCurve = (run) => running(run.timeline, (mark) => mark.first_held.length);
const line = (values, x, y) => values.map((value, i) => `${i ? "L" : "M"}${x(i)} ${y(value)}`).join("");

export function drawStrip(run) {
  const items = itemCurve(run);
  const [last, most] = [run.timeline.length || 1, items.at(-1) || 1];
  const bars = (tone, height, iterations) => svg("path", {
    class: tone,
    d: iterations.map((n) => `M${n - 0.95} 100h${Math.max(0.9, last / 600)}v-${height}H${n - 0.95}z`).join(""),
  });
  const where = (passed) => run.timeline.flatMap((mark, i) => (mark.passed === passed ? [i + 1] : []));
  fill(byId("marks"), svg("svg", { viewBox: `0 0 ${last} 100`, preserveAspectRatio: "none" },
    svg("path", { class: "accent", d: `${line(items, (i) => i, (n) => 86 - (80 * n) / most)}V86z` }),
    bars("good", 14, where(true)),
    bars("bad", 40, where(false)),
    bars("gold", 100, run.rule_changes)));
}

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
      [spaced(name), when ? app.link(when, `iteration ${when}`) : h("span.muted", {}, "not yet")]))),
  ];
}
