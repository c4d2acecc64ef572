// The top of the page: which run this is, its state and totals, and any trouble with the server.

import { itemCurve } from "curves";
import { exported } from "data";
import { byId, fill, h, number } from "dom";
import { place } from "place";

const TONES = { Live: "good", Interrupted: "gold", Killed: "bad", Offline: "bad" };

let itemsInPlay = 0;

export function complain(error) {
  Object.assign(byId("trouble"), { hidden: !error, textContent: error?.message ?? "" });
}

/** While the server is `offline`, nothing is known of the run's state. */
export function showRun(run, offline = false) {
  const { rules, seed, hints, coder, ended } = run.status;
  const state = offline ? "Offline" : run.state;
  const reason = state === "Ended" && ended;
  fill(byId("about"), [reason, rules, `seed ${seed}`, `${hints} hints`, `coder: ${coder}`].filter(Boolean).join(" · "));
  Object.assign(fill(byId("state"), state), { className: `badge ${TONES[state] ?? "muted"}`, hidden: exported && state === "Live" });
  byId("follow").hidden = state !== "Live" || exported || run.playable;
}

/** Play is ahead of the journal, so it gives its own count of the items held. */
export function showTotals({ run, iteration }, itemsHeld = itemsInPlay) {
  itemsInPlay = itemsHeld;
  const item = place.panel === "play" ? itemsInPlay : itemCurve(run)[iteration];
  fill(byId("totals"), Object.entries({ iteration, item, skill: run.skills[iteration] }).map(([title, count]) =>
    h("div", {}, h("dt", {}, count === 1 ? title : `${title}s`), h("dd", {}, number(count)))));
}
