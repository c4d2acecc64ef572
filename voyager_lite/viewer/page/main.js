// Which iteration and panel are on show, and all the ways to change that.

import { attempt } from "attempt";
import { drawStrip, itemCurve, progress } from "curves";
import { expire, exported, load } from "data";
import { byId, fill, h, number } from "dom";
import { features, lessons, skills, tree } from "knowledge";
import * as play from "play";
import * as world from "world";

const POLL_MS = 700;
const TICKS_A_SECOND = 10;
const LONGEST_FILM_SECONDS = 8;
const READING_MS = 1400;

const run = await load("run");
const PANELS = new Map([
  ...(run.playable ? [["play", ["Play", play.panel]]] : []),
  ["attempt", ["Attempt", attempt]],
  ["tree", ["Tech tree", tree]],
  ["skills", ["Skills", skills]],
  ["lessons", ["Lessons", lessons]],
  ["features", ["Features", features]],
  ["progress", ["Progress", progress]],
]);

/** What the panels see, and what they may ask for. */
const app = {
  run,
  iteration: 0,
  step: null,
  panel: [...PANELS.keys()][0],
  /** The node that was chosen in a graph. */
  chosen: null,
  open,
  complain,
  /** Play is ahead of the journal, so it tells how many items have been held. */
  showItems(count) {
    itemsInPlay = count;
    showPosition();
  },
  link: (iteration, text) => h("a", { href: `#${iteration}/attempt`, onclick(event) {
    event.preventDefault();
    app.panel = "attempt";
    jump(iteration);
  } }, text),
};
let watching = false;
let following = false;
let pause = 0;
let loading = false;
let itemsInPlay = 0;

const last = () => app.run.timeline.length;
const speed = () => Number(byId("speed").value);

function complain(error) {
  Object.assign(byId("trouble"), { hidden: !error, textContent: error?.message ?? "" });
}

/** Show an iteration. While one loads, further calls only change which comes next. */
async function show(iteration) {
  app.iteration = Math.max(0, Math.min(iteration, last()));
  clearTimeout(pause);
  world.stop();
  showPosition();
  if (loading) return;
  loading = true;
  try {
    while (app.step?.iteration !== app.iteration) app.step = await load(`step/${app.iteration}`);
  } finally {
    loading = false;
  }
  if (app.panel !== "play") {
    world.load(app.step.explored, app.step.film);
    roll();
  }
  await showPanel();
}

function roll() {
  world.play(TICKS_A_SECOND * speed(), LONGEST_FILM_SECONDS / speed(), () => {
    if (watching) pause = setTimeout(goOn, READING_MS / speed());
  });
}

function goOn() {
  if (app.iteration < last()) show(app.iteration + 1);
  else setModes(false, following);
}

/** Go somewhere by hand. */
function jump(iteration) {
  setModes(watching, false);
  if (app.panel === "play") app.panel = "attempt";
  return show(iteration);
}

async function open(panel, chosen = null) {
  const wasPlaying = app.panel === "play";
  Object.assign(app, { panel, chosen });
  if (panel === "play") {
    setModes(false, false);
    await showPanel();
    await play.enter(app);
  } else if (wasPlaying) {
    await refresh();
    await show(last());
  } else {
    await showPanel();
  }
}

async function showPanel() {
  if (!app.step) return;
  const { panel, iteration } = app;
  const parts = await PANELS.get(panel)[1](app);
  if (panel !== app.panel || iteration !== app.iteration) return;
  fill(byId("panel"), parts).dataset.shows = `${iteration}/${panel}`;
  byId("panel").scrollTop = 0;
  for (const tab of byId("tabs").children) tab.setAttribute("aria-selected", tab.value === panel);
  // A notebook's frame has no address of its own to keep the place in.
  if (location.protocol !== "about:") history.replaceState(null, "", `#${iteration}/${panel}`);
}

function showPosition() {
  Object.assign(byId("iteration"), { max: last(), value: app.iteration });
  byId("position").textContent = `${app.iteration}/${last()}`;
  const totals = { iteration: app.iteration, item: itemCurve(app.run)[app.iteration] };
  if (app.panel === "play") totals.item = Math.max(totals.item, itemsInPlay);
  totals.skill = app.run.skills[app.iteration];
  fill(byId("totals"), Object.entries(totals).map(([title, count]) =>
    h("div", {}, h("dt", {}, count === 1 ? title : `${title}s`), h("dd", {}, number(count)))));
}

