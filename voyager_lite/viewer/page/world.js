// Plays frames of the world. It draws only while they are running, so an idle page does nothing.

import { art, icon, stamp } from "art";
import { Chart, UNSEEN } from "chart";
import { byId, fill, h, number, spaced } from "dom";
import { describeTile, showRoom } from "room";
import { Scene, drawCreatures, drawRoom, drawTile, sightIn } from "scene";

const MAP_SPAN = 110;
const QUIET_SPEED = 5;
const MOST_SLOTS = 120;
const slider = byId("tick");

let start; // the explored map before the first frame
let frames = [];
let chart; // the explored map up to frame `charted`
let scene; // the state of tiles at frame `charted`
let charted = 0;
let tileAt = () => null; // from a point of the view
let position = 0; // a frame's index, with a fraction while the camera glides
let animation = 0;
let counts; // the meters and items at frame `charted`
let recounted = false;
let chosenLayer = null;
let pointer = null;
const listeners = [];

/** Put in some frames, and show the first. */
export function load(explored, newFrames) {
  stop();
  [start, frames, chart, chosenLayer] = [explored, [...newFrames], null, null];
  seek(0);
}

/** Go on with frames that begin where the present ones end. */
export function extend(newFrames) {
  frames.push(...newFrames.slice(1));
}

/** Call `listener` whenever another frame is shown. */
export const onFrame = (listener) => listeners.push(listener);
export const ticksShown = () => frames[charted].tick - frames[0].tick;
export const atEnd = () => position >= frames.length - 1;
export const stop = () => cancelAnimationFrame(animation);

export function step(ticks) {
  stop();
  seek(Math.round(position) + ticks);
}

/** Play to the end at `rate` frames a second, or faster if that would take over `seconds`. */
export function play(rate, seconds, then = () => {}) {
  stop();
  const pace = Math.max(rate, (frames.length - 1 - position) / seconds) / 1000;
  let before = performance.now();
  const advance = () => {
    const now = performance.now();
    seek(positionAfter((now - before) * pace));
    before = now;
    if (atEnd()) then();
    else animation = requestAnimationFrame(advance);
  };
  animation = requestAnimationFrame(advance);
}

/** Where playing leads in the time of so many frames. Waiting in a room is played faster. */
function positionAfter(time) {
  let at = position;
  while (time > 0 && at < frames.length - 1) {
    const next = Math.floor(at) + 1;
    const speed = isQuiet(frames[next - 1], frames[next]) ? QUIET_SPEED : 1;
    const needed = (next - at) / speed;
    at = time < needed ? at + time * speed : next;
    time -= needed;
  }
  return at;
}

function isQuiet(before, frame) {
  const look = ({ x, y, pose, creatures }) => String([x, y, pose, creatures]);
  return frame.room && !frame.room.testing && !frame.tiles.length && !Object.keys(frame.counts).length && look(before) === look(frame);
}

export function seek(wanted) {
  position = Math.max(0, Math.min(wanted, frames.length - 1));
  const index = Math.ceil(position);
  if (!chart || index < charted) [chart, scene, counts, charted] = [new Chart(start), new Scene(), new Map(), -1];
  const moved = charted < index;
  while (charted < index) {
    chart.see(frames[++charted]);
    scene.see(frames[charted]);
    for (const [name, count] of Object.entries(frames[charted].counts)) {
      counts.set(name, count);
      recounted = true;
    }
  }
  if (moved) showRoom(scene, frames[charted]);
  drawView();
  if (moved) {
    drawMap();
    showState();
    for (const listener of listeners) listener();
  }
}

function sized(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  return [context, canvas.width, canvas.height];
}

function drawView() {
  const [context, width, height] = sized(byId("view"));
  if (!width) return;
  const [frame, before] = [frames[charted], frames[Math.floor(position)]];
  const [columns, rows] = art.view;
  const size = Math.ceil(Math.min(width / columns, height / rows));
  const walked = Math.abs(frame.x - before.x) + Math.abs(frame.y - before.y) === 1;
  const lag = walked ? charted - position : 0;
  if (frame.room) {
    const player = { x: frame.x - (frame.x - before.x) * lag, y: frame.y - (frame.y - before.y) * lag };
    tileAt = drawRoom(context, width, height, scene, frame, player);
    return;
  }
  const isInSight = sightIn(frame);
  const inSightAt = (x, y) => isInSight(x, y) && scene.at(x, y);
  tileAt = (x, y) => inSightAt(frame.x + Math.round((x - width / 2) / size), frame.y + Math.round((y - height / 2) / size));
  // From here on, the origin is the corner of the player's tile.
  const [slideX, slideY] = [(frame.x - before.x) * lag * size, (frame.y - before.y) * lag * size];
  context.translate(Math.round((width - size) / 2 + slideX), Math.round((height - size) / 2 + slideY));

  const [across, down] = [Math.ceil(width / size / 2) + 1, Math.ceil(height / size / 2) + 1];
  for (let dy = -down; dy <= down; dy++) {
    for (let dx = -across; dx <= across; dx++) {
      const [x, y] = [frame.x + dx, frame.y + dy];
      const [tile, block] = [inSightAt(x, y), chart.at(x, y, frame.layer)];
      context.globalAlpha = isInSight(x, y) ? 1 : art.mechanics ? 0.35 : 0.45;
      if (tile) drawTile(context, tile, dx * size, dy * size, size);
      else if (block !== UNSEEN) stamp(context, block, dx * size, dy * size, size);
    }
  }
  context.globalAlpha = 1;
  drawCreatures(context, frame, 0, 0, size);
  context.resetTransform();
  stamp(context, art.player + frame.pose, (width - size) >> 1, (height - size) >> 1, size);

  if (!frame.gloom) return;
  const [x, y] = [width / 2, height / 2];
  const dark = context.createRadialGradient(x, y, size, x, y, 5 * size);
  dark.addColorStop(0, `rgb(8 10 36 / ${(0.2 * frame.gloom) / 256})`);
  dark.addColorStop(1, `rgb(8 10 36 / ${(0.75 * frame.gloom) / 256})`);
  context.fillStyle = dark;
  context.fillRect(0, 0, width, height);
}

function drawMap() {
  const frame = frames[charted];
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
  const { x, y, layer, tick, room } = frames[charted];
  byId("place").textContent = `(${x}, ${y})${room ? "" : ` · layer ${layer}`} · tick ${number(tick)}`;
  showPointedTile();
  Object.assign(slider, { max: frames.length - 1, value: charted });
  if (!recounted) return;
  recounted = false;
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
  chosenLayer = layer === frames[charted].layer ? null : layer;
  drawMap();
}

const layerButtons = Array.from({ length: art.layers }, (_, layer) =>
  h("button", { title: `Layer ${layer}`, onclick: () => chooseLayer(layer) }, `${layer}`));
fill(byId("layers"), art.layers > 1 && layerButtons);
byId("view").onpointermove = byId("view").onpointerleave = ({ type, offsetX, offsetY }) => {
  pointer = type === "pointermove" ? { offsetX, offsetY } : null;
  showPointedTile();
};
slider.oninput = () => step(slider.valueAsNumber - Math.round(position));
new ResizeObserver(() => {
  if (!chart) return;
  drawView();
  drawMap();
}).observe(byId("view"));
