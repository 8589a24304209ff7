import { mkdirSync, mkdtempSync, realpathSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const TMPFS = 0x01021994;

/** The cache takes nothing from a file system in memory, which /tmp often is. /var/tmp is on a disk. */
const onDisk = statfsSync(tmpdir()).type === TMPFS ? "/var/tmp" : tmpdir();
const base = mkdtempSync(join(realpathSync(onDisk), "signal-grep-test-"));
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
