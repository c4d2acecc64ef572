// The explored map: what the player had seen when a replay began, and all that its frames add.

import { art } from "art";

export const UNSEEN = -1;

/** Blocks arrive as text, a character to each, counting from "0". */
export function blocksIn(text) {
  const blocks = new Int16Array(text.length);
  for (let i = 0; i < text.length; i++) blocks[i] = text.charCodeAt(i) - 48;
  return blocks;
}

export class Chart {
  constructor({ side, chunks }) {
    this.side = side;
    this.chunks = new Map();
    for (const [column, row, layer, text] of chunks) this.#chunk(column, row, layer).set(blocksIn(text));
  }

  #chunk(column, row, layer) {
    const key = `${column} ${row} ${layer}`;
    if (!this.chunks.has(key)) {
      const blocks = new Int16Array(this.side ** 2).fill(UNSEEN);
      this.chunks.set(key, { column, row, layer, blocks });
    }
    return this.chunks.get(key).blocks;
  }

  #locate(x, y) {
    const [column, row] = [Math.floor(x / this.side), Math.floor(y / this.side)];
    return [column, row, (y - row * this.side) * this.side + x - column * this.side];
  }

  at(x, y, layer) {
    const [column, row, index] = this.#locate(x, y);
    return this.chunks.get(`${column} ${row} ${layer}`)?.blocks[index] ?? UNSEEN;
  }

  /** A room is not on this map, and a tile that is hidden stays as it was last seen. */
  see(frame) {
    if (frame.room) return;
    const [width, height] = art.view;
    const [left, top] = [frame.x - (width >> 1), frame.y - (height >> 1)];
    blocksIn(frame.blocks).forEach((block, i) => {
      if (art.mechanics && !block) return;
      const [column, row, index] = this.#locate(left + (i % width), top + Math.floor(i / width));
      this.#chunk(column, row, frame.layer)[index] = block;
    });
  }

  /** One layer at a pixel to a tile, and its corner. It reaches `span` tiles around the player. */
  picture(layer, player, span) {
    const { side } = this;
    const near = ({ column, row }) =>
      Math.max(Math.abs(column * side - player.x), Math.abs(row * side - player.y)) < span;
    const chunks = [...this.chunks.values()].filter((c) => c.layer === layer && near(c));
    const xs = [player.x, ...chunks.map((chunk) => chunk.column * side)];
    const ys = [player.y, ...chunks.map((chunk) => chunk.row * side)];
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const pixels = new ImageData(Math.max(...xs) + side - left, Math.max(...ys) + side - top);
    for (const { column, row, blocks } of chunks) {
      blocks.forEach((block, i) => {
        if (block === UNSEEN) return;
        const [x, y] = [column * side + (i % side) - left, row * side + Math.floor(i / side) - top];
        pixels.data.set(art.colours[block], 4 * (y * pixels.width + x));
        pixels.data[4 * (y * pixels.width + x) + 3] = 255;
      });
    }
    const canvas = new OffscreenCanvas(pixels.width, pixels.height);
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    return { canvas, left, top };
  }
}
