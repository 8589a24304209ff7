// Builds the addon in place. `--dev` trades run speed for a quick build.
// A git install runs this without development dependencies, so it may import none.
import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { compile, requireToolchain } from "./cargo.js";
import { binaryName, root } from "./paths.js";

requireToolchain();
const library = compile({ dev: process.argv.includes("--dev") });

// Writing over a binary that a running process has loaded would crash it.
const staged = join(root, `staged-${binaryName}`);
copyFileSync(library, staged);
renameSync(staged, join(root, binaryName));

// TypeScript reads a declaration file as ESM or CommonJS by its extension, so `require` needs its own.
copyFileSync(join(root, "index.d.ts"), join(root, "index.d.cts"));
