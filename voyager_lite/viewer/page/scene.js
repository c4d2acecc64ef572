// What the frames of a world with mechanics add up to: the state of tiles, and a room with its goal.

import { art, stamp, stampIcon } from "art";
import { blocksIn } from "chart";

const HIDDEN = 0;
const OUT_OF_SIGHT = "rgb(12 13 18 / 0.3)";
const [UNSEEN_PART, UNSEEN_EXIT, AHEAD, RIM] = ["#000", "#2aa850", "#ffffff90", "#c3c8dfb0"];
const OPAQUE = new Set(art.opaque);
const LARGEST_TILE = 64;
/** The four directions, in the order of the player's poses. */
const STEPS = [[-1, 0], [1, 0], [0, -1], [0, 1]];

export class Scene {
  /** By "x y". Each has x, y, name, level, notes, layers and holds, a list of [item, count]. */
  tiles = new Map();
  goal = null;

  see(frame) {
    if (frame.cleared) this.tiles.clear();
    for (const [x, y, block, level, notes, layers, ...holds] of frame.tiles ?? []) {
      this.tiles.set(`${x} ${y}`, { x, y, name: art.blocks[block], level, notes, layers, holds });
    }
    if ("goal" in frame) this.goal = frame.goal;
  }

  at(x, y) {
    return this.tiles.get(`${x} ${y}`);
  }
}

/** A function of (x, y) that says whether the player can see a tile in a frame. */
export function sightIn(frame) {
  const [[columns, rows], blocks] = [art.view, blocksIn(frame.blocks)];
  return (x, y) => {
    const [column, row] = [x - frame.x + (columns >> 1), y - frame.y + (rows >> 1)];
    const isNear = column >= 0 && column < columns && row >= 0 && row < rows;
    return isNear && !(art.mechanics && blocks[row * columns + column] === HIDDEN);
  };
}

/** A container shows the item of its last stack, which in a machine is the product. */
export function drawTile(context, { layers: [block, ...overlays], holds }, x, y, size) {
  stamp(context, block, x, y, size);
  for (const overlay of overlays) if (overlay) stamp(context, art.overlays + overlay, x, y, size);
  if (!holds.length) return;
  const [item] = holds.at(-1);
  const count = holds.reduce((sum, [name, amount]) => sum + (name === item ? amount : 0), 0);
  stampIcon(context, item, x + 0.4 * size, y + 0.4 * size, 0.6 * size);
  if (size < 20 * devicePixelRatio) return;
  Object.assign(context, { font: `bold ${0.36 * size}px system-ui`, fillStyle: "#fff", strokeStyle: "#000", lineWidth: size / 12, lineJoin: "round" });
  context.strokeText(count, x + size / 20, y + 0.94 * size);
  context.fillText(count, x + size / 20, y + 0.94 * size);
}

/** `x` and `y` are the corner of the player's tile. A creature that is hurt has a bar of health. */
export function drawCreatures(context, frame, x, y, size) {
  for (const [dx, dy, figure, health] of frame.creatures) {
    const [left, top] = [x + dx * size, y + dy * size];
    stamp(context, art.creatures + figure, left, top, size);
    if (!(health > 0 && health < 1)) continue;
    context.fillStyle = "#1b1820";
    context.fillRect(left, top, size, size / 8);
    context.fillStyle = "#f2493d";
    context.fillRect(left, top, size * health, size / 8);
  }
}

/**
 * Draw all that has been seen of a frame's room, with the player at `player`, which can lie between
 * two tiles. Returns a function from a point of the canvas to the tile there.
 */
export function drawRoom(context, width, height, scene, frame, player = frame) {
  const { room } = frame;
  const size = Math.max(1, Math.floor(Math.min(width / room.width, height / room.height, LARGEST_TILE * devicePixelRatio)));
  const [left, top] = [((width - room.width * size) >> 1) - room.left * size, ((height - room.height * size) >> 1) - room.top * size];
  const isInSight = sightIn(frame);
  // While a test runs the player can do nothing, so the picture is all about the room.
  const isIdle = frame.passed || room.testing;
  context.fillStyle = UNSEEN_PART;
  context.fillRect(left + room.left * size, top + room.top * size, room.width * size, room.height * size);
  // The goal says where the exit is, even before it has been seen.
  const { exit } = scene.goal;
  if (exit) outline(context, UNSEEN_EXIT, left + exit[0] * size, top + exit[1] * size, size);
  for (const tile of scene.tiles.values()) {
    const [x, y] = [left + tile.x * size, top + tile.y * size];
    drawTile(context, tile, x, y, size);
    drawRims(context, scene, tile, x, y, size);
    if (isIdle || isInSight(tile.x, tile.y)) continue;
    context.fillStyle = OUT_OF_SIGHT;
    context.fillRect(x, y, size, size);
  }
  drawCreatures(context, frame, left + frame.x * size, top + frame.y * size, size);
  const [x, y] = [Math.round(left + player.x * size), Math.round(top + player.y * size)];
  context.globalAlpha = room.testing && !frame.passed ? 0.45 : 1;
  stamp(context, art.player + frame.pose, x, y, size);
  context.globalAlpha = 1;
  const [dx, dy] = STEPS[frame.pose] ?? [0, 0];
  if (!isIdle) outline(context, AHEAD, x + dx * size, y + dy * size, size);
  return (across, down) => scene.at(Math.floor((across - left) / size), Math.floor((down - top) / size));
}

/** A light line where rock meets open ground, so that the passages of a large room stand out. */
function drawRims(context, scene, tile, x, y, size) {
  if (!OPAQUE.has(tile.name)) return;
  const rim = Math.ceil(size / 14);
  context.fillStyle = RIM;
  for (const [dx, dy] of STEPS) {
    const other = scene.at(tile.x + dx, tile.y + dy);
    if (!other || OPAQUE.has(other.name)) continue;
    context.fillRect(x + (dx > 0 ? size - rim : 0), y + (dy > 0 ? size - rim : 0), dx ? rim : size, dy ? rim : size);
  }
}

function outline(context, strokeStyle, x, y, size) {
  Object.assign(context, { strokeStyle, lineWidth: Math.max(1, size / 28) });
  context.strokeRect(x + 1, y + 1, size - 2, size - 2);
}
