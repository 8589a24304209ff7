// A whole conversation: ten different searches from a new process, with pauses and edits between them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tree } from "../../__test__/support/tree.js";
import { contenders } from "../contenders.js";
import { table, times } from "../format.js";
import { isolated, timed } from "../measure.js";
import { settle } from "./extremes.js";

const PAUSE_MS = 2000;
const EDIT_EVERY = 3;
/** Each search, as a class of query and a place in it. */
const TURNS = [
  ["Rare name", 0],
  ["Two rare names", 0],
  ["Regex with literals", 0],
  ["Rare name", 1],
  ["Ignore case", 0],
  ["Common name", 0],
  ["Absent", 0],
  ["Two rare names", 1],
  ["Regex with literals", 1],
  ["Rare name", 2],
];

export const requestsOf = (classes) => TURNS.map(([label, place]) => classes[label][place]);

/** Gives a function from a request to its number of matching lines. */
async function counter(name, cwd) {
  if (name === "ripgrep") return async (request) => (await contenders.ripgrep(cwd).run(request)).length;
  const { search } = await import("../../index.js");
  return async (request) => (await search({ cwd, cache: name, assist: true, ...request })).totalMatches;
}

export async function converse(name, cwd, requests, editedFile) {
  const count = await counter(name, cwd);
  const turns = [];
  for (const request of requests) {
    if (turns.length > 0) await sleep(PAUSE_MS);
    if ((turns.length + 1) % EDIT_EVERY === 0) appendFileSync(join(cwd, editedFile), "\n");
    turns.push(await timed(() => count(request)));
  }
  return turns;
}

export async function conversation({ cwd, classes, longFile }) {
  const copy = join(tree(), "copy");
  execFileSync("cp", ["-R", cwd, copy]);
  await settle();
  const requests = requestsOf(classes);
  // Copying leaves little of the tree in the page cache.
  await contenders.ripgrep(copy).run(requests[0]);
  const run = (name) => isolated(import.meta.url, "converse", name, copy, requests, longFile.path);
  const total = (turns) => turns.reduce((sum, { ms }) => sum + ms, 0);
  const peer = run("ripgrep");
  const row = (name, turns) => {
    // Where ripgrep finds nothing, assist may answer for a repaired pattern.
    for (const [turn, { result }] of peer.entries()) if (result > 0) assert.equal(turns[turn].result, result, name);
    return [name, ...turns.map(({ ms }) => ms), total(turns), times(total(peer) / total(turns))];
  };
  table(
    ["Conversation, ms", ...requests.map((_, turn) => `${turn + 1}`), "All", "ripgrep ÷ this"],
    [row("ripgrep", peer), ...["verify", "watch"].map((name) => row(name, run(name)))],
  );
  rmSync(copy, { recursive: true });
}
