// The place on show, which is kept in the address: #12/attempt, #latest/skills/NAME,
// #3/practice/ROOM.DRAFT, #play, #play/NAME:LEVEL/LAYOUT, or #latest/skills?challenge=NAME:LEVEL/LAYOUT.
// Nothing else decides what is shown, so a reload, Back and a second tab all agree.

import { h } from "dom";

/** In place of a number, this follows the run as it grows. */
export const LATEST = "latest";

// A notebook's frame has no address of its own.
const hasAddress = location.protocol !== "about:";

const decoded = (text) => (text ? new URLSearchParams(`name=${text}`).get("name") : null);
const encodedChallenge = (text) => encodeURIComponent(text).replace(/%3A|%2F/g, decodeURIComponent);

function read() {
  const [path, challenge] = location.hash.split("?challenge=");
  const [, iteration, panel, chosen] = path.match(/^#(?:(\d+|latest)(?:\/|$))?(\w+)?(?:\/(.+))?$/) ?? [];
  return {
    iteration: iteration === LATEST ? LATEST : iteration && Number(iteration),
    panel,
    chosen: decoded(chosen),
    challenge: decoded(challenge),
  };
}

function hash({ iteration, panel, chosen, challenge }) {
  if (panel === "play") return `#play${chosen ? `/${encodedChallenge(chosen)}` : ""}`;
  const beside = challenge && iteration === LATEST ? `?challenge=${encodedChallenge(challenge)}` : "";
  return `#${iteration}/${panel}${chosen ? `/${encodeURIComponent(chosen)}` : ""}${beside}`;
}

/**
 * `chosen` is the node that was chosen in a graph, the draft or task on show, or the challenge that is being played.
 * That `challenge` stays on show beside the other panels, until an iteration is chosen.
 */
export let place = read();
let listener = () => {};

export function onMove(callback) {
  listener = callback;
}

/** Change the address, for something that is on show already. `replace` adds no step for Back. */
export function remember(changes, { replace = false } = {}) {
  place = { ...place, ...changes };
  if (!hasAddress || location.hash === hash(place)) return;
  history[replace ? "replaceState" : "pushState"](null, "", hash(place));
}

export function go(changes, options) {
  remember(changes, options);
  listener();
}

export function link(changes, text) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return h("a", { href: hash({ ...place, ...changes }), onclick }, text);
}

export const attemptLink = (iteration, text) => link({ iteration, panel: "attempt", chosen: null }, text);
export const skillLink = (name) => link({ panel: "skills", chosen: name }, name);
/** To the drafts for a room: in the iteration in which a skill was `found`, or else in this one. */
export const practiceLink = ({ found = place.iteration, room }, text) => link({ iteration: found, panel: "practice", chosen: `${room}` }, text);

addEventListener("popstate", () => {
  place = read();
  listener();
});
