// Times the background shell's `bash` beside Pi's own, and prints a Markdown table.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";
import { bashTool } from "../extension/shell/bash.ts";
import { jobs } from "../index.js";
import { defaultOf, schema } from "../tools/settings/schema.js";
import { median } from "./measure.js";

const LINE = "a line of the kind of length that a build prints, give or take a few characters";
const cases = [
  { name: "`true`", command: "true", bytes: 0, runs: 300 },
  { name: "500 MB of output", command: `yes '${LINE}' | head -c 500000000`, bytes: 5e8, runs: 5 },
];

const scratch = mkdtempSync(join(tmpdir(), "signal-grep-bench-"));
process.env.TMPDIR = scratch;
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const tools = [createBashToolDefinition(scratch), bashTool(new jobs.Supervisor(), defaultOf(schema.shellBg))];
const ctx = { cwd: scratch, mode: "print", sessionManager: { getSessionId: () => "bench", getSessionFile() {} } };

/** One call: its time, how long it kept the event loop busy, and the loop's longest stall. */
async function measure(tool, { command, bytes }) {
  let [lastTick, stall] = [performance.now(), 0];
  const tick = () => {
    stall = Math.max(stall, performance.now() - lastTick);
    lastTick = performance.now();
  };
  const ticker = setInterval(tick, 1);
  const [start, loop] = [performance.now(), performance.eventLoopUtilization()];
  const result = await tool.execute("bench", { command }, undefined, () => {}, ctx);
  const [time, busy] = [performance.now() - start, performance.eventLoopUtilization(loop).active];
  tick();
  clearInterval(ticker);

  assert.equal(result.structuredContent.exit_code, 0);
  assert.equal(result.details?.truncation.totalBytes ?? 0, bytes);
  if (result.details) rmSync(result.details.fullOutputPath);
  return { time, busy, stall };
}

function row(name, samples, figure) {
  const [theirs, ours] = samples.map((runs) => median(runs.map((run) => run[figure])));
  const ms = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
  console.log(`| ${name} | ${ms(theirs)} | ${ms(ours)} | ${(theirs / ours).toFixed(1)}× |`);
}

console.log("| Median | Pi's `bash` | Background shell | Pi ÷ ours |\n|---|--:|--:|--:|");
for (const work of cases) {
  const samples = tools.map(() => []);
  // The tools take turns, so that a change in load falls on both. The first round only warms up.
  for (let round = 0; round <= work.runs; round++) {
    for (const [index, tool] of tools.entries()) {
      const sample = await measure(tool, work);
      if (round > 0) samples[index].push(sample);
    }
  }
  row(work.name, samples, "time");
  row(`${work.name}: event loop busy`, samples, "busy");
  if (work.bytes > 0) row(`${work.name}: longest event-loop delay`, samples, "stall");
}
