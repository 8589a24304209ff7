// Sets contenders against each other on the same requests, once they are seen to find the same lines.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { contenders } from "./contenders.js";
import { geometricMean, isolated, medianTime } from "./measure.js";

export async function findLines(name, cwd, requests) {
  const contender = await contenders[name](cwd);
  const found = [];
  for (const { atOnce, editing, ...request } of requests) {
    const lines = await contender.lines(request);
    found.push({ total: lines.total ?? lines.length, lines });
  }
  return found;
}

/** A request may ask to be sent several times `atOnce`, or for `editing` a file before each run. */
export async function timeRequests(name, cwd, requests) {
  const contender = await contenders[name](cwd);
  const times = [];
  for (const { atOnce = 1, editing, ...request } of requests) {
    const run = () => Promise.all(Array.from({ length: atOnce }, () => contender.run(request)));
    times.push(await medianTime(run, () => editing && appendFileSync(join(cwd, editing), "\n")));
  }
  return times;
}

/** Returns how many of ripgrep's lines each contender lacks. Only a peer may lack any. */
export function compareLines(names, cwd, requests) {
  const expected = isolated(import.meta.url, "findLines", "ripgrep", cwd, requests);
  const missed = (name) =>
    isolated(import.meta.url, "findLines", name, cwd, requests).reduce((sum, { total, lines }, place) => {
      const { total: expectedTotal, lines: expectedLines } = expected[place];
      const [known, about] = [new Set(expectedLines), `${name}: ${JSON.stringify(requests[place])}`];
      if (name === "fff") return sum + known.difference(new Set(lines)).size;
      assert.deepEqual([total, lines.filter((line) => !known.has(line))], [expectedTotal, []], about);
      return sum;
    }, 0);
  const others = names.filter((name) => name !== "ripgrep");
  return { totals: expected.map(({ total }) => total), missed: Object.fromEntries(others.map((n) => [n, missed(n)])) };
}

/** Milliseconds as `{contender: {case: ms}}`. A case of several requests gives their geometric mean. */
export function timeCases(names, cwd, cases) {
  const byCase = (name) => {
    const times = isolated(import.meta.url, "timeRequests", name, cwd, Object.values(cases).flat());
    return Object.entries(cases).map(([label, { length }]) => [label, geometricMean(times.splice(0, length))]);
  };
  return Object.fromEntries(names.map((name) => [name, Object.fromEntries(byCase(name))]));
}
