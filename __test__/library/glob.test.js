import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { glob, removeSpills } from "../../index.js";
import { numbered, rejects } from "../support/library.js";
import { needsLinks } from "../support/system.js";
import { tree } from "../support/tree.js";

const byAge = ["src/b.ts", ".hidden/h.ts", "a.ts", "dist/old.ts", "src/deep/c.ts", "dist/new.ts"];
const cwd = tree({
  ".gitignore": "dist",
  ".git/x.ts": "",
  "readme.md": "",
  ...Object.fromEntries(byAge.map((path) => [path, ""])),
});
for (const [age, path] of byAge.entries()) fs.utimesSync(join(cwd, path), 1000 + age, 1000 + age);
const find = async (options) => (await glob({ cwd, pattern: "*.ts", ...options })).paths;

test("lists hidden and ignored files, oldest first, and no version-control internals", async () => {
  assert.deepEqual(await glob({ cwd, pattern: "*.ts" }), {
    text: `6 files, oldest first.\nsrc/b.ts\n.hidden/h.ts\na.ts\nsrc/deep/c.ts\ndist/old.ts (ignored)\ndist/new.ts (ignored)`,
    paths: byAge,
    totalFiles: 6,
    complete: true,
  });
  assert.deepEqual(
    await find({ noIgnore: false }),
    byAge.filter((path) => !path.startsWith("dist")),
  );
  assert.deepEqual(await find({ path: "src", pattern: "deep/*" }), ["src/deep/c.ts"]);
  assert.match((await glob({ cwd, pattern: "*.rs" })).text, /^No files match/);
});

test("past the limit, files that are not ignored come first, then the newest", async () => {
  assert.deepEqual(await find({ limit: 2 }), ["a.ts", "src/deep/c.ts"]);
  assert.deepEqual(
    await find({ limit: 5 }),
    byAge.filter((path) => path !== "dist/old.ts"),
  );
  const cut = await glob({ cwd, pattern: "*.ts", limit: 2, spill: true });
  assert.deepEqual(
    [cut.complete, cut.totalFiles, fs.readFileSync(cut.spillPath, "utf8")],
    [false, 6, `${byAge.join("\n")}\n`],
  );
  removeSpills();
});

test("a named file is listed only if it matches", async () => {
  assert.deepEqual([await find({ path: "a.ts" }), await find({ path: "readme.md" })], [["a.ts"], []]);
});

test("assist repairs the pattern and the path", async () => {
  assert.deepEqual(await find({ pattern: 'b.ts,c.ts"', path: "@src", assist: true }), ["src/b.ts", "src/deep/c.ts"]);
  await rejects(find({ path: "scr", assist: true }), "PATH_NOT_FOUND", /Nearest: src/);
  await rejects(find({ pattern: "" }), "INVALID_PATTERN");
});

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const ask = (cwd, pattern) => glob({ cwd, pattern, assist: true });

test("a link to a file is listed, and one to a directory is followed if the glob names it", needsLinks, async () => {
  const cwd = tree(empty("AGENTS.md", "real/a.txt"));
  fs.symlinkSync("AGENTS.md", join(cwd, "CLAUDE.md"));
  fs.symlinkSync("real", join(cwd, "link"));
  fs.symlinkSync(tree(empty("secret.rs")), join(cwd, "outside"));
  assert.deepEqual((await ask(cwd, "*.md")).paths.sort(), ["AGENTS.md", "CLAUDE.md"]);
  assert.deepEqual((await ask(cwd, "link/*")).paths, ["link/a.txt"]);
  for (const pattern of ["*.rs", "outside/*.rs"]) {
    const { paths, text } = await ask(cwd, pattern);
    assert.deepEqual(paths, []);
    assert.match(text, /not followed: link, outside\./);
  }
});

test("a glob that selects nothing is repaired, and says so", async () => {
  const cwd = tree(empty("roadmap.md", "app/.github/workflows/ci.yml", "{rule}-one.md", "Deep Notes.txt"));
  for (const [pattern, path, statement] of [
    ["ROADMAP.md", "roadmap.md", "`ROADMAP.md`, ignoring case"],
    [".github/workflows/*.yml", "app/.github/workflows/ci.yml", "`**/.github/workflows/*.yml`"],
    [".GitHub/*/CI.yml", "app/.github/workflows/ci.yml", "`**/.GitHub/*/CI.yml`, ignoring case"],
    ["{rule}*.md", "{rule}-one.md", "`[{]rule[}]*.md`"],
    ["*deep notes*", "Deep Notes.txt", "`*deep notes*`, ignoring case"],
  ]) {
    const { paths, text } = await ask(cwd, pattern);
    assert.deepEqual([paths, text.split("\n")[0]], [[path], `No file matches the glob as written; used ${statement}.`]);
    assert.deepEqual((await glob({ cwd, pattern })).paths, []);
  }
});

test("directories that match are named, unless their files are listed", async () => {
  const cwd = tree(empty("packages/a/x.ts", "packages/b/y.ts", "apps/web/z.ts", "apps/README.md"));
  assert.match((await ask(cwd, "packages/*")).text, /\nDirectories: packages\/a\/, packages\/b\/$/);
  assert.match((await ask(cwd, "apps/*")).text, /^1 file.*\napps\/README.md\nDirectories: apps\/web\/$/);
  assert.doesNotMatch((await ask(cwd, "packages/**")).text, /Directories/);
});

test("the project's files come first, and many ignored ones are counted by directory", async () => {
  const ignored = [...numbered(150, (n) => `deps/p${n}/a.md`), ...numbered(6, (n) => `trees/w${n}/docs/guide.md`)];
  const cwd = tree({ ".gitignore": "deps\ntrees\n", ...empty("docs/guide.md", ...ignored) });
  const { text, totalFiles } = await ask(cwd, "**/*.md");
  assert.equal(totalFiles, 157);
  assert.match(text, /^157 files, oldest first.\ndocs\/guide.md\nAnd 156 ignored: deps\/ \(150\), trees\/ \(6\)\.$/);
  assert.match((await ask(cwd, "trees/*/docs/*")).text, /^6 files, all ignored, oldest first.\n(trees.*\n?){6}$/);
});

test("a list that overflows is rolled up by directory", async () => {
  const cwd = tree(empty(...numbered(120, (n) => `src/${n % 4 ? "core" : "ui"}/${n}.ts`), "a.ts"));
  assert.match(
    (await ask(cwd, "*.ts")).text,
    /^121 files: src\/core\/ \(90\), src\/ui\/ \(30\), \.\/ \(1\)\. The newest 100/,
  );
});
