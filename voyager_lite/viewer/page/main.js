// Draws the page from the run and the place in the address, whenever either of them changes.

import { art } from "art";
import { attempt } from "attempt";
import { compare } from "compare";
import { progress } from "curves";
import { expire, exported, load } from "data";
import { byId, empty, fill, h } from "dom";
import { features } from "features";
import { complain, showRun, showTotals } from "header";
import { listenForKeys } from "keys";
import { lessons, skills, tree } from "knowledge";
import { LATEST, go, onMove, place, remember } from "place";
import { draftToReplay, practice } from "practice";
import * as timeline from "timeline";
import * as world from "world";

const POLL_MS = 700;

/** What the panels see: the run, the iteration on show, and that iteration's document. */
const app = { run: await load("run"), iteration: 0, step: null, refresh };
const play = app.run.playable ? await import("play/panel") : null;

/** A panel is a title, and a function from `app` to the elements that it shows. */
const PANELS = new Map([
  ...(play ? [["play", ["Play", play.panel]]] : []),
  ...(app.run.beside ? [["compare", ["Side by side", compare]]] : []),
  ["attempt", ["Attempt", attempt]],
  ...(art.mechanics && !play ? [["practice", ["Practice", practice]]] : []),
  ["tree", ["Tech tree", tree]],
  ["skills", ["Skills", skills]],
  ["lessons", ["Lessons", lessons]],
  ["features", ["Features", features]],
  ["progress", ["Progress", progress]],
]);

let lastPlayed = null; // the challenge that the Play tab leads back to
let drawing = false;
let outdated = false;
let failed = false;
let inWorld = null; // the step or draft whose frames the world is showing, or the address of what is being played

/** Whether the world shows the present of play, and not a replay. */
const isPlaying = () => place.panel === "play" || Boolean(place.challenge);

/** Fill in what the address leaves out or gets wrong, and show the controls for that place. */
function settle() {
  const last = app.run.timeline.length;
  const [first] = PANELS.keys();
  const panel = PANELS.has(place.panel) ? place.panel : place.iteration === undefined ? first : "attempt";
  const wanted = panel === "play" ? LATEST : place.iteration ?? (app.run.state === "Live" && !exported ? LATEST : 1);
  app.iteration = wanted === LATEST ? last : Math.min(wanted, last);
  const challenge = panel === "play" ? place.chosen : play && wanted === LATEST ? place.challenge : null;
  remember({ panel, challenge, iteration: wanted === LATEST ? LATEST : app.iteration }, { replace: true });
  for (const tab of byId("tabs").children) tab.setAttribute("aria-selected", tab.value === panel);
  document.body.dataset.panel = panel;
  document.body.classList.toggle("challenge", Boolean(challenge));
  if (panel === "play" || challenge) lastPlayed = challenge;
  byId("pending").hidden = !app.run.pending || isPlaying();
  timeline.show();
  showTotals(app);
}

/** Bring the page up to date. Calls that come while it is loading are merged into one more pass. */
async function update() {
  settle();
  outdated = true;
  if (drawing) return;
  drawing = true;
  while (outdated) {
    outdated = failed = false;
    await draw().catch(drawFailure);
  }
  drawing = false;
}

async function draw() {
  const { panel } = place;
  if (isPlaying()) {
    const played = `play${place.challenge ? `/${place.challenge}` : ""}`;
    if (inWorld !== played) inWorld = (await play.enter()) ? played : null;
  } else {
    play?.leave();
    if (app.step?.iteration !== app.iteration) {
      world.stop();
      inWorld = null;
      app.step = await load(`step/${app.iteration}`);
    }
    const wanted = (panel === "practice" && (await draftToReplay(app))) || app.step;
    if (outdated) return;
    if (inWorld !== wanted) {
      inWorld = wanted;
      world.load(wanted.explored, wanted.frames, wanted.route);
      timeline.roll();
    }
  }
  const parts = await PANELS.get(panel)[1](app);
  if (!outdated) showPanel(parts, panel === "play" ? inWorld ?? "" : `${app.iteration}/${panel}`);
}

/** What was on show belongs to another place, so it must not stay. */
function drawFailure(error) {
  [failed, inWorld] = [true, null];
  complain(error);
  showPanel(empty("This cannot be shown now. It will appear when the server answers."), "");
}

function showPanel(parts, shows) {
  const panel = fill(byId("panel"), parts);
  if (panel.dataset.shows !== shows) panel.scrollTop = 0;
  panel.dataset.shows = shows;
  byId("world").classList.toggle("unknown", !inWorld);
}

/** Load and show whatever has changed in the run since it was last loaded. */
async function refresh() {
  if ((await load("pulse")) === app.run.pulse && !failed) return;
  const [old, oldIteration] = [app.run, app.iteration];
  app.run = await load("run");
  if (app.run.edition !== old.edition) return location.reload();
  expire();
  showRun(app.run);
  timeline.drawStrip();
  settle();
  if (isPlaying()) {
    app.step = null;
    if (failed || place.panel !== "play") await update();
    return play.catchUp();
  }
  // Drawing again would close what the reader has opened, so it is done only when it must be.
  const step = await load(`step/${app.iteration}`);
  const changed = !isSame(step, app.step);
  if (changed) app.step = step;
  const grew = isSame(old.timeline, app.run.timeline.slice(0, old.timeline.length));
  const isPast = grew && oldIteration < old.timeline.length && !["progress", "compare"].includes(place.panel);
  if (changed || failed || !(isPast || place.panel === "attempt")) await update();
}

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

async function poll() {
  if (!document.hidden) {
    const lost = await refresh().catch((error) => error);
    complain(lost);
    showRun(app.run, Boolean(lost));
  }
  setTimeout(poll, app.run.state === "Live" ? POLL_MS : 2 * POLL_MS);
}

const open = (panel) => go({ panel, chosen: panel === "play" ? lastPlayed : null });
fill(byId("tabs"), [...PANELS].map(([panel, [title]]) =>
  h("button", { role: "tab", value: panel, onclick: () => open(panel) }, title)));
addEventListener("unhandledrejection", (event) => complain(event.reason));
listenForKeys([...PANELS.keys()].map((panel) => () => open(panel)), play);
timeline.start(app);
play?.start(app);
showRun(app.run);
onMove(update);
await update();
if (!exported) poll();
