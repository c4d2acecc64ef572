// How practice found a skill: the best program so far as it improved, each replayed on the left.

import { listing, markLine } from "code";
import { known, load } from "data";
import { badge, empty, h, number, plural, section } from "dom";
import { go, place, practiceLink, skillLink } from "place";
import { NO_MAP, lineAt } from "replay";
import * as world from "world";

/** The rooms that were practised on in one step, and all their drafts in order. */
let loaded = { step: null, rooms: [], drafts: [] };

/** A draft's address is "ROOM.DRAFT". An address with only a room means its first draft. */
const chosenDraft = () => loaded.drafts.find(({ address }) => address === place.chosen)
  ?? loaded.drafts.find(({ room }) => `${room.number}` === place.chosen) ?? loaded.drafts[0];

/** The draft that the address names, as frames for the world, if the iteration has any draft. */
export async function draftToReplay({ step }) {
  if (loaded.step !== step) {
    const rooms = step.attempt?.practice_ticks ? await load(`practice/${step.iteration}`) : [];
    const drafts = rooms.flatMap((room) => room.drafts.map((draft, index) =>
      ({ ...draft, room, index, address: `${room.number}.${index + 1}`, explored: NO_MAP })));
    loaded = { step, rooms, drafts };
  }
  return chosenDraft();
}

/** The address of the draft so many places after the one on show, if there is one. */
export function draftAfter(app, count) {
  if (place.panel !== "practice" || loaded.step?.iteration !== app.iteration) return undefined;
  return loaded.drafts[loaded.drafts.indexOf(chosenDraft()) + count]?.address;
}

export async function practice(app) {
  const [library, inventions] = await Promise.all(["skills", "inventions"].map((name) => known(name, app.iteration)));
  const named = (name) => (library.has(name) ? skillLink(name) : h("code", {}, name));
  const draft = chosenDraft();
  const found = inventions.size && section("Found by practice so far", h("ul", {}, [...inventions].map(([name, invention]) =>
    h("li", {}, named(name), ", in ", practiceLink(invention, `iteration ${invention.found}`)))));
  const ticks = app.step.attempt?.practice_ticks;
  if (!ticks) return [empty("There was no practice in this iteration."), found];
  if (!loaded.rooms.length) return empty(`The coder spent ${plural(ticks, "tick")} on practice. Only the built-in search keeps its drafts.`);
  return [
    h("ul.stack", { id: "practised" }, loaded.rooms.map((room) => summary(room, named))),
    draft ? [section(`The best program so far, for ${draft.room.name}`, history(draft)), program(draft)] : found,
  ];
}

function summary({ number: which, name, ticks, earlier_ticks: earlier, solutions, drafts }, named) {
  const isSolved = solutions.length > 0;
  const [tone, word] = !isSolved ? ["bad", "Unsolved"] : drafts.length ? ["gold", "Searched"] : ["good", "Reused"];
  const title = `Room ${which}: ${name}`;
  return h("li", {},
    badge(tone, word), " ", h("b", {}, drafts.length ? practiceLink({ room: which }, title) : title),
    `, with ${plural(ticks, "tick")} of practice`, earlier && ` after ${number(earlier)} in earlier iterations`, ". ",
    isSolved && ["It is passed by ", solutions.map((each, index) => [index && ", then ", named(each)]), "."],
    !isSolved && !drafts.length && "No known skill passes it, and there is no new draft.");
}

/** A button for each draft of a room. Its bar is as high as the draft's mean progress. */
function history(chosen) {
  const buttons = loaded.drafts.filter(({ room }) => room === chosen.room).map((draft) =>
    h("button", { "aria-pressed": draft === chosen, title: score(draft), onclick: () => go({ chosen: draft.address }) },
      h("span.bar", {}, h("span", { style: `height: ${100 * draft.progress}%` })),
      h("b", {}, `${draft.passed}/${draft.tried}`),
      h("small", {}, number(draft.ticks, { notation: "compact" }))));
  return h("div.stack", {},
    h("div", { id: "drafts" }, buttons),
    h("p.muted", {}, "Each draft's progress, the layouts that it passed, and the ticks of practice so far. Choose one, or press Watch."));
}

const score = ({ ticks, passed, tried, progress }) => `After ${plural(ticks, "tick")}, it passed ${passed} of the `
  + `${plural(tried, "layout")} that it was tried on, with a mean progress of ${Math.round(100 * progress)}%.`;

function program(draft) {
  const code = listing(draft.program, []);
  world.followInPanel(code, () => markLine(code, lineAt(draft.trace, world.ticksShown())[1]));
  const isChanged = draft.program.some(([mark]) => mark !== " ");
  const title = `Draft ${draft.index + 1} of ${draft.room.drafts.length}${isChanged ? ", with its changes" : ""}`;
  return section(title, h("div.stack", { id: "draft" },
    h(`p.note.${draft.passes_here ? "good" : "bad"}`, {}, `${score(draft)} On this new layout it ${draft.ending}.`),
    code));
}
