// The host must neither crash, hang nor grow.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { getEventListeners, once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { clear, cursor, glob, inspect, search } from "../../index.js";
import { root } from "../../scripts/paths.js";
import { AN_HOUR, CACHE_MODES, inProcess, lines, numbered, rejects, warm } from "../support/library.js";
import { seeded } from "../support/random.js";
import { needsLinux, needsUnix } from "../support/system.js";
import { tree } from "../support/tree.js";

const cwd = tree(
  Object.fromEntries(
    numbered(400, (n) => [
      `d${n % 20}/${n}.js`,
      `function f${n}() {\n  return "needle";\n}\n${"// hay\n".repeat(300)}`,
    ]),
  ),
);
// Each line costs thousands of backtracking steps, so this search would run for minutes.
const endless = {
  cwd: tree(Object.fromEntries(numbered(50, (n) => [`${n}`, `${"a".repeat(14)}\n`.repeat(20_000)]))),
  pattern: "^(a+)+\\1(?<!a)",
};

/** Spends 300 ms of this thread's own CPU time. However loaded the machine, a busy worker would get as much. */
function assertIdle() {
  const [before, ownBefore] = [process.cpuUsage(), process.threadCpuUsage()];
  let own;
  do own = process.threadCpuUsage(ownBefore);
  while (own.user + own.system < 300_000);
  const all = process.cpuUsage(before);
  const [user, system] = [all.user - own.user, all.system - own.system];
  assert.ok(user + system < 100_000, "workers are still running");
}

test("abort and timeout really stop the work", async () => {
  await rejects(search(endless, AbortSignal.abort()), "ABORTED", /cancelled/);
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 50);
  await rejects(search({ ...endless, graceMs: 600_000 }, controller.signal), "ABORTED", /cancelled/);
  assertIdle();
  await rejects(search({ ...endless, timeoutMs: 50, graceMs: 600_000 }), "ABORTED", /50 ms/);
  assertIdle();
  await rejects(inspect({ cwd, path: "d1/1.js" }, AbortSignal.abort()), "ABORTED");
  await rejects(glob({ cwd, pattern: "*" }, AbortSignal.abort()), "ABORTED");
});

test("a timeout stops lookaround within one long line", async () => {
  const cwd = tree({ "min.js": `foo bar ${"var a=1; ".repeat(400_000)}` });
  await rejects(search({ cwd, pattern: "(?=.*foo)(?=.*bar)", timeoutMs: 50, graceMs: 600_000 }), "ABORTED");
  assertIdle();
});

test("a long search reports progress, and holds up no other call", async () => {
  const controller = new AbortController();
  const reports = [];
  const slow = rejects(
    search(endless, controller.signal, (progress) => reports.push(progress)),
    "ABORTED",
  );
  assert.equal((await search({ cwd, pattern: "needle" })).totalMatches, 400);
  while (reports.length === 0) await sleep(50);
  controller.abort();
  await slow;
  assert.deepEqual(Object.keys(reports[0]), ["filesSearched", "matches"]);
});

test("a long-lived signal collects no listeners", async () => {
  const { signal } = new AbortController();
  await search({ cwd, pattern: "needle" }, signal);
  await rejects(search({ cwd, pattern: "(" }, signal), "INVALID_PATTERN");
  assert.equal(getEventListeners(signal, "abort").length, 0);
});

test("200 calls at once, with aborts and clears, are each right or cleanly refused", async () => {
  const random = seeded(1);
  await warm({ cwd });
  let searched = 0;
  const call = async () => {
    const signal = random.chance(0.3) ? AbortSignal.timeout(random.below(100)) : undefined;
    if (random.chance(0.05)) setTimeout(clear, random.below(200));
    const page = await search(
      { cwd, pattern: "needle", assist: true, cache: random.pick(CACHE_MODES), timeoutMs: AN_HOUR },
      signal,
    );
    assert.equal(page.totalMatches, 400);
    searched++;
    assert.equal((await cursor({ cursor: page.cursor, context: 1, limit: 9 }, signal)).matches.length, 9);
    assert.ok((await inspect({ cursor: page.cursor, matchIndex: 7 }, signal)).complete);
  };
  const outcomes = await Promise.allSettled(numbered(200, call));
  for (const { reason } of outcomes)
    if (reason) assert.match(reason.code, /^SEARCH_(ABORTED|CURSOR_INVALID)$/, reason.stack);
  assert.ok(searched > 100, `only ${searched} searches ended`);
});

