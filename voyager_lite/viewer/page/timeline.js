// The bottom of the page: the strip of passes and failures, and the ways to move along it.

import { gainCurve, line } from "curves";
import { byId, fill, svg } from "dom";
import { LATEST, go, place } from "place";
import { draftAfter } from "practice";
import * as world from "world";

const TICKS_A_SECOND = 10;
const LONGEST_REPLAY_SECONDS = 8;
/** In a room every tick matters, so an attempt with rooms is given longer. */
const LONGEST_ROOMS_SECONDS = 20;
const READING_MS = 1400;
/** A failure's mark is this wide at least, even where an iteration is narrower. */
const LEAST_MARK_PIXELS = 3;
const FAILURE_HEIGHT = 40;
const slider = byId("iteration");

let app;
let watching = false;
let pause = 0;
let sliding = 0; // how many times the slider has moved since it was taken hold of

const last = () => app.run.timeline.length;
const speed = () => Number(byId("speed").value);
const where = (passed) => app.run.timeline.flatMap((mark, i) => (mark.passed === passed ? [i + 1] : []));
const markWidth = () => Math.max(0.9, (LEAST_MARK_PIXELS * last()) / (byId("marks").clientWidth || 1));

export function start(owner) {
  app = owner;
  new ResizeObserver(drawStrip).observe(byId("marks"));
}

export function show() {
  Object.assign(slider, { max: last(), value: app.iteration });
  byId("position").textContent = `${app.iteration}/${last()}`;
  byId("follow").setAttribute("aria-pressed", place.iteration === LATEST);
  byId("failure").disabled = !where(false).some((n) => n > app.iteration);
  if (place.iteration === LATEST) setWatching(false);
}

/** Each mark is centred on the slider's place for its iteration. */
export function drawStrip() {
  const gains = gainCurve(app.run);
  const most = gains.at(-1) || 1;
  const bars = (tone, height, width, middles) => svg("path", {
    class: tone,
    d: middles.map((n) => `M${n - width / 2} 100h${width}v-${height}h-${width}z`).join(""),
  });
  fill(byId("marks"), svg("svg", { viewBox: `0 0 ${last() || 1} 100`, preserveAspectRatio: "none" },
    svg("path", { class: "accent", d: `${line(gains, (i) => i, (n) => 86 - (80 * n) / most)}V86z` }),
    bars("good", 14, 0.9, where(true)),
    bars("bad", FAILURE_HEIGHT, markWidth(), where(false)),
    bars("gold", 100, markWidth() / 2, app.run.rule_changes.map((n) => n + 0.5))));
}

export function jump(iteration, options) {
  clearTimeout(pause);
  const fromPlay = place.panel === "play" && { panel: "attempt", chosen: null };
  const wanted = Math.max(0, Math.min(iteration, last()));
  // A draft or a task belongs to one iteration, whereas a node of a graph can be followed through all.
  const unchosen = wanted !== app.iteration && ["practice", "compare"].includes(place.panel) && { chosen: null };
  go({ iteration: wanted, ...fromPlay, ...unchosen }, options);
}

export const jumpBy = (count, options) => jump(app.iteration + count, options);

/** Go on by so many drafts, and return whether there was such a draft. */
export function jumpByDrafts(count, options) {
  const chosen = draftAfter(app, count);
  if (chosen) go({ chosen }, options);
  return Boolean(chosen);
}

export function nextFailure() {
  const next = where(false).find((n) => n > app.iteration);
  if (next) jump(next);
}

/** The frames to play in a second, for a replay of so many frames. */
export const pace = (frames) => speed() * Math.max(TICKS_A_SECOND, frames / LONGEST_REPLAY_SECONDS);

/** Replay the iteration on show and, while watching, go on to the next. */
export function roll() {
  clearTimeout(pause);
  const seconds = app.step?.route && place.panel === "attempt" ? LONGEST_ROOMS_SECONDS : LONGEST_REPLAY_SECONDS;
  world.play(TICKS_A_SECOND * speed(), seconds / speed(), () => {
    if (watching) pause = setTimeout(goOn, READING_MS / speed());
  });
}

function goOn() {
  if (jumpByDrafts(1, { replace: true })) return;
  if (app.iteration < last()) jumpBy(1, { replace: true });
  else setWatching(false);
}

function setWatching(value) {
  watching = value;
  if (!watching) clearTimeout(pause);
  byId("playing").textContent = watching ? "Pause" : "Watch";
}

export function toggleWatching() {
  setWatching(!watching);
  if (!watching) return world.stop();
  if (place.panel !== "play" && !world.atEnd()) jump(app.iteration, { replace: true });
  else if (!jumpByDrafts(1)) jump(app.iteration < last() ? app.iteration + 1 : 1);
  roll();
}

export function toggleFollowing() {
  if (place.panel !== "play") go({ iteration: place.iteration === LATEST ? app.iteration : LATEST });
}

/** In a long run a red mark covers several iterations. A click on it means the failure. */
function snapToFailure({ clientX, clientY }) {
  const { left, width, bottom, height } = byId("marks").getBoundingClientRect();
  const clicked = ((clientX - left) / width) * last();
  const distance = (n) => Math.abs(n - clicked);
  const [nearest] = where(false).sort((a, b) => distance(a) - distance(b));
  const isLowEnough = bottom - clientY <= (height * FAILURE_HEIGHT) / 100;
  if (isLowEnough && distance(nearest) <= markWidth() / 2) jump(nearest, { replace: sliding > 0 });
}

slider.addEventListener("pointerdown", () => (sliding = 0));
slider.oninput = () => jump(slider.valueAsNumber, { replace: sliding++ > 0 });
slider.onclick = (event) => {
  if (sliding <= 1) snapToFailure(event);
};
byId("previous").onclick = () => jumpBy(-1);
byId("next").onclick = () => jumpBy(1);
byId("failure").onclick = nextFailure;
byId("playing").onclick = toggleWatching;
byId("follow").onclick = toggleFollowing;
