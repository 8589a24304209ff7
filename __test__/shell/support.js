import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../../scripts/paths.js";
import { tree } from "../support/tree.js";

export const shellExtension = join(root, "extension/shell/index.ts");

export const bash = (command, more) => ({ tool: "bash", args: { command, ...more } });
export const background = (command, more) => bash(command, { background: true, ...more });

/** Shell text that blocks until the test creates `file`, or its directory is removed. */
export const gate = (file) => `until [ -e ${file} ] || [ ! -d "$PWD" ]; do sleep 0.02; done`;

/** Shell text that blocks until the supervisor has recorded the end of `count` jobs. */
export const jobsEnd = (count) =>
  `until [ "$(cat "$TMPDIR"/pi-shell-jobs*/*/*.json | grep -c '"end": {')" -ge ${count} ]; do sleep 0.02; done`;

/** Options for `runPi` and `openTerminal`, with a temporary directory and a `cwd` of their own. */
export const withShell = ({ shellBg, locale = "en", tmp = tree(), ...more } = {}) => ({
  cwd: tree(),
  extensions: [shellExtension],
  settings: { locale, shellBg: { enabled: true, ...shellBg } },
  env: { TMPDIR: tmp },
  ...more,
});

/** The job results in the last prompt that the model was sent. */
export const deliveries = (pi) =>
  pi
    .prompts()
    .at(-1)
    .messages.filter(({ role }) => role === "user")
    .map(({ content }) => content[0].text ?? content)
    .filter((text) => text.startsWith("Background job "));

/** Files with this ending in the job directories under `tmp`. */
export const jobFiles = (tmp, ending) =>
  readdirSync(tmp, { recursive: true })
    .filter((path) => path.startsWith("pi-shell-jobs") && path.endsWith(ending))
    .map((path) => join(tmp, path));

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export async function until(condition) {
  for (let tries = 0; tries < 3000; tries++) {
    if (condition()) return;
    await sleep(20);
  }
  assert.fail(`Never true: ${condition}`);
}

/** The pids that a command appends to the file `pids`, once there are `count`. */
export async function recordedPids(cwd, count) {
  const file = join(cwd, "pids");
  const read = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1).map(Number) : []);
  await until(() => read().length >= count);
  return read();
}

/** A zombie does not count: a container may have no init to reap it. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
