// A program's tries on unseen layouts, played side by side. Choosing one opens it, to watch.

import { fill, h, plural, section, withCode } from "dom";
import { go } from "place";
import { onState, order } from "play/state";
import { Scene, drawRoom } from "scene";

const SECONDS = 5;
const PIXELS = 240;

const summary = h("p", { id: "tried", "aria-live": "polite" });
const outdated = h("p.note.gold", { id: "outdated", hidden: "" });
const grid = h("div", { id: "layouts" });
export const unseen = section("On unseen layouts", h("div.stack", {}, outdated, summary, grid));

let animation = 0;
let shown;
let wantsToBeSeen = false;
let lastTry = null;
let typed = "";

/** The reply has an `error` if the program could not be tried. */
export function tryOnUnseen(source) {
  wantsToBeSeen = true;
  return order({ do: "try", source }).finally(() => (wantsToBeSeen = false));
}

/** Mark the results as old, unless they are those of `source` with the skills as they are now. */
export function compareWith(source) {
  typed = source;
  const why = lastTry?.source !== source ? "These results are of an earlier program."
    : lastTry.skills_changed && "A skill that this program calls has changed since these results.";
  fill(outdated, why, " Try it again to get new ones.").hidden = !why;
}

function watch(name, layout, source) {
  go({ chosen: `${name}/${layout}` });
  order({ do: "run", source });
}

/** A layout's button, and a function that plays it on to a share of its length. */
function thumbnail({ layout, passed, ticks, failure, frames }, onclick) {
  const canvas = h("canvas", { width: PIXELS, height: PIXELS });
  const title = `Layout ${layout}: ${passed ? "passed" : "not passed"} after ${plural(ticks, "tick")}. ${failure?.replaceAll("`", "") ?? ""}`;
  const button = h(`button.${passed ? "good" : "bad"}`, { title, onclick }, canvas, `${passed ? "✓" : "✗"} ${layout}`);
  const [scene, context, inRoom] = [new Scene(), canvas.getContext("2d"), frames.filter(({ room }) => room)];
  let seen = 0;
  const playTo = (share) => {
    const last = Math.max(1, Math.ceil(share * inRoom.length));
    if (last === seen) return;
    while (seen < last) scene.see(inRoom[seen++]);
    context.clearRect(0, 0, PIXELS, PIXELS);
    drawRoom(context, PIXELS, PIXELS, scene, inRoom[seen - 1]);
  };
  return { button, playTo };
}

function show(name, { source, wanted, results }, animate) {
  const passes = results.filter(({ passed }) => passed).length;
  const cut = results.length < wanted && ` It then ran out of time or memory, so the other ${wanted - results.length} were not tried.`;
  const errors = results.filter(({ passed, failure }) => !passed && failure).map(({ failure }) => failure);
  const alike = errors.filter((error) => error === errors[0]).length;
  fill(summary, h(`b.${passes === wanted ? "good" : "bad"}`, {}, `Passed ${passes} of ${results.length}.`), cut,
    passes < results.length ? " Choose one that failed, to watch it." : " Choose one to watch it.",
    alike && h("div.muted", {}, `${alike} ended with: `, withCode(errors[0])));
  const thumbnails = results.map((result) => thumbnail(result, () => watch(name, result.layout, source)));
  fill(grid, thumbnails.map(({ button }) => button));
  const began = performance.now();
  const advance = () => {
    const share = animate ? Math.min(1, (performance.now() - began) / 1000 / SECONDS) : 1;
    for (const { playTo } of thumbnails) playTo(share);
    if (share < 1) animation = requestAnimationFrame(advance);
  };
  cancelAnimationFrame(animation);
  advance();
}

// A reply has `tried` only when the page may not have it yet.
onState(({ challenge, tried }) => {
  if (challenge && tried === undefined) return;
  unseen.hidden = !tried;
  lastTry = tried;
  compareWith(typed);
  const which = tried && `${challenge.name} ${tried.results[0].layout}`;
  if (tried && which !== shown) show(challenge.name, tried, wantsToBeSeen);
  if (tried && wantsToBeSeen) unseen.scrollIntoView({ block: "nearest" });
  [shown, wantsToBeSeen] = [which, false];
});