function showRun() {
  const { rules, seed, hints, coder, ended } = app.run.status;
  const live = app.run.live && !exported;
  byId("about").textContent = `${rules} · seed ${seed} · ${hints} hints · coder: ${coder}`;
  Object.assign(byId("state"), { textContent: live ? "Live" : ended ? "Ended" : "Killed", title: ended, hidden: exported });
  byId("state").className = `badge ${live ? "good" : "muted"}`;
  byId("follow").hidden = !live || app.run.playable;
  drawStrip(app.run);
  showPosition();
}

function setModes(watch, follow) {
  [watching, following] = [watch, follow];
  if (!watching) clearTimeout(pause);
  byId("playing").textContent = watching ? "Pause" : "Watch";
  byId("follow").setAttribute("aria-pressed", following);
}

function toggleWatching() {
  setModes(!watching, false);
  if (!watching) world.stop();
  else if (app.panel !== "play" && !world.atEnd()) roll();
  else jump(app.iteration < last() ? app.iteration + 1 : 1);
}

function toggleFollowing() {
  setModes(false, !following);
  if (following) show(last());
}

/** Take in whatever the run has done since it was last loaded. */
async function refresh() {
  if ((await load("pulse")) === app.run.pulse) return;
  app.run = await load("run");
  expire();
  if (app.panel === "play") app.iteration = last();
  showRun();
  if (following && app.iteration < last()) await show(last());
}

async function poll() {
  const lost = await (document.hidden ? Promise.resolve() : refresh()).catch((error) => error);
  complain(lost);
  setTimeout(poll, !app.run.live || lost ? 4 * POLL_MS : POLL_MS);
}

function nextFailure() {
  const index = app.run.timeline.findIndex((mark, i) => i >= app.iteration && !mark.passed);
  if (index >= 0) jump(index + 1);
}

const KEYS = new Map([
  [" ", toggleWatching],
  ["ArrowLeft", (event) => jump(app.iteration - (event.shiftKey ? 10 : 1))],
  ["ArrowRight", (event) => jump(app.iteration + (event.shiftKey ? 10 : 1))],
  ["Home", () => jump(Math.min(1, last()))],
  ["End", () => jump(last())],
  [",", () => world.step(-1)],
  [".", () => world.step(1)],
  ["n", nextFailure],
  ["f", toggleFollowing],
  ["z", () => document.body.classList.toggle("zoomed")],
  ["?", () => byId("keys").showModal()],
  ...[...PANELS.keys()].map((panel, index) => [`${index + 1}`, () => open(panel)]),
]);

function onKey(event) {
  const typing = event.target.matches("textarea, [type=text], [type=search]")
    || (event.target.matches("select, summary, #tick") && /^(Arrow| )/.test(event.key));
  if (typing || event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  if (!(app.panel === "play" && play.takeKey(event))) {
    if (!KEYS.has(event.key)) return;
    KEYS.get(event.key)(event);
  }
  event.preventDefault();
}

fill(byId("tabs"), [...PANELS].map(([panel, [title]]) =>
  h("button", { role: "tab", value: panel, onclick: () => open(panel) }, title)));
byId("iteration").oninput = (event) => jump(event.target.valueAsNumber);
byId("previous").onclick = () => jump(app.iteration - 1);
byId("next").onclick = () => jump(app.iteration + 1);
byId("playing").onclick = toggleWatching;
byId("follow").onclick = toggleFollowing;
byId("help").onclick = KEYS.get("?");
addEventListener("keydown", onKey);
addEventListener("unhandledrejection", (event) => complain(event.reason));

const [, place, panel] = location.hash.match(/^#(\d+)\/(\w+)$/) ?? [];
if (PANELS.has(panel)) app.panel = panel;
setModes(false, !place && !exported && !run.playable && run.live);
showRun();
await show(place ? Number(place) : following || run.playable ? last() : 1);
if (app.panel === "play") await open("play");
if (!exported) poll();
