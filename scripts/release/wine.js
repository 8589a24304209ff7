// Builds the addon for Windows with MinGW, and runs its tests in Windows' own Node under Wine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  cpSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { binaryName, root, targetDir, toolsDir } from "../paths.js";
import { fail, output, probe, run } from "../run.js";
import { copySources } from "../sources.js";
import { fromConda, fromNpm } from "../tools.js";
import { mainManifest } from "./platforms.js";

/** The released binary is for MSVC, whose libraries may not be fetched. Our own code is the same for both. */
const TARGET = "x86_64-pc-windows-gnu";
const COMPILER = "x86_64-w64-mingw32-gcc";
/** The starts of the tests' paths. The shell's other tests need bash, which hangs under Wine when it forks. */
const SUITES = ["library/", "extension/", "command/", "mcp/", "shell/portable"];
/** conda-forge has no Git for Windows, and these files need it from their first line. */
const NEED_GIT = /^(library\/(changed|git)|extension\/narrowing)/;
/** A test under Wine spends most of its time waiting for Wine's server. */
const FILES_AT_ONCE = 4;
const stubs = join(toolsDir, "wine-stubs");
const logDir = join(targetDir, "wine-logs");

/**
 * Runs cargo for Windows. conda-forge has no standard library for MinGW, so cargo compiles one.
 * @param {string} command
 * @param {string[]} args
 */
export function cargoForWindows(command, ...args) {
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

  const unoptimised = ["profile.dev", 'profile.dev.package."*"'].flatMap((key) => ["--config", `${key}.opt-level=0`]);
  const options = ["--locked", "-Zbuild-std=std", "--target", TARGET, "--target-dir", join(targetDir, "cross")];
  run(["cargo", command, ...options, ...unoptimised, ...args], { env });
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
  rmSync(checkout, { recursive: true, force: true });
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
 * @param {string} workDir Outside the repository, since Wine puts a link to `/` in it, which other tools would follow.
 * @param {string[]} suites
 */
export async function testUnderWine(workDir, suites = SUITES) {
  const node = join(fromConda("node-windows", ["nodejs=22"], "win-64"), "node.exe");
  const env = { ...process.env, ...prepareWine(workDir), UNDER_WINE: "1" };
  const cwd = prepareCheckout(workDir);
  const files = readdirSync(join(cwd, "__test__"), { recursive: true, encoding: "utf8" }).sort();
  mkdirSync(logDir, { recursive: true });
  /** @type {string[]} */
  const failed = [];

  /** @param {string} file */
  async function runFile(file) {
    if (NEED_GIT.test(file)) return console.error(`${file}: not run, for want of git`);
    // Node under Wine cannot use a Linux pipe as a standard stream.
    const log = join(logDir, `${file.replaceAll("/", "-")}.log`);
    const stream = openSync(log, "w");
    const args = [node, "--test-reporter=tap", join("__test__", file)];
    const child = spawn("wine", args, { cwd, env, stdio: ["ignore", stream, stream], timeout: 1_800_000 });
    const [status] = await once(child, "exit");
    closeSync(stream);
    const counts = readFileSync(log, "utf8").match(/(?<=^# )(pass|fail|skipped) \d+/gm);
    console.error(`${file}: ${counts?.join(", ") ?? "did not finish"}`);
    if (status !== 0) failed.push(log);
  }

  for (const suite of suites) {
    const waiting = files.filter((file) => file.startsWith(suite) && file.endsWith(".test.js")).values();
    const runWaiting = async () => {
      for (const file of waiting) await runFile(file);
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, runWaiting));
  }
  if (failed.length > 0) fail(`Tests failed under Wine. See:\n${failed.join("\n")}`);
}
