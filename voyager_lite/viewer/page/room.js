// What is written beside a room: its goal as it is met, what its containers hold, and a tile's state.

import { icon } from "art";
import { byId, fill, h, number } from "dom";

const SIGNS = { met: "✓", failed: "✗", running: "▶", "": "·" };

let shownGoal;
let shownContainers;

const contents = (holds) => holds.map(([item, count]) => `${count} ${item}`).join(", ");

export const describeTile = ({ x, y, name, level, notes, holds }) =>
  [`(${x}, ${y}) ${name}`, level && `level ${level}`, notes, holds.length && `holds ${contents(holds)}`].filter(Boolean).join(" · ");

export function showRoom(scene, frame) {
  document.body.classList.toggle("in-room", Boolean(frame.room));
  if (!frame.room) return;
  showContainers([...scene.tiles.values()].filter(({ holds }) => holds.length));
  const { goal } = scene;
  const [dusk, dawn] = goal.night ?? [];
  const { tick } = frame.room;
  const time = goal.night && (tick < dusk ? `night in ${number(dusk - tick)} ticks` : tick < dawn && `dawn in ${number(dawn - tick)} ticks`);
  fill(byId("room-title"), [goal.exit && goal.rooms > 1 ? `Room ${goal.number} of ${goal.rooms}` : "Goal", time].filter(Boolean).join(" · "));
  const described = JSON.stringify([goal, frame.passed]);
  if (shownGoal !== described) showGoal(goal, frame.passed);
  shownGoal = described;
}

function showGoal({ exit, is_open: isOpen, conditions, steps }, passed) {
  const line = (state, ...parts) => h(`li.${passed ? "met" : state}`, {}, h("b", {}, SIGNS[passed ? "met" : state]), h("span", {}, parts));
  const leave = `Walk ${steps.length ? "into" : "out by"} the exit at (${exit?.join(", ")})`
    + (steps.length ? ", which runs this test:" : isOpen ? "." : ", once it is open.");
  const list = fill(byId("room-goal"),
    conditions.map(({ text, about, state }) => line(state, about.map(icon), " ", text)),
    exit ? line("", leave) : line("met", "Every room has been passed."),
    steps.map(({ text, state }, index) => line(state, `${index + 1}. ${text}`)));
  const current = list.querySelector(".running") ?? list.querySelector(".failed");
  list.scrollTop = current && !passed ? current.offsetTop - list.clientHeight / 2 : 0;
}

function showContainers(tiles) {
  const described = tiles.map(describeTile).join();
  if (shownContainers === described) return;
  shownContainers = described;
  fill(byId("containers"), tiles.map((tile) =>
    h("li", { title: describeTile(tile) }, icon(tile.name), `(${tile.x}, ${tile.y})`,
      tile.holds.map(([item, count]) => h("span", {}, icon(item), `${count}`)))));
}
