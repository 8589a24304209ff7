import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/paths.js";
import { tree } from "../support/tree.js";

const cwd = tree({ "a.txt": "needle \x1b[2J\x9b\n", "b.md": "--flag\n" });
const run = (...args) => spawnSync(process.execPath, [join(root, "bin/signal-grep.js"), ...args], { encoding: "utf8" });

test("prints what a model would see, with no control characters", () => {
  const { status, stdout } = run("needle\\|--flag", cwd, "-g", "*.txt");
  assert.equal(status, 0);
  assert.match(stdout, /\n1 match in 1 file.\na.txt\n1: needle \uFFFD\[2J\uFFFD \{#1\}\n/);
  assert.equal(run("--", "--flag", cwd).status, 0);
});

test("exits 1 with no match, and 2 with the cause of an error", () => {
  assert.equal(run("absent", cwd).status, 1);
  for (const [args, cause] of [
    [[], /Usage/],
    [["x", join(cwd, "gone")], /gone/],
    [["x", "-C", "many"], /--context/],
    [["x", "--nope"], /--nope/],
  ]) {
    const { status, stderr } = run(...args);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});
