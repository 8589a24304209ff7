// One file cannot sink a search, and extra work cannot sink an answer.
import assert from "node:assert/strict";
import { chmodSync, cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { search } from "../../index.js";
import { root } from "../../scripts/paths.js";
import { inProcess, numbered, rows } from "../support/library.js";
import { tree } from "../support/tree.js";

const ask = (cwd, pattern, options) => search({ cwd, pattern, assist: true, ...options });
const longLine = `foo${"x".repeat(9000)}\n`;

test("on a long line, occurrences are looked for only as far as they are shown", async () => {
  const users = JSON.stringify(numbered(50_000, (id) => ({ id, name: `user${id}` })));
  const cwd = tree({ "users.json": users });
  for (const options of [{}, { raw: true }]) {
    const page = await ask(cwd, "name.*admin|id", options);
    assert.deepEqual([page.totalMatches, page.matches[0].ranges.length >= 20], [1, true]);
    assert.ok(page.matches[0].ranges.length + page.occurrenceRangesOmitted < 100);
  }
  assert.equal((await ask(cwd, "id")).occurrenceRangesOmitted, 50_000 - 20);
});

test("a file that passes the backtracking engine's limits is left out and named", async () => {
  for (const [pattern, text] of [
    ["foo.*(?<!y)bar", `foo${"x".repeat(1_100_000)}ybar\nfoo bar\n`],
    ["^(a+)+\\1(?!$)(?<!a)|foo bar", `${"a".repeat(60)}\n`],
  ]) {
    const cwd = tree({ "a.txt": "foo bar\n", "hard.txt": text });
    for (const assist of [false, true]) {
      const page = await search({ cwd, pattern, assist });
      assert.deepEqual([rows(page), page.unread, page.skipped.tooLarge], [["a.txt:1:foo bar"], ["hard.txt"], 1]);
      assert.match(page.text, /hard.txt \(.*backtracking limit/);
    }
  }
});

test("a fallback's failure is its own", async () => {
  const cwd = tree({ "a.txt": `${longLine}${"short\n".repeat(20_000)}FOO y\n`, "b.txt": longLine });
  const page = await ask(cwd, ".*FOO(?!x)");
  assert.deepEqual([rows(page), page.unread], [["a.txt:20002:FOO y"], undefined]);
  assert.equal((await ask(cwd, ".*FOO(?!x)", { path: "b.txt" })).text, "No matches in 1 file.");
});

test("a slow fallback is dropped, and the answer as written stands", async () => {
  const cwd = tree({ "data.log": `${"a".repeat(16)}\n`.repeat(100_000) });
  assert.equal((await ask(cwd, "^(A+)+\\1(?<!A)")).text, "No matches in 1 file.");
});

test("files outside the search cannot fail it or hold it up", async () => {
  const ignored = tree({ ".gitignore": "dist", "dist/min.js": longLine });
  assert.match((await ask(ignored, ".*foo(?!x)")).text, /^No matches in 1 file/);
  const filtered = tree({ "a.ts": "code\n", "data.log": `${"a".repeat(16)}\n`.repeat(100_000) });
  assert.equal((await ask(filtered, "^(a+)+\\1(?<!a)", { glob: "*.ts" })).text, "No matches in 1 file.");
});

test("a comment in a pattern does not swallow the word boundary", async () => {
  const page = await search({ cwd: tree({ a: "foo\nfoo_\n" }), pattern: "(?x) foo (?!x) # why", word: true });
  assert.deepEqual(rows(page), ["a:1:foo"]);
});

const needsRoot = { skip: (process.platform !== "linux" || process.getuid() !== 0) && "needs prlimit, as root" };

test("with no thread to be had, loading throws", needsRoot, () => {
  // Root has no limit on threads, so the process becomes a user that has none of its own.
  const copy = tree();
  cpSync(join(root, "signal-grep.node"), join(copy, "copy.node"));
  for (const directory of [copy, join(copy, "..")]) chmodSync(directory, 0o755);
  const body = `process.setuid(64123);
    try { process.dlopen({ exports: {} }, "./copy.node"); } catch (error) { console.log(JSON.stringify(error.message)); }`;
  assert.match(inProcess(body, { cwd: copy, prefix: ["prlimit", "--nproc=1"] }), /could not start a thread.*ulimit -u/);
});

test("a file that is slow to parse still gives its match", async () => {
  const cwd = tree({ "a.py": `def rare():\n    return 1\n${"    # a comment\n".repeat(8000)}` });
  const page = await search({ cwd, pattern: "rare", assist: true, timeoutMs: 4000 });
  assert.deepEqual(rows(page), ["a.py:1:def rare():"]);
});
