import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, targetDir, typeDefDir } from "./paths.js";
import { fail, probe, run } from "./run.js";

/** Says in one message everything that the build lacks. */
export function requireToolchain() {
  const needed = /^rust-version = "(.+)"/m.exec(readFileSync(join(root, "Cargo.toml"), "utf8"))?.[1] ?? "";
  const found = probe(["cargo", "--version"])?.split(/\s/)[1];
  const missing = [];
  if (!found || found.localeCompare(needed, "en", { numeric: true }) < 0) {
    missing.push(
      `Rust ${needed} or newer (${found ? `found cargo ${found}` : "found no cargo"}): see https://rustup.rs`,
    );
  }
  // On Windows rustup sets up the compiler, and cargo finds it without PATH.
  if (process.platform !== "win32" && !process.env.CC && probe(["cc", "--version"]) === undefined) {
    const how = process.platform === "darwin" ? "run `xcode-select --install`" : "install gcc or clang";
    missing.push(`a C compiler (found no cc): ${how}`);
  }
  if (missing.length === 0) return;
  const list = missing.map((item) => `  - ${item}\n`).join("");
  fail(`Building Signal Grep from source needs:\n${list}Then run the same command again.`);
}

/**
 * Compiles the addon and returns the library's path.
 * @param {{ command?: string, dev?: boolean, os?: string, target?: string, glibc?: string }} options
 */
export function compile({ command = "build", dev = false, os = process.platform, target, glibc }) {
  const profile = dev ? [] : ["--release"];
  const cross = target ? ["--target", glibc ? `${target}.${glibc}` : target] : [];
  mkdirSync(typeDefDir, { recursive: true });
  run(["cargo", command, "--locked", "--target-dir", targetDir, ...profile, ...cross], {
    env: { NAPI_TYPE_DEF_TMP_FOLDER: typeDefDir },
  });
  const library = { darwin: "libsignal_grep.dylib", win32: "signal_grep.dll" }[os] ?? "libsignal_grep.so";
  return join(targetDir, target ?? "", dev ? "debug" : "release", library);
}
