// The sprite sheet, for canvases and for icons in text.

import { load } from "data";
import { h, spaced } from "dom";

export const art = await load("art");
const places = new Map(Object.entries(art.places));
const sheet = new Image();
sheet.src = art.sheet;
await sheet.decode();
// As a CSS variable, the sheet would be parsed again for every icon.
document.head.append(h("style", {}, `.icon { background-image: url(${art.sheet}) }`));
document.body.classList.toggle("mechanics", art.mechanics);
document.body.style.setProperty("--columns", art.columns);

const cellOf = (place) => [place % art.columns, Math.floor(place / art.columns)];

export function stamp(context, place, x, y, size) {
  const [column, row] = cellOf(place);
  context.drawImage(sheet, column * art.side, row * art.side, art.side, art.side, x, y, size, size);
}

export const stampIcon = (context, name, x, y, size) => stamp(context, places.get(name), x, y, size);

/** The icon of an item, meter, block or creature; nothing for any other name. */
export function icon(name) {
  if (!name || !places.has(name)) return null;
  const [column, row] = cellOf(places.get(name));
  return h("span.icon", { style: `--column: ${column}; --row: ${row}` });
}

export const chip = (name) => h("span.chip", {}, icon(name), spaced(name));
