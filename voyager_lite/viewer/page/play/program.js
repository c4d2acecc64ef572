// Running a typed program: showing it as it runs, stopping it, undoing it, and saying how it ended.

import { fill, h, number, plural, section, withCode } from "dom";
import { Editor } from "play/editor";
import { finish, onState, order, running } from "play/state";
import { compareWith, tryOnUnseen } from "play/unseen";
import { lineAt } from "replay";
import * as world from "world";

const EXAMPLE = 'def look_around(bot):\n    """Roam for a while."""\n    bot.explore(ticks=40)\n    bot.say(bot.observe().biome)\n';
const ROOM_EXAMPLE = 'def solve(bot):\n    """Walk until something is in the way."""\n    while bot.look("ahead").free:\n        bot.step()\n    bot.say(bot.look("ahead").name)\n';
const ADVICE = {
  out_of_ticks: "Does a loop never end? Give it a condition that will become false, or use `for` with a count.",
  out_of_fuel: "Each turn of a loop should act, or bring its end nearer.",
};

/** The open world and each family of challenges have a program of their own. */
const editors = new Map();
const editorBox = h("div");
let editor;
const button = (id, label, onclick) => h("button", { id, onclick, hidden: "" }, label);
const runButton = h("button.primary", { id: "run", title: "Ctrl+Enter", onclick: run }, "Run");
const stopButton = button("stop", "Stop", stop);
const skipButton = button("skip", "Skip to the end", finish);
const undoButton = button("undo", "Undo", undo);
const tryButton = button("try", "Try on 20 unseen layouts", tryIt);
const status = h("span.muted", { id: "status" });
const result = h("div.stack", { id: "result", "aria-live": "polite" });
const runner = h("div.stack", { tabindex: -1 }, h("div.row", {}, runButton, tryButton, stopButton, skipButton, undoButton, status), result);
export const program = section("Or write a program", h("div.stack", {}, editorBox, runner));

const entries = h("dl.reference");
export const reference = h("details", {}, h("summary", {}, "What the bot and your skills can do"), entries);

let wantsToBeSeen = false;

const editListeners = [compareWith];

export const programText = () => editor.text;
/** Call `listener` with the program's text whenever that changes. */
export const onEdit = (listener) => editListeners.push(listener);

async function ask(command) {
  wantsToBeSeen = true;
  try {
    await order(command);
    return true;
  } catch (error) {
    fill(status);
    fill(result, h("p.note.bad", {}, error.message));
    runButton.disabled = false;
    order({ do: "look" }).catch(() => {});
    return false;
  }
}

function run() {
  if (runButton.disabled) return;
  if (document.activeElement === runButton) runner.focus();
  runButton.disabled = true;
  fill(status, "Running…");
  ask({ do: "run", source: editor.text });
}

async function tryIt() {
  tryButton.disabled = true;
  fill(status, "Trying it…");
  const source = editor.text;
  try {
    const { error } = await tryOnUnseen(source);
    if (error) {
      fill(status, "It was not tried, since it has an error.");
      fill(result, showError(source, error));
    }
  } catch (error) {
    fill(status, h("span.bad", {}, error.message));
  }
  tryButton.disabled = false;
}

function stop() {
  world.stop();
  ask({ do: "stop", ticks: world.ticksShown() });
}

async function undo() {
  if (await ask({ do: "undo" })) fill(status, "Undone. The world is as it was before the program.");
}

function showProgress() {
  if (!running || running.challenge?.is_reference) return;
  const ticks = world.ticksShown();
  const [, line, inside] = lineAt(running.trace, ticks);
  fill(status, `Running${line ? ` line ${line}, in ${inside}` : ""}: tick ${number(ticks)}`);
  editor.mark(running.result.source, line);
}

/** Mark an error on its line, and return the elements that tell of it. */
function showError(source, { kind, text, traceback, line }) {
  editor.mark(source, line, text);
  return [h("pre.prose.bad", {}, withCode(traceback)), ADVICE[kind] && h("p", {}, withCode(ADVICE[kind]))];
}

function showResult({ source, ticks, distance, said, failure }) {
  const stopped = failure?.kind === "stopped";
  const moved = distance ? `, ${plural(distance, "tile")} from where it began` : "";
  fill(status, `${stopped ? "Stopped" : failure ? "Failed" : "Finished"} after ${plural(ticks, "tick")}${moved}.`);
  if (stopped) editor.mark(source, failure.line);
  fill(result, failure && !stopped && showError(source, failure), said.length && h("pre.prose", {}, said.join("\n")));
}

let described;
function showReference({ bot, skills }) {
  editor.offer(bot.methods, skills);
  if (described === JSON.stringify([bot, skills])) return;
  described = JSON.stringify([bot, skills]);
  const entry = (call, text) => [h("dt", {}, h("code", {}, call)), h("dd.muted", {}, withCode(text))];
  fill(entries,
    h("p", {}, "Run calls the last function whose first parameter is ", h("code", {}, "bot"),
      ". A skill is called like any function, with the bot first: ", h("code", {}, "skill_name(bot, 3)"), "."),
    skills.map(([call, text]) => entry(call, text)),
    h("p", {}, withCode(bot.summary)),
    bot.methods.map(([call, text]) => entry(`bot.${call}`, text)));
}

function showEditor({ challenge, bot, last_source: lastSource }) {
  const name = challenge?.rooms.map(({ family }) => family).join("+") ?? "";
  const onChange = () => editListeners.forEach((listener) => listener(editor.text));
  if (!editors.has(name)) editors.set(name, new Editor(name, { onRun: run, onLeave: () => runner.focus(), onChange }));
  editor = editors.get(name);
  const canExplore = bot.methods.some(([call]) => call.startsWith("explore("));
  editor.startWith(lastSource || (canExplore && !challenge ? EXAMPLE : ROOM_EXAMPLE));
  fill(editorBox, editor.element);
  compareWith(editor.text);
}

onState((state) => {
  if (state.challenge?.is_reference) return;
  showEditor(state);
  showReference(state);
  runButton.disabled = Boolean(running);
  stopButton.hidden = skipButton.hidden = !running;
  undoButton.hidden = Boolean(running) || !(state.challenge?.can_undo ?? state.result?.ticks);
  tryButton.hidden = Boolean(running) || !state.challenge;
  program.classList.toggle("running", Boolean(running));
  fill(status);
  fill(result);
  editor.mark();
  if (running) showProgress();
  else if (state.result) showResult(state.result);
  if (wantsToBeSeen) runner.scrollIntoView({ block: "nearest" });
  wantsToBeSeen &&= Boolean(running);
});
world.onFrame(showProgress);
