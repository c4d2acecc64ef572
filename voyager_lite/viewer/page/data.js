// The one way to a run's documents: out of this file if it is an export, and else from the server.

import { byId } from "dom";

const embedded = JSON.parse(byId("documents").textContent);
export const exported = embedded !== null;

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server has stopped. Start it again to go on.");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { isRefusal: response.status === 400 });
  return response;
}

export async function load(name) {
  return (exported ? unpack(embedded[name]) : await ask(`data/${name}`)).json();
}

export async function send(command) {
  const headers = { "Content-Type": "application/json" };
  return (await ask("play", { method: "POST", headers, body: JSON.stringify(command) })).json();
}

const histories = new Map();

/** Forget what was loaded of the agent's knowledge, because the run has moved on. */
export const expire = () => histories.clear();

/** One kind of knowledge after an iteration, by key. Each record gains `since` and `changed`. */
export async function known(name, iteration) {
  if (!histories.has(name)) histories.set(name, await load(`known/${name}`));
  const records = new Map();
  const since = new Map();
  for (const [changed, key, record] of histories.get(name) ?? []) {
    if (changed > iteration) break;
    if (!since.has(key)) since.set(key, changed);
    if (record) records.set(key, { ...record, changed, since: since.get(key) });
    else records.delete(key);
  }
  return records;
}
