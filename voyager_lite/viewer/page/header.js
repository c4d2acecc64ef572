// The top of the page: which run this is, its state and totals, and any trouble with the server.

import { gainCurve } from "curves";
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
  const forks = run.forks.map(({ at }) => `forked after iteration ${at}`);
  fill(byId("about"), [reason, rules, `seed ${seed}`, `${hints} hints`, `coder: ${coder}`, ...forks].filter(Boolean).join(" · "));
  Object.assign(fill(byId("state"), state), { className: `badge ${TONES[state] ?? "muted"}`, hidden: exported && state === "Live" });
  byId("follow").hidden = state !== "Live" || exported || run.playable;
}

/** Play is ahead of the journal, so it gives its own count of the items held. */
export function showTotals({ run, iteration }, itemsHeld = itemsInPlay) {
  itemsInPlay = itemsHeld;
  const gains = place.panel === "play" ? itemsInPlay : gainCurve(run)[iteration];
  const total = (count, title) => h("div", {}, h("dt", {}, title), h("dd", {}, number(count)));
  const counted = (count, noun) => total(count, count === 1 ? noun : `${noun}s`);
  fill(byId("totals"),
    counted(iteration, "iteration"),
    run.challenges ? total(gains, `of ${number(Object.keys(run.challenges).length)} passed`) : counted(gains, "item"),
    counted(run.skills[iteration], "skill"));
}
