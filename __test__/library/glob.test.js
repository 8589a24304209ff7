import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { glob, removeSpills } from "../../index.js";
import { rejects } from "../support/library.js";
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
    text: `6 files, oldest first.\n${byAge.join("\n")}`,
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
