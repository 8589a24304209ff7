import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const base = mkdtempSync(join(realpathSync(tmpdir()), "signal-grep-test-"));
process.on("exit", () => rmSync(base, { recursive: true, force: true }));

/** Writes `{path: content}` under `root`. A path that ends in a slash is a directory. */
export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(path.endsWith("/") ? join(root, path) : dirname(join(root, path)), { recursive: true });
    if (!path.endsWith("/")) writeFileSync(join(root, path), content);
  }
  return root;
}

/** A new directory that holds `files` and is removed at exit. */
export const tree = (files = {}) => write(mkdtempSync(join(base, "t")), files);
