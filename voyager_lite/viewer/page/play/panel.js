// The Play panel. Each of its sections is a module that listens to the state of play.

import { byId, h } from "dom";
import { showTotals } from "header";
import { legend, picker, showNoChallenge } from "play/challenge";
import { achievements, controls, menu, signs } from "play/hand";
import { program, reference } from "play/program";
import { saving, savingProgram } from "play/saving";
import { solution } from "play/solution";
import * as state from "play/state";
import { unseen } from "play/unseen";

export { KEYS } from "play/hand";
export { leave } from "play/state";

let challenge = null;
let refusal = null;

export function panel() {
  if (refusal) return [picker, h("p.note.bad", {}, refusal)];
  if (!challenge) return [picker, controls, menu, signs, saving, program, reference, achievements];
  return challenge.is_reference ? [picker, solution, legend] : [picker, controls, menu, program, savingProgram, unseen, reference, legend];
}

/** Show what the address names. Returns whether there is such a thing. */
export async function enter() {
  try {
    challenge = (await state.enter()).challenge;
    refusal = null;
  } catch (error) {
    if (!error.isRefusal) throw error;
    refusal = error.message;
    state.leave();
    showNoChallenge();
  }
  return !refusal;
}

/** Show any play from another tab. */
export async function catchUp() {
  if (!refusal) await state.order({ do: "look" });
}

export function start(app) {
  state.onState(({ items }) => state.running || showTotals(app, items));
  byId("commit").onclick = () => state.order({ do: "commit" }).then(app.refresh);
}
