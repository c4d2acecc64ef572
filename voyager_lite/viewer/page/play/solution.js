// A challenge's reference solution: its code, with the line that is running.

import { listing, markLine, unchanged } from "code";
import { fill, h, section } from "dom";
import { onState, watchAgain } from "play/state";
import { lineAt } from "replay";
import * as world from "world";

const code = h("div", { id: "solution" });
const inside = h("span.muted");
export const solution = section("A solution", h("div.stack", {},
  h("div.row", {},
    h("button", { onclick: watchAgain }, "Watch again"),
    h("button", { onclick: () => world.stop() }, "Pause"),
    inside),
  code));

let trace = null;

function showLine() {
  if (!trace) return;
  const [, line, name] = lineAt(trace, world.ticksShown());
  fill(inside, name && `In ${name}. Drag the slider under the room to see any tick.`);
  markLine(code.firstChild, line);
}

onState((state) => {
  if (!state.challenge?.is_reference) trace = null;
  else if (state.trace && state.trace !== trace) {
    trace = state.trace;
    fill(code, listing(unchanged(state.result.source), []));
  }
  showLine();
});
world.onFrame(showLine);
