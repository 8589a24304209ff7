// Builds the addon for Windows with MinGW, and runs its tests in Windows' own Node under Wine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { binaryName, root, targetDir, toolsDir } from "../paths.js";
import { fail, output, probe, run } from "../run.js";
import { copySources } from "../sources.js";
import { fromConda, fromNpm } from "../tools.js";
import { mainManifest } from "./platforms.js";
import { WineServer } from "./wine-server.js";

/** The released binary is for MSVC, whose libraries may not be fetched. Our own code is the same for both. */
const TARGET = "x86_64-pc-windows-gnu";
const COMPILER = "x86_64-w64-mingw32-gcc";
/** The starts of the tests' paths. The shell's other tests need bash, which hangs under Wine when it forks. */
const SUITES = ["library/", "extension/", "command/", "mcp/", "shell/portable"];
const NO_GIT = "there is no Git for Windows to run under Wine";
/** These files need it from their first line. */
const NEED_GIT = /^(library\/(changed|git)|extension\/narrowing)/;
/** A test under Wine spends most of its time waiting for Wine's server. */
const FILES_AT_ONCE = 4;
/** The share of their usual rounds that property tests run, since opening a file takes Wine about a millisecond. */
const ROUNDS = "0.25";
const stubs = join(toolsDir, "wine-stubs");
const logDir = join(targetDir, "wine-logs");

/**
 * Builds the addon for Windows. conda-forge has no standard library for MinGW, so cargo compiles one.
 */
export function buildForWindows() {
  if (!probe([COMPILER, "--version"])) fail("Run `apt-get install gcc-mingw-w64-x86-64-win32` first.");
  const rustlib = join(output(["rustc", "--print", "sysroot"]).trim(), "lib/rustlib");
  const env = { RUSTC_BOOTSTRAP: "1", LIBNODE_PATH: stubs };

  // Every program is linked with these two objects, which -Zbuild-std does not make.
  mkdirSync(join(rustlib, TARGET, "lib"), { recursive: true });
  for (const name of ["rsbegin", "rsend"]) {
    const source = join(rustlib, `src/rust/library/rtstartup/${name}.rs`);
    run(["rustc", "--target", TARGET, "--emit=obj", "-o", join(rustlib, TARGET, `lib/${name}.o`), source], { env });
  }

  // napi-build insists on a libnode, though the addon finds Node's functions at run time.
  mkdirSync(stubs, { recursive: true });
  writeFileSync(join(stubs, "libnode.dll"), "");
  writeFileSync(join(stubs, "libnode.a"), "!<arch>\n");

  const options = ["--locked", "-Zbuild-std=std", "--target", TARGET, "--target-dir", join(targetDir, "cross")];
  run(["cargo", "build", ...options], { env });
}

