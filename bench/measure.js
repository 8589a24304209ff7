// Timing, and running a piece of the benchmark in a process of its own.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const MIN_RUNS = 3;
const MAX_RUNS = 200;
const MS_FOR_RUNS = 400;

export const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];
export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

/** The median milliseconds of `work`. Quick work is run more often. `before` is not timed. */
export async function medianTime(work, before = () => {}) {
  const [times, start] = [[], performance.now()];
  while (times.length < MIN_RUNS || (times.length < MAX_RUNS && performance.now() - start < MS_FOR_RUNS)) {
    await before();
    times.push((await timed(work)).ms);
  }
  return median(times);
}

/** Calls an exported function in a new process, so that no contender's threads or watches slow another. */
export function isolated(module, name, ...args) {
  const script = `const module = await import(${JSON.stringify(String(module))});
    const args = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
    process.stdout.write(JSON.stringify(await module.${name}(...args)), () => process.exit());`;
  const options = { input: JSON.stringify(args), stdio: ["pipe", "pipe", "inherit"], maxBuffer: 2 ** 30 };
  return JSON.parse(execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], options));
}

/** The cache takes only files that are written back and two seconds old. */
export async function settle() {
  execFileSync("sync");
  await sleep(2100);
}
