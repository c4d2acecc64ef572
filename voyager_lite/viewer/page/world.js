// Plays frames of the world. It draws only while they are running, so an idle page does nothing.

import { art, icon } from "art";
import { byId, fill, h, number, spaced } from "dom";
import { Replay, lineAt, sized } from "replay";
import { describeTile, showRoom } from "room";

const MAP_SPAN = 110;
const MOST_SLOTS = 120;
const slider = byId("tick");

let replay;
let trace = []; // which function caused each tick
let tileAt = () => null; // from a point of the view
let animation = 0;
let lastPlay = []; // the arguments of the last call of `play`
let shownCounts;
let chosenLayer = null;
let pointer = null;
let inPanel = {};
const listeners = [() => inPanel.element?.isConnected && inPanel.listener()];

/** Put in some frames, and show the first. With a `route`, the running function is named. */
export function load(explored, frames, route = null) {
  stop();
  [replay, trace, chosenLayer, shownCounts, inPanel] = [new Replay(explored, frames), route?.trace ?? [], null, null, {}];
  seek(0);
}

/** Go on with frames that begin where the present ones end. */
export function extend(frames) {
  replay.frames.push(...frames.slice(1));
}

/** Call `listener` whenever another frame is shown. */
export const onFrame = (listener) => listeners.push(listener);

/** As `onFrame`, but also now, and only for as long as an element of the panel is on show. */
export function followInPanel(element, listener) {
  inPanel = { element, listener };
  listener();
}

export const ticksShown = () => replay.ticks;
export const atEnd = () => replay.atEnd;
export const stop = () => cancelAnimationFrame(animation);

export function step(ticks) {
  stop();
  seek(Math.round(replay.position) + ticks);
}

/** Play to the end at `rate` frames a second, or faster if that would take over `seconds`. */
export function play(rate, seconds, then = () => {}) {
  stop();
  lastPlay = [rate, seconds, then];
  const pace = Math.max(rate, (replay.frames.length - 1 - replay.position) / seconds) / 1000;
  let before = performance.now();
  const advance = () => {
    const now = performance.now();
    seek(replay.positionAfter((now - before) * pace));
    before = now;
    if (atEnd()) then();
    else animation = requestAnimationFrame(advance);
  };
  animation = requestAnimationFrame(advance);
}

/** Play again from a frame on, with no hurry however long that takes. */
export function playFrom(frame) {
  const [rate, , then] = lastPlay;
  seek(frame);
  play(rate, Infinity, then);
}

export function seek(wanted) {
  const moved = replay.seek(wanted);
  if (moved) showRoom(replay.scene, replay.frame);
  drawView();
  if (moved) {
    drawMap();
    showState();
    for (const listener of listeners) listener();
  }
}

function drawView() {
  tileAt = replay.draw(byId("view"));
}

function drawMap() {
  const { frame, chart } = replay;
  if (frame.room) return;
  const layer = chosenLayer ?? frame.layer;
  layerButtons.forEach((button, n) => button.setAttribute("aria-pressed", n === layer));
  const [context, width, height] = sized(byId("map"));
  const { canvas, left, top } = chart.picture(layer, frame, MAP_SPAN);
  const scale = Math.min(width / canvas.width, height / canvas.height);
  context.translate((width - canvas.width * scale) / 2, (height - canvas.height * scale) / 2);
  context.drawImage(canvas, 0, 0, canvas.width * scale, canvas.height * scale);
  const [x, y] = [(frame.x + 0.5 - left) * scale, (frame.y + 0.5 - top) * scale];
  context.arc(x, y, 4 * devicePixelRatio, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: "#f2493d", strokeStyle: "#fff", lineWidth: 2 });
  if (layer === frame.layer) context.fill();
  context.stroke();
}

function showState() {
  const { x, y, layer, tick, room } = replay.frame;
  const { frames, counts } = replay;
  byId("place").textContent = `(${x}, ${y})${room ? "" : ` · layer ${layer}`} · tick ${number(tick)}`;
  showPointedTile();
  Object.assign(slider, { max: frames.length - 1, value: replay.index });
  fill(byId("running"), lineAt(trace, replay.ticks)[2]);
  const described = String([...counts]);
  if (shownCounts === described) return;
  shownCounts = described;
  fill(byId("meters"), Object.entries(art.meters).map(([name, most]) =>
    h("span", { title: name }, icon(name), ` ${counts.get(name) ?? 0}/${most}`)));
  const slots = [...counts]
    .filter(([name, count]) => count && !Object.hasOwn(art.meters, name))
    .map(([name, count]) => ({ name, count, grew: count > (frames[0].counts[name] ?? 0) }))
    .sort((a, b) => b.grew - a.grew)
    .slice(0, MOST_SLOTS)
    .map(({ name, count, grew }) =>
      h(`span.slot.${grew ? "grew" : ""}`, { title: spaced(name) }, icon(name), h("b", {}, `${count}`)));
  fill(byId("inventory"), slots.length ? slots : h("span.muted", {}, "Nothing yet."),
    slots.length === MOST_SLOTS && h("span.muted", {}, "and more"));
}

function showPointedTile() {
  const tile = pointer && tileAt(pointer.offsetX * devicePixelRatio, pointer.offsetY * devicePixelRatio);
  fill(byId("pointed"), tile && describeTile(tile)).hidden = !tile;
}

function chooseLayer(layer) {
  chosenLayer = layer === replay.frame.layer ? null : layer;
  drawMap();
}

const layerButtons = Array.from({ length: art.layers }, (_, layer) =>
  h("button", { title: `Layer ${layer}`, onclick: () => chooseLayer(layer) }, `${layer}`));
fill(byId("layers"), art.layers > 1 && layerButtons);
byId("view").onpointermove = byId("view").onpointerleave = ({ type, offsetX, offsetY }) => {
  pointer = type === "pointermove" ? { offsetX, offsetY } : null;
  showPointedTile();
};
slider.oninput = () => step(slider.valueAsNumber - Math.round(replay.position));
new ResizeObserver(() => {
  if (!replay) return;
  drawView();
  drawMap();
}).observe(byId("view"));
