// What `changed` says, what it refuses, and what it leaves alone.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { cursor, search } from "../../index.js";
import { commit, git, isolateGit, repository } from "../support/git.js";
import { inProcess, numbered, paths, rejects } from "../support/library.js";
import { needsUnix } from "../support/system.js";
import { tree, write } from "../support/tree.js";

beforeEach(isolateGit);

const method = (name, ...body) => `  ${name}() {\n${body.map((line) => `    ${line};\n`).join("")}  }\n`;
const store = (...methods) => `class Store {\n${methods.join("\n")}}\n`;
const clone = (origin, ...options) => {
  const cwd = tree();
  git(cwd, "clone", ...options, pathToFileURL(origin).href, ".");
  return cwd;
};

function project() {
  const cwd = commit(repository(), {
    "src/store.ts": store(method("load", "use(1)"), method("drop", "gone()"), method("save", "use(2)", "log()")),
    "src/same.ts": "use(3);\n",
    "src/old.py": "def kept():\n    return 1\n",
    "gone.txt": "use(4)\n",
  });
  git(cwd, "mv", "src/old.py", "src/new.py");
  fs.rmSync(join(cwd, "gone.txt"));
  return write(cwd, {
    "src/store.ts": store(method("load", "use(5)"), method("save", "use(2)"), method("fresh", "other()")),
    "extra.py": "class Extra:\n    def inner(self):\n        use(6)\n",
  });
}

describe("with a pattern", () => {
  test("changed lines are marked in matches, context, summaries and later pages", async () => {
    const request = { cwd: project(), pattern: "use", changed: true };
    const { text } = await search(request);
    assert.match(text, /^Only files changed since HEAD; \+ marks a changed line\.\n3 matches in 2 files\./);
    assert.match(text, /\n3:\+ +use\(5\).*\n7: +use\(2\)/);
    assert.match((await search({ ...request, pattern: "load", context: 1 })).text, /\n2: +load.*\n3-\+ +use\(5\)/);
    assert.match((await search({ ...request, mode: "summary" })).text, /store\.ts \(2\) 3:\+ use\(5\)/);
    const first = await search({ ...request, limit: 1 });
    assert.match((await cursor({ cursor: first.cursor })).text, /\n3:\+ +use\(5\)/);
  });

  test("paths, globs and also narrow it further", async () => {
    const request = { cwd: project(), pattern: "use", changed: "HEAD" };
    assert.deepEqual(await paths({ ...request, path: "src" }), ["src/store.ts"]);
    assert.deepEqual(await paths({ ...request, path: "src/same.ts" }), []);
    assert.deepEqual(await paths({ ...request, glob: "*.py,*.go", assist: true }), ["extra.py"]);
    assert.deepEqual(await paths({ ...request, also: "Extra" }), ["extra.py"]);
    assert.equal((await paths({ ...request, changed: false })).length, 3);
  });
});

describe("without a pattern", () => {
  test("it lists the files and the symbols that changed", async () => {
    const { text, totalFiles } = await search({ cwd: project(), changed: "main" });
    const [totals, ...rows] = text.split("\n");
    assert.match(totals, /^4 files changed since the merge base with main \([0-9a-f]{8}\)\.$/);
    assert.deepEqual(rows.with(4, rows[4].replace(/, \+\d -\d/, "")), [
      "extra.py (untracked)",
      "  Extra 1-3",
      "gone.txt (deleted, +0 -1)",
      "src/new.py (renamed from src/old.py)",
      "src/store.ts (modified)",
      "  Store.load 2-4, Store.save 6-8, Store.fresh 10-12 (added), Store.drop (deleted)",
    ]);
    assert.equal(totalFiles, 4);
  });

  test("a type is not taken for its impl block", async () => {
    const cwd = commit(repository(), { "a.rs": "struct A;\n" });
    write(cwd, { "a.rs": "struct A;\nimpl A {\n}\n" });
    const [{ symbols }] = (await search({ cwd, changed: true })).changes;
    assert.deepEqual(
      symbols.map(({ status, symbol }) => [status, symbol.kind]),
      [["added", "impl"]],
    );
  });

  test(
    "it names nothing outside the scope, and reads no link or ignored file",
    needsUnix("Unix links in git"),
    async () => {
      const cwd = project();
      assert.deepEqual(await paths({ cwd: join(cwd, "src"), changed: true }), ["new.py", "store.ts"]);
      assert.deepEqual(await paths({ cwd, changed: true, exclude: "src", type: "txt" }), ["gone.txt"]);
      write(cwd, { ".ignore": "extra.py\n" });
      fs.symlinkSync(join(tree({ "secret.py": "def secret(): pass\n" }), "secret.py"), join(cwd, "link.py"));
      const { text } = await search({ cwd, changed: true, hidden: false });
      assert.match(text, /HEAD\.\nextra\.py \(untracked\)\ngone.*\nlink\.py \(untracked\)\nsrc/);
    },
  );

  test("a long list keeps its total and says what is left out", async () => {
    const cwd = repository(Object.fromEntries(numbered(600, (n) => [`file${n}.txt`, ""])));
    const page = await search({ cwd, changed: true });
    assert.deepEqual([page.totalFiles, page.hasMore, page.text.length <= 8000], [600, true, true]);
    assert.ok(page.text.endsWith(`Shown ${page.changes.length} of 600. Narrow with path or glob.`));
  });

  test("line endings that git converts are no change, and a binary file has no lines", async () => {
    const cwd = commit(repository(), {
      ".gitattributes": "*.txt text\n*.lock -diff\n",
      "a.txt": "a\n",
      b: "\0",
      "c.lock": "",
    });
    write(cwd, { "a.txt": "a\r\n", b: "\0\n\0", "c.lock": "c\n" });
    assert.match(
      (await search({ cwd, changed: true })).text,
      /^2 files.*\nb \(modified\)\nc\.lock \(modified, \+1 -0\)$/,
    );
  });
});