test("files that change in mid-call never hang a call or leak what is outside", needsUnix("FIFOs"), async () => {
  const outside = tree({ "a.js": "needle SECRET\n", "sub/a.js": "needle SECRET\n" });
  const cwd = tree({ "steady.js": "needle\n", "sub/a.js": "needle\n", "a.js": "needle\n" });
  const churn = `while :; do
    yes needle | head -n 30000 > t; mv t a.js; sleep 0.03; : > a.js; echo needle >> a.js; rm a.js
    mkfifo t; mv t a.js; ln -s "$0/a.js" t; mv t a.js
    mv sub away; ln -s "$0/sub" sub; rm sub; mv away sub; done`;
  const writer = spawn("sh", ["-c", churn, outside], { cwd, stdio: "ignore" });
  const states = new Set();
  try {
    await warm({ cwd: outside });
    for (let round = 0; round < 600; round++) {
      const page = await search({
        cwd,
        pattern: "needle",
        context: 1,
        limit: 3,
        cache: ["verify", "watch"][round % 2],
      });
      assert.ok((await cursor({ cursor: page.cursor.split(".")[0], path: "steady.js" })).matches.length === 1);
      const byMatch = await inspect({ cursor: page.cursor, matchIndex: 1 });
      const byPath = await inspect({ cwd, path: "sub/a.js", line: 1 }).catch((error) => ({ text: error.message }));
      assert.doesNotMatch(
        [page.text, byMatch.text, byPath.text, ...(await lines({ cwd, pattern: "SECRET" }))].join(),
        /SECRET/,
      );
      states.add(page.totalMatches);
    }
  } finally {
    writer.kill();
    await once(writer, "exit");
  }
  assert.ok(states.size > 1, "the files did not change");
});

test("with few descriptors, calls are whole or fail and say why", needsLinux("prlimit"), () => {
  const body = `const fs = await import("node:fs");
    const run = () => grep.search({ pattern: "needle", cache: "off" }).then((page) => page.totalMatches, (error) => error.message);
    const crowded = new Set(await Promise.all(Array.from({ length: 100 }, run)));
    const held = [];
    try { for (;;) held.push(fs.openSync("/dev/null")); } catch {}
    const starved = await run();
    held.forEach((file) => fs.closeSync(file));
    console.log(JSON.stringify([[...crowded], starved, await run()]));`;
  const [crowded, starved, after] = inProcess(body, { cwd, prefix: ["prlimit", "--nofile=64"] });
  assert.deepEqual([crowded, after], [[400], 400]);
  assert.match(starved, /file descriptors/);
});

test("worker threads may exit in mid-search, and the process ends when its work does", () => {
  const worker = `const { parentPort, workerData } = require("node:worker_threads");
    const grep = require(${JSON.stringify(join(root, "index.cjs"))});
    grep.search(workerData, new AbortController().signal, () => {});
    parentPort.postMessage("started");`;
  const body = `const { Worker } = await import("node:worker_threads");
    for (let round = 0; round < 10; round++) {
      const worker = new Worker(${JSON.stringify(worker)}, { eval: true, execArgv: [], workerData: ${JSON.stringify({ ...endless, timeoutMs: 3_600_000 })} });
      await new Promise((resolve, reject) => worker.on("message", resolve).on("error", reject));
      await worker.terminate();
    }
    console.log((await grep.search({ pattern: "needle", cache: "watch" })).totalMatches);`;
  assert.equal(inProcess(body, { cwd }), 400);
});

test("memory is flat over 10,000 searches", async () => {
  await warm({ cwd });
  // V8 enlarges its heap in steps of megabytes, so the part of it that is not in use is left out.
  const body = `grep.internal.setSettleTime(15);
    const sizes = [];
    for (let round = 1; round <= 10_000; round++) {
      await grep.search({ pattern: "f" + (round % 500) + "\\\\b|absent" + round, path: "d" + (round % 20), assist: round % 4 === 0, cache: round % 2 ? "watch" : "verify" }, AbortSignal.any([]));
      if (round % 2000 === 0) { gc(); const { rss, heapTotal, heapUsed } = process.memoryUsage(); sizes.push(rss - heapTotal + heapUsed); }
    }
    console.log(JSON.stringify(sizes));`;
  const sizes = inProcess(body, { cwd, timeout: AN_HOUR });
  assert.ok(sizes.at(-1) - sizes[1] < 8 * 2 ** 20, sizes.join());
});
