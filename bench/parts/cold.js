// A first search, with none of the tree's text in the page cache.
import assert from "node:assert/strict";
import { evict } from "../../__test__/support/tree.js";
import { contenders } from "../contenders.js";
import { table, times } from "../format.js";
import { isolated, median, timed } from "../measure.js";

export async function firstSearch(name, cwd, pattern) {
  if (name === "ripgrep") return timed(async () => (await contenders.ripgrep(cwd).run({ pattern })).length);
  const { search } = await import("../../index.js");
  return timed(async () => (await search({ cwd, pattern, timeoutMs: 600_000 })).totalMatches);
}

export function cold({ cwd, rare }) {
  if (process.platform !== "linux") return console.log("Only Linux can empty the page cache for a file.\n");
  const run = (name, pattern) => {
    evict(cwd);
    return isolated(import.meta.url, "firstSearch", name, cwd, pattern);
  };
  const runs = rare.map((pattern) => [run("ripgrep", pattern), run("ours", pattern)]);
  for (const [peer, ours] of runs) assert.equal(ours.result, peer.result);
  const [peer, ours] = [0, 1].map((side) => median(runs.map((pair) => pair[side].ms)));
  table(["Cold disk, ms", "ripgrep", "Ours", "ripgrep ÷ ours"], [["Rare name", peer, ours, times(peer / ours)]]);
}
