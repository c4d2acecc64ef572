// Two runs side by side: their attempts at one task, and what each achieved for its ticks.

import { listing } from "code";
import { chart, counted, gainCurve } from "curves";
import { load } from "data";
import { badge, empty, fill, h, number, plural, section, spaced, table } from "dom";
import { link, place } from "place";
import { Replay, lineAt } from "replay";
import { pace } from "timeline";

const TONES = ["accent", "gold"];

let loaded = { run: null, sides: [] };

/** One run's tasks, each with all the ticks spent on it, and its first pass or else its last attempt. */
async function loadSide(run, prefix) {
  const { name, has_library: hasLibrary, iterations } = await load(`${prefix}costs`);
  const [tasks, spent] = [new Map(), [0]];
  iterations.slice(0, run.timeline.length).forEach(({ task, about, passed, ticks }, index) => {
    spent.push(spent.at(-1) + ticks);
    const earlier = tasks.get(task);
    if (!earlier?.passed) tasks.set(task, { about, passed, iteration: index + 1, ticks: ticks + (earlier?.ticks ?? 0) });
  });
  return { run, prefix, name, hasLibrary, iterations, tasks, spent, gains: gainCurve(run) };
}

export async function compare(app) {
  const { run } = app;
  if (loaded.run !== run) loaded = { run, sides: await Promise.all([loadSide(run, ""), loadSide(run.beside, "beside/")]) };
  const { sides } = loaded;
  const every = new Map(sides.flatMap(({ tasks }) => [...tasks]));
  if (!every.size) return empty("Neither run has finished an iteration yet.");
  const title = (task) => {
    const rooms = run.challenges?.[every.get(task).about];
    return rooms ? `${spaced(task)} (${rooms})` : spaced(task);
  };
  // The timeline is the first run's. A task that only the second run took on is named in the address.
  const ownTask = sides[0].iterations[app.iteration - 1]?.task;
  const task = every.has(place.chosen) ? place.chosen : ownTask ?? [...every.keys()][0];
  const shown = sides.map((side, index) => (index === 0 && task === ownTask ? app.iteration : side.tasks.get(task)?.iteration));
  const columns = await Promise.all(sides.map((side, index) => column(side, TONES[index], shown[index])));
  const playBoth = () => columns.forEach(({ play }) => play?.());
  playBoth();
  const toTask = (each) => {
    const iteration = sides[0].tasks.get(each)?.iteration;
    return link(iteration ? { iteration, chosen: null } : { chosen: each }, title(each));
  };
  return [
    h("div.row", {}, h("h3", {}, title(task)), h("button", { onclick: playBoth }, "Watch again")),
    h("div.columns", { id: "sides" }, columns.map(({ element }) => element)),
    h("div.columns.wide", {},
      section(`${counted(run)} against all ticks`, curves(sides, shown)),
      section("Ticks until each task was passed (✗ not passed)", h("div.limited", { id: "costs" },
        table(["Task", ...sides.map(({ name }) => name)], [...every.keys()].map((each) =>
          [toTask(each), ...sides.map(({ tasks }) => cost(tasks.get(each)))]))))),
  ];
}

function cost(task) {
  if (!task) return h("span.muted", {}, "not tried");
  return task.passed ? number(task.ticks) : h("span.bad", {}, `✗\u00a0${number(task.ticks)}`);
}

function curves(sides, shown) {
  const lines = sides.map(({ spent, gains }, index) => ({ tone: TONES[index], xs: spent, ys: gains, isStepped: true }));
  const dots = sides.flatMap(({ spent, gains }, index) => (shown[index] ? [[spent[shown[index]], gains[shown[index]], TONES[index]]] : []));
  return h("div.stack", {},
    h("div.row", {}, sides.map(({ name, gains, spent }, index) =>
      h(`b.${TONES[index]}`, {}, `${index ? "┅" : "━"} ${name}: ${number(gains.at(-1))} in ${plural(spent.at(-1), "tick")}`))),
    chart({ lines, dots, xTitle: "ticks, with practice and rehearsals", share: innerWidth > 800 ? 0.49 : 1, ems: 13 }));
}

/** One run's attempt in an iteration, and a function that plays it. */
async function column({ prefix, name, hasLibrary }, tone, iteration) {
  const heading = h("div.row", {}, h(`b.${tone}`, {}, name), badge("muted", hasLibrary ? "with a library" : "without a library"));
  if (!iteration) return { element: h("div.stack", {}, heading, empty("This run did not take that task on.")) };
  const { attempt, route, explored, frames } = await load(`${prefix}step/${iteration}`);
  const [canvas, running] = [h("canvas", { role: "img", "aria-label": `The attempt of ${name}` }), h("span.running-now")];
  const practice = attempt.practice_ticks ? `, after ${plural(attempt.practice_ticks, "tick")} of practice` : "";
  const element = h("div.stack", {},
    heading,
    h(`p.${attempt.passed ? "good" : "bad"}`, {}, `${attempt.passed ? "Passed" : "Failed"} in iteration ${iteration}${practice}.`),
    h("div.screen", {}, canvas, running),
    attempt.program.length && h("details", {},
      h("summary", {}, `Its program, of ${plural(attempt.program.filter(([mark, text]) => text && mark !== "-").length, "line")}`),
      listing(attempt.program, prefix ? [] : attempt.skills)));

  const replay = new Replay(explored, frames);
  let animation = 0;
  const show = (position) => {
    replay.seek(position);
    replay.draw(canvas);
    fill(running, lineAt(route?.trace ?? [], replay.ticks)[2]);
  };
  const play = () => {
    cancelAnimationFrame(animation);
    show(0);
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      show(replay.positionAfter(((now - before) / 1000) * pace(frames.length)));
      before = now;
      if (canvas.isConnected && !replay.atEnd) animation = requestAnimationFrame(advance);
    };
    animation = requestAnimationFrame(advance);
  };
  new ResizeObserver(() => replay.draw(canvas)).observe(canvas);
  return { element, play };
}
