import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "../../scripts/paths.js";
import { tree } from "../support/tree.js";

export const BIN = join(root, "bin/signal-grep.js");

const common = { encoding: "utf8", maxBuffer: 2 ** 28 };

export const run = (cwd, args, options) => spawnSync(process.execPath, [BIN, ...args], { ...common, cwd, ...options });

/** Runs a line in a shell that has the command on its PATH. */
export function shell(cwd, line, env) {
  const bin = tree();
  symlinkSync(BIN, join(bin, "signal-grep"));
  const PATH = bin + delimiter + process.env.PATH;
  return spawnSync("bash", ["-o", "pipefail", "-c", line], { ...common, cwd, env: { ...process.env, PATH, ...env } });
}

export const linesOf = (text) => text.split("\n").slice(0, -1);
