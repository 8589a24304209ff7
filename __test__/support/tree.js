import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const TMPFS = 0x01021994;

/** The cache takes nothing from a file system in memory, which /tmp often is. /var/tmp is on a disk. */
const onDisk = statfsSync(tmpdir()).type === TMPFS ? "/var/tmp" : tmpdir();
const base = mkdtempSync(join(realpathSync.native(onDisk), "signal-grep-test-"));
process.on("exit", () => {
  try {
    rmSync(base, { recursive: true, force: true });
  } catch (error) {
    // Windows keeps what this process still has open, such as the lock on a directory of jobs.
    if (process.platform !== "win32") throw error;
  }
});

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

const EVICT = `
import os, sys
for directory, _, names in os.walk(sys.argv[1]):
    for name in names:
        path = os.path.join(directory, name)
        if os.path.isfile(path) and os.access(path, os.R_OK):
            file = os.open(path, os.O_RDONLY)
            os.posix_fadvise(file, 0, 0, os.POSIX_FADV_DONTNEED)
            os.close(file)`;

/** Drops a tree's clean pages from Linux's page cache. Node has no call for that, so it takes Python. */
export const evict = (directory) => execFileSync("python3", ["-c", EVICT, directory]);
