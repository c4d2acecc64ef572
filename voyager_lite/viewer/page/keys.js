// The keyboard. index.html lists these keys in its help.

import { byId } from "dom";
import { place } from "place";
import { jump, jumpBy, jumpByDrafts, nextFailure, toggleFollowing, toggleWatching } from "timeline";
import * as world from "world";

const step = (sign) => (event) => jumpBy(sign * (event.shiftKey ? 10 : 1), { replace: event.repeat });
const showHelp = () => byId("keys").showModal();

const EVERYWHERE = {
  z: () => document.body.classList.toggle("zoomed"),
  "?": showHelp,
};
const IN_REPLAY = {
  " ": toggleWatching,
  ArrowLeft: step(-1),
  ArrowRight: step(1),
  Home: () => jump(1),
  End: () => jump(Infinity),
  ",": () => world.step(-1),
  ".": () => world.step(1),
  "[": () => jumpByDrafts(-1),
  "]": () => jumpByDrafts(1),
  n: nextFailure,
  f: toggleFollowing,
};

/** Whether the element in focus has its own use for a key. */
const isTaken = ({ target, key }) => target.matches("[contenteditable], [type=text], [type=search], #panel select")
  || (target.matches("summary, select, [type=checkbox]") && key === " ")
  || (target.matches("select, #tick") && key.startsWith("Arrow"));

/** The digits open the panels, in the order of `openers`. `play` is null in `view`. */
export function listenForKeys(openers, play) {
  byId("help").onclick = showHelp;
  addEventListener("keydown", (event) => {
    if (isTaken(event) || event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = EVERYWHERE[key] ?? openers[key - 1] ?? (place.panel === "play" ? play.KEYS : place.challenge ? {} : IN_REPLAY)[key];
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}
