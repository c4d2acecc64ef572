// The state of play, as the server last told it. The server says what is on offer; the page shows it.

import { send } from "data";
import { place } from "place";
import * as world from "world";

const TICKS_A_SECOND = 15;
/** Longer play is shown faster. A program gets more time, so that it can be followed and stopped. */
const LONGEST_MOVE_SECONDS = 3;
const LONGEST_PROGRAM_SECONDS = 15;
/** In a room every tick matters, so a program there is shown more slowly. */
const ROOM_SLOWNESS = 2;

const listeners = [];
let version = "";
let slowness = 1;
let onShow = false;
let queue = Promise.resolve();

/** The number of commands that have not been answered yet. */
export let waiting = 0;
/** The reply to a program that is still being shown as it runs, or null. */
export let running = null;

/** Call `listener` with each new state. While a program is `running`, the state is not shown yet. */
export const onState = (listener) => listeners.push(listener);

const addressed = () => place.challenge ?? "";

/** Send a command after those before it, show what came of it, and give the reply. */
export function order(command) {
  waiting++;
  const challenge = addressed();
  const answered = queue.then(async () => {
    const reply = await send({ ...command, version, challenge });
    if (onShow && challenge === addressed() && (reply.version !== version || reply.explored)) show(reply);
    return reply;
  }).finally(() => waiting--);
  queue = answered.catch(() => {});
  return answered;
}

function show(reply) {
  if (running) world.seek(Infinity);
  version = reply.version;
  running = reply.trace && reply.frames.length > 1 ? reply : null;
  if (reply.explored) world.load(reply.explored, reply.frames);
  else world.extend(reply.frames);
  slowness = reply.challenge ? ROOM_SLOWNESS : 1;
  if (running) playProgram();
  else if (reply.explored) world.seek(Infinity);
  else world.play(TICKS_A_SECOND, LONGEST_MOVE_SECONDS);
  for (const listener of listeners) listener(reply);
}

const playProgram = () => world.play(TICKS_A_SECOND / slowness, LONGEST_PROGRAM_SECONDS * slowness, finish);

export function watchAgain() {
  world.seek(0);
  playProgram();
}

/** Go to the end of the program that is being shown. */
export function finish() {
  const reply = running;
  if (!reply) return;
  running = null;
  world.stop();
  world.seek(Infinity);
  for (const listener of listeners) listener(reply);
}

/** Show the present of what the address names, whatever the world was showing. */
export function enter() {
  [onShow, version, running] = [true, "", null];
  world.stop();
  return order({ do: "look" });
}

export function leave() {
  [onShow, running] = [false, null];
}