/** Rust's standard library takes its random numbers from this library, which Wine 8 lacks. */
const PROCESS_PRNG = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
  return SystemFunction036(buffer, length);
}`;

/**
 * Makes a Windows installation of Wine's own, and returns the variables that select it.
 * @param {string} workDir
 */
function prepareWine(workDir) {
  if (!probe(["wine", "--version"])) fail("Run `apt-get install wine wine64` first.");
  const env = {
    WINEPREFIX: join(workDir, "prefix"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml=",
    LC_ALL: "C.UTF-8",
  };
  mkdirSync(env.WINEPREFIX, { recursive: true });
  run(["wine", "winecfg", "-v", "win10"], { env });
  // The server that this started must be gone before the tests' own starts.
  run(["wineserver", "--wait"], { env });
  const source = join(workDir, "prng.c");
  writeFileSync(source, PROCESS_PRNG);
  run([COMPILER, "-shared", "-o", join(env.WINEPREFIX, "drive_c/windows/system32/bcryptprimitives.dll"), source]);
  return env;
}

/**
 * A copy of the sources with the Windows addon, beside the packages that Windows needs.
 * @param {string} workDir
 */
function prepareCheckout(workDir) {
  const checkout = join(workDir, "checkout");
  copySources(checkout);
  cpSync(join(targetDir, "cross", TARGET, "debug/signal_grep.dll"), join(checkout, binaryName));
  symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"));
  const ripgrep = "@vscode/ripgrep-win32-x64";
  const installed = fromNpm(ripgrep, mainManifest.devDependencies["@vscode/ripgrep"]);
  cpSync(installed, join(workDir, "node_modules", ripgrep), { recursive: true });
  return checkout;
}

/**
 * Runs the last build's tests, one suite at a time, and prints their counts.
 */
export async function testUnderWine() {
  const node = join(fromConda("node-windows", ["nodejs=22"], "win-64"), "node.exe");
  // Outside the repository, since Wine puts a link to `/` in it, which other tools would follow.
  const workDir = mkdtempSync(join(tmpdir(), "signal-grep-wine-"));
  const env = { ROUNDS, ...process.env, ...prepareWine(workDir), UNDER_WINE: "1" };
  let server = new WineServer(env);
  process.on("SIGINT", () => fail("Interrupted."));
  process.on("exit", () => {
    server.stop();
    rmSync(workDir, { recursive: true, force: true });
  });
  const cwd = prepareCheckout(workDir);
  const files = readdirSync(join(cwd, "__test__"), { recursive: true, encoding: "utf8" }).sort();
  mkdirSync(logDir, { recursive: true });
  /** @type {string[]} */
  const failed = [];

  /**
   * Returns the file's report.
   * @param {string} file
   * @returns {Promise<string>}
   */
  async function runFile(file, triesLeft = 2) {
    if (NEED_GIT.test(file)) return `ok - ${file} # SKIP ${NO_GIT}\n`;
    if (server.hasCrashed) server = new WineServer(env);
    const ownServer = server;
    // Node under Wine cannot use a Linux pipe as a standard stream.
    const log = join(logDir, `${file.replaceAll("/", "-")}.log`);
    const stream = openSync(log, "w");
    const args = [node, "--test-reporter=tap", join("__test__", file)];
    const child = spawn("wine", args, { cwd, env, stdio: ["ignore", stream, stream], timeout: 1_800_000 });
    const [status] = await once(child, "exit");
    closeSync(stream);
    if (ownServer.hasCrashed && triesLeft > 0) {
      console.error(`${file}: starting again, since Wine's server crashed`);
      return runFile(file, triesLeft - 1);
    }
    const report = readFileSync(log, "utf8");
    const hasPassed = status === 0 && /^# fail 0$/m.test(report);
    console.error(`${file}: ${hasPassed ? "ok" : "FAILED"}`);
    if (!hasPassed) failed.push(log);
    return report;
  }

  const summaries = [];
  for (const suite of SUITES) {
    const waiting = files.filter((file) => file.startsWith(suite) && file.endsWith(".test.js")).values();
    /** @type {string[]} */
    const reports = [];
    const runWaiting = async () => {
      for (const file of waiting) reports.push(await runFile(file));
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, runWaiting));
    summaries.push(`${suite}: ${summarize(reports.join(""))}`);
  }
  console.log(summaries.join("\n"));
  if (failed.length > 0) fail(`Tests failed under Wine. See:\n${failed.join("\n")}`);
}

/**
 * The counts in some TAP reports, and why tests were skipped. A skipped group or file counts as one.
 * @param {string} reports
 */
function summarize(reports) {
  const total = (/** @type {string} */ outcome) =>
    [...reports.matchAll(new RegExp(`^# ${outcome} (\\d+)$`, "gm"))].reduce((sum, [, count]) => sum + Number(count), 0);
  const reasons = [...reports.matchAll(/ # SKIP ?(.*)$/gm)].map(([, reason]) => reason || "no reason given");
  const lines = [...new Set(reasons)].map(
    (reason) => `  ${reasons.filter((each) => each === reason).length}: ${reason}`,
  );
  return [`${total("pass")} passed, ${total("fail")} failed, ${reasons.length} skipped`, ...lines].join("\n");
}
