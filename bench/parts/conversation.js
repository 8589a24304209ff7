// A whole conversation: ten different searches from a new process, with pauses and edits between them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "../../__test__/mcp/support.js";
import { runPi } from "../../__test__/support/pi.js";
import { tree } from "../../__test__/support/tree.js";
import { root } from "../../scripts/paths.js";
import { contenders } from "../contenders.js";
import { table, times } from "../format.js";
import { isolated, settle, timed } from "../measure.js";
import { beforeTurn } from "../pi-timer.js";

const TOKENS_PER_SECOND = 50;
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

const requestsOf = (classes) => TURNS.map(([label, place]) => classes[label][place]);

/** Gives a function from a request to its number of matching lines. `after` takes what ends it. */
async function counter(name, cwd, after) {
  if (name === "ripgrep") return async (request) => (await contenders.ripgrep(cwd).run(request)).length;
  if (name === "MCP") {
    const { search } = await connect({ after }, { cwd });
    return async (request) => {
      return Number(/^(\d+) match/m.exec((await search(request)).text)?.[1] ?? 0);
    };
  }
  const { search } = await import("../../index.js");
  return async (request) => (await search({ cwd, cache: name, assist: true, ...request })).totalMatches;
}

export async function converse(name, cwd, requests, editedFile) {
  if (name === "Pi") return converseInPi(cwd, requests, editedFile);
  const endings = [];
  const count = await counter(name, cwd, (ending) => endings.push(ending));
  const turns = [];
  for (const request of requests) {
    await beforeTurn(turns.length, editedFile);
    turns.push(await timed(() => count(request)));
  }
  for (const ending of endings) await ending();
  return turns;
}

async function converseInPi(cwd, requests, editedFile) {
  const log = join(tree(), "times.json");
  const { results } = await runPi({
    cwd,
    turns: requests.map((args) => ({ tool: "signal_grep", args })),
    tokensPerSecond: TOKENS_PER_SECOND,
    contextWindow: 10_000_000,
    extensions: [root, fileURLToPath(new URL("../pi-timer.js", import.meta.url))],
    env: { EDITED_FILE: editedFile, TIMES_FILE: log },
  });
  const ms = JSON.parse(readFileSync(log, "utf8"));
  return results.map((result, turn) => ({ ms: ms[turn], result: result.structuredContent.totalMatches }));
}

const total = (turns) => turns.reduce((sum, { ms }) => sum + ms, 0);

export async function conversation({ cwd, classes, longFile }) {
  const copy = join(tree(), "copy");
  execFileSync("cp", ["-R", cwd, copy]);
  await settle();
  const requests = requestsOf(classes);
  // Copying leaves little of the tree in the page cache.
  await contenders.ripgrep(copy).run(requests[0]);
  const run = (name) => isolated(import.meta.url, "converse", name, copy, requests, join(copy, longFile.path));
  const peer = run("ripgrep");
  const row = (name, turns) => {
    // Where ripgrep finds nothing, assist may answer for a repaired pattern.
    for (const [turn, { result }] of peer.entries()) if (result > 0) assert.equal(turns[turn].result, result, name);
    return [name, ...turns.map(({ ms }) => ms), total(turns), times(total(peer) / total(turns))];
  };
  table(
    ["Conversation, ms", ...requests.map((_, turn) => `${turn + 1}`), "All", "ripgrep ÷ this"],
    [row("ripgrep", peer), ...["verify", "watch", "MCP", "Pi"].map((name) => row(name, run(name)))],
  );
  rmSync(copy, { recursive: true });
}
