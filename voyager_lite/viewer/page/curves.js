// Progress over the whole run: the curves, and the panel that charts them.

import { byId, empty, h, number, section, spaced, svg, table } from "dom";
import { attemptLink } from "place";

/** The total after each iteration, from iteration 0. */
function running(timeline, gain) {
  let total = 0;
  return [0, ...timeline.map((mark) => (total += gain(mark)))];
}

/** What a run is measured by, and its total after each iteration. */
export const counted = (run) => (run.challenges ? "challenges passed" : "distinct items held");
export const gainCurve = (run) => running(run.timeline, (mark) => mark.gains);
export const line = (values, x, y) => values.map((value, i) => `${i ? "L" : "M"}${x(i)} ${y(value)}`).join("");

function ticksTo(most) {
  const rough = Math.max(1, most / 5);
  const gap = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  return Array.from({ length: Math.floor(most / gap) + 1 }, (_, i) => i * gap);
}

/**
 * Each of `lines` is {tone, xs, ys, isStepped}, and each of `dots` is [x, y, tone]. The chart takes a
 * `share` of the panel's width, and is at most `ems` high. A `cursor` is an x to mark.
 */
export function chart({ lines, dots, cursor, xTitle, share = 1, ems = 20 }) {
  const em = parseFloat(getComputedStyle(document.body).fontSize);
  const width = share * (byId("panel").clientWidth - 2 * em);
  const height = Math.min(ems * em, 0.75 * width);
  const [mostX, mostY] = ["xs", "ys"].map((axis) => Math.max(1, ...lines.map((each) => each[axis].at(-1))));
  const x = (value) => 3 * em + ((width - 4.5 * em) * value) / mostX;
  const y = (value) => height - 3 * em - ((height - 3.5 * em) * value) / mostY;
  const label = (text, at) => svg("text", { "text-anchor": "middle", ...at }, text);
  const short = (value) => number(value, { notation: "compact", maximumFractionDigits: 1 });
  const steps = (xs, ys) => `M${x(0)} ${y(0)}${xs.map((value, i) => `H${x(value)}V${y(ys[i])}`).join("")}`;
  return svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Progress by ${xTitle}` },
    ticksTo(mostY).map((n) => [
      svg("line", { x1: x(0), x2: x(mostX), y1: y(n), y2: y(n) }),
      label(short(n), { x: 2.5 * em, y: y(n) + em / 3, "text-anchor": "end" })]),
    ticksTo(mostX).map((n) => label(short(n), { x: x(n), y: y(0) + 1.3 * em })),
    label(xTitle, { x: width / 2 + em, y: height - em / 3 }),
    lines.map(({ tone, xs, ys, isStepped }) => svg("path", { class: tone, d: isStepped ? steps(xs, ys) : line(ys, (i) => x(xs[i]), y) })),
    cursor !== undefined && svg("path", { d: `M${x(cursor)} ${y(0)}V${y(mostY)}`, style: "stroke-width: 1.5" }),
    dots.map(([across, up, tone]) => svg("circle", { class: tone, cx: x(across), cy: y(up), r: em / 2.5 })));
}

export function progress(app) {
  const { timeline, status, challenges } = app.run;
  if (!timeline.length) return empty("There is nothing to chart before the first iteration.");
  const [gains, passes] = [gainCurve(app.run), running(timeline, (mark) => mark.passed)];
  // A run that is set challenges never plays in the open world, where the milestones are.
  const milestones = challenges ? [] : Object.entries(status.milestones);
  const xs = [...gains.keys()];
  const lines = [!challenges && { tone: "good", xs, ys: passes }, { tone: "accent", xs, ys: gains }].filter(Boolean);
  const dots = milestones.filter(([, when]) => when).map(([, when]) => [when, gains[when], "gold"]);
  return [
    h("div.row", {},
      h("b.accent", {}, `━ ${gains[app.iteration]} ${counted(app.run)}`),
      !challenges && [h("b.good", {}, `━ ${passes[app.iteration]} attempts passed`), h("b.gold", {}, "● milestones")]),
    chart({ lines, dots, cursor: app.iteration, xTitle: "iteration" }),
    milestones.length && section("Milestones", table(["Milestone", "Reached"], milestones.map(([name, when]) =>
      [spaced(name), when ? attemptLink(when, `iteration ${when}`) : h("span.muted", {}, "not yet")]))),
  ];
}
