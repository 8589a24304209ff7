import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const targetDir = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const typeDefDir = join(root, "target", "type-defs");
export const toolsDir = join(root, ".tools");
export const distDir = join(root, "dist");
export const binaryName = "signal-grep.node";
