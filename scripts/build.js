// Builds the addon in place. `--dev` trades run speed for a quick build.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { root, typeDefDir } from "./paths.js";

const dev = process.argv.includes("--dev");
const library =
  { darwin: "libsignal_grep.dylib", win32: "signal_grep.dll" }[String(process.platform)] ?? "libsignal_grep.so";

mkdirSync(typeDefDir, { recursive: true });
execFileSync("cargo", ["build", "--locked", "--target-dir", "target", ...(dev ? [] : ["--release"])], {
  cwd: root,
  stdio: ["ignore", process.stderr, process.stderr],
  env: { ...process.env, NAPI_TYPE_DEF_TMP_FOLDER: typeDefDir },
});

// Writing over a binary that a running process has loaded would crash it.
const staged = join(root, "target", "signal-grep.node");
copyFileSync(join(root, "target", dev ? "debug" : "release", library), staged);
renameSync(staged, join(root, "signal-grep.node"));
