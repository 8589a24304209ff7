import { spawnSync } from "node:child_process";
import { root } from "./paths.js";

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv }} Options `env` adds to the process's own. */

/**
 * Ends this script with one message and no stack trace.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * @param {string[]} argv
 * @param {Options} options
 * @param {import("node:child_process").StdioOptions} stdio
 */
function spawn([command = "", ...args], { cwd = root, env }, stdio) {
  // On Windows npm is a batch file, which only a shell can start. `npm run` names the script behind it.
  const { npm_execpath: npm } = process.env;
  if (command === "npm" && process.platform === "win32" && npm) {
    return spawn([process.execPath, npm, ...args], { cwd, env }, stdio);
  }
  return spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
}

/**
 * @param {string[]} argv
 * @param {ReturnType<typeof spawn>} result
 */
function expectSuccess(argv, { error, status, signal, stdout }) {
  if (status !== 0) fail(`\`${argv.join(" ")}\` failed: ${error?.message ?? signal ?? `exit code ${status}`}`);
  return stdout;
}

/**
 * Runs a command that must succeed. Its output goes to stderr, since `npm pack` prints its result on stdout.
 * @param {string[]} argv
 * @param {Options} options
 */
export function run(argv, options = {}) {
  expectSuccess(argv, spawn(argv, options, ["ignore", 2, 2]));
}

/**
 * The output of a command that must succeed.
 * @param {string[]} argv
 * @param {Options} options
 */
export const output = (argv, options = {}) => expectSuccess(argv, spawn(argv, options, ["ignore", "pipe", 2]));

/**
 * The output of a command, or undefined if it is missing or fails.
 * @param {string[]} argv
 */
export function probe(argv) {
  const { status, stdout } = spawn(argv, {}, ["ignore", "pipe", "ignore"]);
  return status === 0 ? stdout : undefined;
}
