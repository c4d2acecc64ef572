// A list of frames, and a position in it that can be drawn on any canvas.

import { art, stamp } from "art";
import { Chart, UNSEEN } from "chart";
import { Scene, drawCreatures, drawRoom, drawTile, sightIn } from "scene";

/** For frames that are all in rooms, which are not on the map of the open world. */
export const NO_MAP = { side: 1, chunks: [] };
const QUIET_SPEED = 5;

/** Clear a canvas and give it a pixel for each of the screen's. Returns [context, width, height]. */
export function sized(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  return [context, canvas.width, canvas.height];
}

/** The point of a program's trace that caused a tick. Each point begins with its first tick. */
export const lineAt = (trace, ticks) => trace.findLast(([began]) => began < Math.max(ticks, 1)) ?? [];

export class Replay {
  /** A frame's index, with a fraction while the player glides to the next tile. */
  position = 0;
  /** The frame on show. `chart`, `scene` and `counts` are what the frames up to it add up to. */
  index = Infinity;

  /** `explored` is the map before the first frame. */
  constructor(explored, frames) {
    [this.explored, this.frames] = [explored, [...frames]];
  }

  get frame() {
    return this.frames[this.index];
  }

  get ticks() {
    return this.frame.tick - this.frames[0].tick;
  }

  get atEnd() {
    return this.position >= this.frames.length - 1;
  }

  /** Returns whether another frame is now on show. */
  seek(wanted) {
    this.position = Math.max(0, Math.min(wanted, this.frames.length - 1));
    const index = Math.ceil(this.position);
    if (index === this.index) return false;
    if (index < this.index) Object.assign(this, { chart: new Chart(this.explored), scene: new Scene(), counts: new Map(), index: -1 });
    while (this.index < index) {
      this.index++;
      this.chart.see(this.frame);
      this.scene.see(this.frame);
      for (const [name, count] of Object.entries(this.frame.counts)) this.counts.set(name, count);
    }
    return true;
  }

  /** Where playing leads in the time of so many frames. Waiting in a room is played faster. */
  positionAfter(time) {
    let at = this.position;
    while (time > 0 && at < this.frames.length - 1) {
      const next = Math.floor(at) + 1;
      const speed = isQuiet(this.frames[next - 1], this.frames[next]) ? QUIET_SPEED : 1;
      const needed = (next - at) / speed;
      at = time < needed ? at + time * speed : next;
      time -= needed;
    }
    return at;
  }

  /** Returns a function from a point of the canvas to the tile there. */
  draw(canvas) {
    const [context, width, height] = sized(canvas);
    if (!width) return () => null;
    const [frame, before] = [this.frame, this.frames[Math.floor(this.position)]];
    const walked = Math.abs(frame.x - before.x) + Math.abs(frame.y - before.y) === 1;
    const lag = walked ? this.index - this.position : 0;
    const player = { x: frame.x - (frame.x - before.x) * lag, y: frame.y - (frame.y - before.y) * lag };
    if (frame.room) return drawRoom(context, width, height, this.scene, frame, player);
    return drawOpenWorld(context, width, height, this, player);
  }
}

function isQuiet(before, frame) {
  const look = ({ x, y, pose, creatures }) => String([x, y, pose, creatures]);
  return frame.room && !frame.room.testing && !frame.tiles.length && !Object.keys(frame.counts).length && look(before) === look(frame);
}

/** As `drawRoom`, but the player stays in the middle. */
function drawOpenWorld(context, width, height, { frame, scene, chart }, player) {
  const [columns, rows] = art.view;
  const size = Math.ceil(Math.min(width / columns, height / rows));
  const isInSight = sightIn(frame);
  const inSightAt = (x, y) => isInSight(x, y) && scene.at(x, y);
  // From here on, the origin is the corner of the player's tile.
  const [slideX, slideY] = [(frame.x - player.x) * size, (frame.y - player.y) * size];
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
  if (frame.gloom) drawGloom(context, width, height, size, frame.gloom);
  return (x, y) => inSightAt(frame.x + Math.round((x - width / 2) / size), frame.y + Math.round((y - height / 2) / size));
}

function drawGloom(context, width, height, size, gloom) {
  const [x, y] = [width / 2, height / 2];
  const dark = context.createRadialGradient(x, y, size, x, y, 5 * size);
  dark.addColorStop(0, `rgb(8 10 36 / ${(0.2 * gloom) / 256})`);
  dark.addColorStop(1, `rgb(8 10 36 / ${(0.75 * gloom) / 256})`);
  context.fillStyle = dark;
  context.fillRect(0, 0, width, height);
}
