// The calls that have no peer, what assist costs, and what the host feels.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { contenders, outputOf } from "../contenders.js";
import { count, table } from "../format.js";
import { isolated, median, medianTime, timed } from "../measure.js";

const COMMAND = fileURLToPath(new URL("../../bin/signal-grep.js", import.meta.url));

async function longestStall(work) {
  let [lastTick, stall] = [performance.now(), 0];
  const ticker = setInterval(() => {
    stall = Math.max(stall, performance.eventLoopUtilization(lastTick).active);
    lastTick = performance.eventLoopUtilization();
  }, 1);
  lastTick = performance.eventLoopUtilization();
  await work();
  await sleep(2);
  clearInterval(ticker);
  return stall;
}

async function abortDelay(start) {
  const controller = new AbortController();
  const settled = start(controller.signal).catch(() => {});
  await sleep(1);
  controller.abort();
  return (await timed(() => settled)).ms;
}

export async function timeCalls(cache, { cwd, classes, extension, longFile, rare, familiar }) {
  const { ms: load, result: library } = await timed(() => import("../../index.js"));
  const { cursor, inspect, locate, glob, search, clear } = library;
  const { run } = await contenders[cache](cwd);
  const assisted = (pattern, more) => run({ pattern, assist: true, ...more });
  const [written, repaired] = [rare.join("|"), rare.join("\\|")];
  assert.equal((await assisted(repaired)).totalMatches, (await run({ pattern: written })).totalMatches);
  const absent = classes.Absent[0].pattern;
  const mistyped = familiar[0].replace(/(.)(.)$/, "$1$1$2");
  const about = familiar.slice(0, 3).join(" ").replaceAll("_", " ");
  const target = { cwd, path: longFile.path, line: longFile.lines >> 1 };
  const ms = {
    "`a\\|b`": await medianTime(() => assisted(written)),
    "The same with grep's backslash, repaired": await medianTime(() => assisted(repaired)),
    "A miss": await medianTime(() => run({ pattern: absent })),
    "The same, explained": await medianTime(() => assisted(absent)),
    "The same, explained outside a glob": await medianTime(() => assisted(absent, { glob: `*${extension}` })),
    "A name": await medianTime(() => run({ pattern: familiar[0] })),
    "The same, with definitions": await medianTime(() => assisted(familiar[0])),
    "A mistyped name, with the real one offered": await medianTime(() => assisted(mistyped)),
    "`locate`, three names as words": await medianTime(() => locate({ cwd, cache, about })),
    "The same with the cache off": await medianTime(() => locate({ cwd, cache: "off", about })),
    "`glob` of every source file": await medianTime(() => glob({ cwd, cache, pattern: `*${extension}` })),
  };
  const { cursor: kept } = await run({ pattern: "return", mode: "summary" });
  ms["`cursor` page"] = await medianTime(() => cursor({ cursor: kept }));
  ms[`\`inspect\` again`] = await medianTime(() => inspect(target));
  ms["Longest hold on the event loop"] = await longestStall(() => run({ pattern: "e", context: 3, limit: 100 }));
  const aborts = [];
  for (let round = 0; round < 9; round++) {
    aborts.push(await abortDelay((signal) => search({ cwd, cache, pattern: "\\w{9}\\d\\W" }, signal)));
  }
  ms["Abort answered in"] = median(aborts);
  await sleep(500);
  const idle = process.cpuUsage();
  await sleep(1000);
  const { user, system } = process.cpuUsage(idle);
  ms["CPU in an idle second"] = (user + system) / 1000;
  ms[`\`inspect\` of ${count(longFile.lines)} lines`] = await medianTime(() => inspect(target), clear);
  return { ...ms, "Loading the library": load };
}

export async function timeCommands({ cwd, rare: [pattern] }) {
  return [
    ["`signal-grep`", await medianTime(() => outputOf(process.execPath, [COMMAND, pattern, cwd]))],
    ["Node's start alone", await medianTime(() => outputOf(process.execPath, ["-e", ""]))],
    ["`rg`", await medianTime(() => contenders.ripgrep(cwd).run({ pattern }))],
  ];
}

export function calls(tree) {
  const [verify, watch] = ["verify", "watch"].map((cache) => isolated(import.meta.url, "timeCalls", cache, tree));
  table(
    ["ms", "verify", "watch"],
    Object.keys(verify).map((label) => [label, verify[label], watch[label]]),
  );
  table(["Terminal command, rare name", "ms"], isolated(import.meta.url, "timeCommands", tree));
}
