// The files are checked while the model writes its call. A hook that Pi does not count as a tool writes a file just
// before the call runs, which shows whether the call relied on those checks.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/paths.js";
import { runPi } from "../support/pi.js";
import { needsBash, needsCache } from "../support/system.js";
import { tree } from "../support/tree.js";

const lateWriter = `
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
const { stats } = createRequire(import.meta.url)(${JSON.stringify(join(root, "index.cjs"))});
export default (pi) => pi.on("tool_call", async ({ input }) => {
  if (input.pattern !== "late") return;
  for (let wait = 0; wait < 400 && stats().cache.bytes === 0; wait++) await sleep(5);
  await sleep(500);
  writeFileSync("sub/late.txt", "late");
});`;

async function run(turns, options) {
  const extensions = [root, join(tree({ "late.js": lateWriter }), "late.js")];
  const { results } = await runPi({
    cwd: tree({ "sub/a.txt": "hay\n" }),
    turns,
    extensions,
    tokensPerSecond: 500,
    ...options,
  });
  return results
    .filter(({ toolName }) => toolName === "signal_grep")
    .map((result) => result.structuredContent.totalMatches);
}

const search = (pattern) => ({ tool: "signal_grep", args: { pattern } });

test("a call begins when the model starts to write it, and the next turn's call begins anew", needsCache, async () => {
  assert.deepEqual(await run([search("late"), search("lat[e]")]), [0, 1]);
});

test("another tool in the same turn voids the early work, whichever comes first", async () => {
  const read = { tool: "read", args: { path: "sub/a.txt" } };
  assert.deepEqual(await run([[search("late"), read]]), [1]);
  assert.deepEqual(await run([[read, search("late")]]), [1]);
});

test("nothing begins early while a background job runs", needsBash, async () => {
  const job = { tool: "bash", args: { command: "sleep 60", background: true } };
  const turns = [job, search("late"), { tool: "shell_kill", args: { id: "bg-1" } }];
  assert.deepEqual(await run(turns, { settings: { shellBg: { enabled: true } } }), [1]);
});
