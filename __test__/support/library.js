import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { closeSync, fsyncSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { internal, search } from "../../index.js";
import { root } from "../../scripts/paths.js";

export const CACHE_MODES = ["off", "verify", "watch"];
const SETTLE_MS = 15;
export const AN_HOUR = 3_600_000;

export const rows = (page) => page.matches.map(({ path, line, text }) => `${path}:${line}:${text}`);
export const lines = async (options) => rows(await search({ raw: true, ...options }));
export const paths = async (options) => (await search({ raw: true, ...options })).files.map((file) => file.path);
export const numbered = (count, make) => Array.from({ length: count }, (_, place) => make(place + 1));

export const rejects = (promise, code, message = /./) =>
  assert.rejects(promise, (error) => {
    assert.ok(error instanceof Error);
    assert.equal(error.code, `SEARCH_${code}`, error.message);
    assert.match(error.message, message);
    return true;
  });

function flush(directory) {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) flush(path);
    if (!entry.isFile()) continue;
    const file = openSync(path, "r+");
    fsyncSync(file);
    closeSync(file);
  }
}

/** Makes a tree old and clean enough for the cache to take. */
export async function settle(cwd) {
  internal.setSettleTime(SETTLE_MS);
  flush(cwd);
  await sleep(2 * SETTLE_MS);
}

/** Indexes what searches have read, now. */
export function finishIndexing() {
  internal.setIndexDelay(0);
  return internal.indexed();
}

export async function warm(options) {
  await settle(options.cwd);
  await search({ pattern: "warming", ...options });
  await finishIndexing();
  // With a watch, this one leaves a list of the files.
  await search({ pattern: "warming", ...options });
}

/** The page's rows, which must be the same with the cache off and with it full in either mode. */
export async function linesInEveryMode(options) {
  const expected = await lines({ ...options, cache: "off" });
  await warm({ cwd: options.cwd, cache: "watch" });
  for (const cache of ["verify", "watch"]) assert.deepEqual(await lines({ ...options, cache }), expected, cache);
  return expected;
}

/** Runs `body` as a module in a new process, with the library as `grep`, and parses what it prints. */
export function inProcess(body, { prefix = [], ...options } = {}) {
  const script = `const grep = (await import("node:module")).createRequire(${JSON.stringify(root)})("./index.cjs");\n${body}`;
  const [command, ...args] = [...prefix, process.execPath, "--expose-gc", "--input-type=module", "-e", script];
  return JSON.parse(execFileSync(command, args, { encoding: "utf8", timeout: 150_000, ...options }));
}
