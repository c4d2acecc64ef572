// The Play panel. Each of its sections is a module that listens to the state of play.

import { byId } from "dom";
import { showTotals } from "header";
import { achievements, controls, menu, signs } from "play/hand";
import { program, reference } from "play/program";
import { saving } from "play/saving";
import { onState, order, running } from "play/state";

export { KEYS } from "play/hand";
export { enter, leave } from "play/state";

export const panel = () => [controls, menu, signs, saving, program, reference, achievements];

/** Show any play from another tab. */
export async function catchUp() {
  await order({ do: "look" });
}

export function start(app) {
  onState((state) => running || showTotals(app, state.items));
  byId("commit").onclick = () => order({ do: "commit" }).then(app.refresh);
}
