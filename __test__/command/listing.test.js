import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { numbered } from "../support/library.js";
import { needsGit, needsLinux, needsUnix } from "../support/system.js";
import { tree, write } from "../support/tree.js";
import { linesOf, run, shell } from "./support.js";

const LINES = 60_000;
const large = tree({ "a.txt": "hit\nbetween\n".repeat(LINES), "z.txt": "hit\n" });

test("--json, -c and -l go past the lines that a search keeps by default", () => {
  const records = linesOf(run(large, ["--json", "-C1", "hit"]).stdout).map(JSON.parse);
  assert.deepEqual(
    records.map(({ type, path, line }) => `${type} ${path}:${line}`),
    [...numbered(2 * LINES, (line) => `${line % 2 ? "match" : "context"} a.txt:${line}`), "match z.txt:1"],
  );
  assert.equal(run(large, ["-c", "hit"]).stdout, `a.txt:${LINES}\nz.txt:1\n`);
  assert.equal(run(large, ["-l0", "hit"]).stdout, "a.txt\0z.txt\0");
});

test("--json has the whole of a long line, and every occurrence", () => {
  const text = `😀${"hit ".repeat(5000)}`;
  const record = JSON.parse(run(tree({ "a.txt": text }), ["--json", "hit"]).stdout);
  const ranges = numbered(5000, (n) => ({ start: 4 * n - 2, end: 4 * n + 1 }));
  assert.deepEqual(record, { type: "match", path: "a.txt", line: 1, text, ranges });
});

test("any number of paths may be named, and files come in path order", () => {
  const names = numbered(600, (n) => `${String(n).padStart(3, "0")}.txt`);
  const cwd = tree(Object.fromEntries(names.map((name, place) => [name, "hit\n".repeat(1 + (place % 3))])));
  assert.deepEqual(linesOf(run(cwd, ["-l", "hit"]).stdout), names);
  assert.deepEqual(linesOf(run(cwd, ["-l", "hit", ...names]).stdout), names);
  assert.equal(linesOf(run(cwd, ["hit", ...names]).stdout).length, 1200);
});

test("a file that cannot be searched to its end is named, and the status is 2", () => {
  const cwd = tree({ "good.txt": "aab\n", "hard.txt": `${"a".repeat(60)}cb\n` });
  const { status, stdout, stderr } = run(cwd, ["-l", "^(a|aa)+\\1b"]);
  assert.deepEqual([status, stdout], [2, "good.txt\n"]);
  assert.match(stderr, /Could not search hard\.txt/);
});

test("a closed pipe ends it quietly", needsUnix("a Unix shell"), () => {
  const { status, stdout, stderr } = shell(large, "signal-grep --all hit | head -1");
  assert.deepEqual([status, stdout, stderr], [0, "a.txt:1:hit\n", ""]);
});

test("output that cannot be written is an error", needsLinux("/dev/full"), () => {
  const { status, stderr } = shell(large, "signal-grep -l hit > /dev/full");
  assert.equal(status, 2);
  assert.match(stderr, /ENOSPC/);
});

test("piped input is searched in place of the files, and no copy is left", needsUnix("a Unix shell"), () => {
  const TMPDIR = tree();
  const outcome = (line) => {
    const { status, stdout } = shell(large, line, { TMPDIR });
    return [status, stdout];
  };
  assert.deepEqual(outcome("printf 'a hit\\nmiss\\n' | signal-grep hit"), [0, "a hit\n"]);
  assert.deepEqual(outcome("signal-grep -c hit < z.txt"), [0, "1\n"]);
  assert.deepEqual(outcome("true | signal-grep -l hit"), [1, ""]);
  assert.deepEqual(outcome("signal-grep -l hit z.txt < a.txt"), [0, "z.txt\n"]);
  assert.deepEqual(readdirSync(TMPDIR), []);
});

test("--also and --changed narrow the files", needsGit, () => {
  const cwd = tree({ "a.ts": "open\nclose()\n", "b.ts": "open\n", "c.ts": "open\n" });
  const git = (...args) => execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], { cwd });
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("commit", "-q", "-m", "Start");
  assert.equal(run(cwd, ["-lF", "-e", "open", "-e", "x(", "--also", "close()"]).stdout, "a.ts\n");
  assert.equal(run(cwd, ["open", "--changed"]).status, 1);

  write(cwd, { "b.ts": "open\nopen again\n" });
  for (const args of [
    ["-l", "open", "--changed"],
    ["--changed", "-l", "open"],
    ["-l", "--changed", "main"],
  ]) {
    const { status, stdout } = run(cwd, args);
    assert.deepEqual([status, stdout], [0, "b.ts\n"]);
  }
  assert.match(run(cwd, ["--changed"]).stdout, /b\.ts \(modified/);
  assert.equal(JSON.parse(run(cwd, ["--json", "--changed"]).stdout).status, "modified");
  assert.equal(JSON.parse(run(cwd, ["--json", "again", "--changed"]).stdout).changed, true);
});

test("a listing that is too large fails, rather than come out short", () => {
  const cwd = tree({ "a.txt": `hit${" ".repeat(2 ** 20)}\n`.repeat(130) });
  const { status, stdout, stderr } = run(cwd, ["--json", "hit"]);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /130 lines match, which is too much/);
  assert.equal(run(cwd, ["-c", "hit"]).stdout, "a.txt:130\n");
});