describe("unusual working trees", () => {
  const statuses = async (cwd, changed = true) =>
    (await search({ cwd, changed })).changes.map(({ path, status }) => `${path} ${status}`);

  test("a conflict, in a repository of SHA-256 with a split index", async () => {
    const cwd = commit(repository({}, "--object-format=sha256"), { a: "base\n", b: "" });
    git(cwd, "update-index", "--split-index");
    git(cwd, "branch", "topic");
    commit(cwd, { a: "ours\n" });
    git(cwd, "switch", "topic");
    commit(cwd, { a: "theirs\n" });
    assert.throws(() => git(cwd, "merge", "main"));
    const { matches } = await search({ cwd, changed: true, pattern: "ours|theirs" });
    assert.deepEqual(
      matches.map(({ text, changed }) => [text, changed]),
      [
        ["theirs", undefined],
        ["ours", true],
      ],
    );
  });

  test("what a sparse checkout leaves out is not deleted", async () => {
    const cwd = commit(repository(), { "in/a": "", "out/b": "" });
    git(cwd, "sparse-checkout", "set", "--sparse-index", "in");
    assert.deepEqual(await statuses(write(cwd, { "in/a": "a" })), ["in/a modified"]);
  });

  test("a change of mode or of type", needsUnix("file modes"), async () => {
    const cwd = commit(repository(), { link: "a\n", mode: "b\n" });
    fs.rmSync(join(cwd, "link"));
    fs.symlinkSync("mode", join(cwd, "link"));
    fs.chmodSync(join(cwd, "mode"), 0o755);
    assert.deepEqual(await statuses(cwd), ["link modified", "mode modified"]);
  });

  test("a new repository inside, and a submodule that lacks its earlier commit", async () => {
    const cwd = commit(repository());
    git(cwd, "clone", commit(repository(), { a: "" }), "sub");
    assert.deepEqual(await statuses(cwd), ["sub/a untracked"]);
    commit(cwd);
    assert.deepEqual(await statuses(cwd), []);
    assert.deepEqual(await statuses(cwd, "HEAD~1"), ["sub added", "sub/a untracked"]);
    git(cwd, "update-index", "--cacheinfo", `160000,${"1".repeat(40)},sub`);
    git(cwd, "commit", "-m", "unknown");
    assert.match(
      (await search({ cwd, changed: true })).text,
      /at sub could not be compared.*\nsub \(modified\)\nsub\/a/,
    );
  });
});

test("what cannot be compared is a clear error", async () => {
  const cwd = project();
  const refuses = (options, message) => rejects(search({ cwd, ...options }), "INVALID_REQUEST", message);
  await refuses({ cwd: tree(), changed: true }, /needs a git repository/);
  await refuses({ changed: "master" }, /"master" is not a revision of this repository\. "main" is one/);
  await refuses({ changed: "HEAD:gone.txt" }, /is not a revision/);
  await refuses({ changed: "main..HEAD" }, /is not a revision/);
  for (const changed of ["--output=x", "-p", "", "a\0b"]) await refuses({ changed }, /takes a git revision/);
  await refuses({ cwd: repository(), changed: "main" }, /no commit yet/);

  git(cwd, "switch", "-c", "topic");
  commit(cwd);
  const shallow = clone(cwd, "--depth=1", "--no-single-branch");
  await refuses({ cwd: shallow, changed: "origin/main" }, /no merge base in this shallow clone/);
  await refuses({ cwd: shallow, changed: "main" }, /"origin\/main" is one/);
  const body = `console.log(JSON.stringify(await grep.search({ changed: true }).catch((error) => error.message)))`;
  assert.match(inProcess(body, { cwd, env: { PATH: "" } }), /needs git, which is not on PATH/);
});

describe("the repository", needsUnix("a Unix shell"), () => {
  const state = (cwd) =>
    fs.readdirSync(cwd, { recursive: true }).map((path) => {
      const { ino, size, mtimeMs } = fs.lstatSync(join(cwd, path));
      return [path, ino, size, mtimeMs];
    });

  test("is not written to, and no program that it configures is run", async () => {
    const files = {
      ".gitattributes": "*.ts filter=a=b diff=x\n*.py filter=p diff=y\n",
      "a.ts": "a\n",
      "b.py": "b\n",
      same: "",
    };
    const cwd = commit(repository(), files);
    git(cwd, "submodule", "add", commit(repository(), files), "sub");
    commit(cwd);
    const log = join(tree(), "log");
    const spy = join(tree({ spy: `#!/bin/sh\necho "$0 $1" >> '${log}'\nexit 1\n` }), "spy");
    fs.chmodSync(spy, 0o755);
    const hooks = tree();
    for (const hook of ["post-index-change", "reference-transaction"]) fs.symlinkSync(spy, join(hooks, hook));
    const programs = ["core.fsmonitor", "core.pager", "pager.diff-index", "pager.ls-files", "diff.external"];
    programs.push("filter.a=b.clean", "filter.p.process", "diff.x.textconv", "diff.y.command");
    for (const top of [cwd, join(cwd, "sub")]) {
      write(top, { "a.ts": "needle\n", "b.py": "needle\n" });
      fs.utimesSync(join(top, "same"), 1, 1);
      for (const key of programs) git(top, "config", key, `${spy} ${key}`);
      git(top, "config", "core.hooksPath", hooks);
      git(top, "config", "filter.p.required", "true");
      git(top, "config", "core.untrackedCache", "true");
    }

    const before = state(cwd);
    for (const pattern of ["needle", undefined]) {
      assert.deepEqual(await paths({ cwd, pattern, changed: true }), ["a.ts", "b.py", "sub/a.ts", "sub/b.py"]);
    }
    assert.deepEqual([state(cwd), fs.existsSync(log)], [before, false]);
    assert.throws(() => git(cwd, "diff"));
    assert.match(fs.readFileSync(log, "utf8"), /fsmonitor[\s\S]*filter/, "git itself does run them");
  });

  test("gains no objects from a sparse index, even one that git has to expand", async () => {
    const cwd = join(tree(), 'a:"b');
    fs.renameSync(commit(repository(), { "in/a": "", "out/b": "" }), cwd);
    git(cwd, "sparse-checkout", "set", "--sparse-index", "in");
    git(write(cwd, { "in/a": "a" }), "add", "in/a");
    const before = state(cwd);
    assert.deepEqual([await paths({ cwd, changed: true }), state(cwd)], [["in/a"], before]);

    const names = () => fs.readdirSync(join(cwd, ".git"), { recursive: true });
    const namesBefore = names();
    write(cwd, { "out/b": "b" });
    assert.deepEqual([await paths({ cwd, changed: true }), names()], [["in/a", "out/b"], namesBefore]);
  });

  test("is the one at the path, whatever the environment or core.worktree names", async () => {
    const [cwd, other] = [project(), commit(repository(), { other: "" })];
    git(cwd, "config", "core.worktree", other);
    Object.assign(process.env, { GIT_DIR: join(other, ".git"), GIT_INDEX_FILE: join(other, ".git/index") });
    assert.deepEqual(await paths({ cwd, changed: true }), ["extra.py", "gone.txt", "src/new.py", "src/store.ts"]);
  });

  test("fetches nothing if it is a partial clone, and the reply says what that costs", async () => {
    const origin = commit(commit(repository(), { a: "old\n", b: "needle\n" }), { a: "needle\n" });
    git(origin, "config", "uploadpack.allowFilter", "true");
    const cwd = clone(origin, "--filter=blob:none");
    const before = state(cwd);
    const { text, files } = await search({ cwd, pattern: "needle", changed: "HEAD~1" });
    assert.deepEqual([files, state(cwd)], [[{ path: "a", count: 1 }], before]);
    assert.match(text, /changed lines are unknown/);
  });

  test("cannot hold a call past its timeout, or leave git running", async () => {
    const cwd = project();
    const fifo = join(cwd, ".git/index");
    fs.rmSync(fifo);
    execFileSync("mkfifo", [fifo]);
    await rejects(search({ cwd, changed: true, timeoutMs: 300, graceMs: 60_000 }), "ABORTED");
    // A FIFO opens for writing in this way only while some process is reading it.
    assert.throws(() => fs.openSync(fifo, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK), { code: "ENXIO" });
  });
});
