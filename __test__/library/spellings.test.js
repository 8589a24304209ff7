// Every argument is tried as written first, and one path has one meaning however it is spelled.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { cursor, glob, inspect, search } from "../../index.js";
import { randomFiles } from "../support/generate.js";
import { paths } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { needsLinks } from "../support/system.js";
import { tree } from "../support/tree.js";

const all = (...names) => Object.fromEntries(names.map((name) => [name, "needle\n"]));
const found = (cwd, options) => paths({ cwd, pattern: "needle", assist: true, ...options });

test("a glob with a space or a comma is first taken whole", async () => {
  const cwd = tree(all("a deep research.md", "x/My Docs/b.md", "research.txt", "one,two.txt", "one", "c.md"));
  for (const [pattern, expected] of [
    ["*deep research*", ["a deep research.md"]],
    ["**/My Docs/*.md", ["x/My Docs/b.md"]],
    ["one,*.txt", ["one,two.txt"]],
  ]) {
    assert.deepEqual(await found(cwd, { glob: pattern }), expected);
    assert.deepEqual((await glob({ cwd, pattern, assist: true })).paths, expected);
    const rest = (await found(cwd)).filter((path) => !expected.includes(path));
    assert.deepEqual(await found(cwd, { exclude: pattern }), rest);
  }
  assert.deepEqual(await found(cwd, { exclude: "*.md,*.txt" }), ["one"]);
  const mixed = await search({ cwd, pattern: "needle", glob: ["one", "c.md,research.*"], assist: true });
  assert.match(mixed.text, /^1 match in 1 file.\nThe glob .* As a list it is \["c.md","research.\*"\]/);
});

test("a search states the repair of its glob", async () => {
  const page = await search({ cwd: tree(all("app/src/a.ts")), pattern: "needle", glob: "src/*.ts", assist: true });
  assert.match(page.text, /^No file matches the glob as written; used `\*\*\/src\/\*.ts`.\n1 match in 1 file/);
});

test("? and a class stand for one character", async () => {
  const cwd = tree(all("é.md", "ж.md", "ab.md", "日本.md"));
  for (const [pattern, expected] of [
    ["[éü].md", ["é.md"]],
    ["?.md", ["é.md", "ж.md"]],
    ["??.md", ["ab.md", "日本.md"]],
    ["[!é].md", ["ж.md"]],
    ["[а-я].md", ["ж.md"]],
  ]) {
    assert.deepEqual(await found(cwd, { glob: pattern, assist: false }), expected, pattern);
  }
});

/** Checks that `directory`, which is some spelling of `shown`, means the same in every argument. */
async function assertMeans(cwd, directory, shown) {
  const [inside, options] = [[`${shown}/a.txt`], { assist: false }];
  assert.deepEqual(await found(cwd, { ...options, glob: `${directory}/*.txt` }), inside);
  assert.deepEqual(await found(cwd, { ...options, exclude: `${directory}/**` }), ["other.txt"]);
  assert.deepEqual(await found(cwd, { ...options, exclude: `${directory}/a.txt` }), ["other.txt"]);
  assert.deepEqual(await found(cwd, { ...options, path: directory, exclude: `${shown}/*` }), []);
  assert.equal((await found(cwd, { ...options, path: directory })).length, 1);
  assert.equal((await glob({ cwd, pattern: `${directory}/*` })).totalFiles, 1);
  const page = await search({ cwd, pattern: "needle" });
  const chosen = await cursor({ cursor: page.cursor, path: directory });
  assert.deepEqual(
    chosen.files.map(({ path }) => path),
    inside,
  );
  assert.match((await inspect({ cwd, targets: [{ path: `${directory}/a.txt`, line: 1 }] })).text, /1: needle/);
}

describe("one meaning", () => {
  test("through a link to the working directory, or within it", needsLinks, async () => {
    const cwd = tree(all("dist/a.txt", "other.txt"));
    const alias = join(tree(), "alias");
    symlinkSync(cwd, alias);
    symlinkSync("dist", join(cwd, "out"));
    for (const directory of [join(alias, "dist"), join(cwd, "dist"), "./dist", "dist/../dist", "out"]) {
      for (const from of [cwd, alias]) await assertMeans(from, directory, "dist");
    }
    assert.deepEqual(await found(cwd, { path: join(alias, "dist") }), ["dist/a.txt"]);
  });

  test("composed or decomposed", async () => {
    const forms = ["NFC", "NFD"].map((form) => "résumé/한글".normalize(form));
    for (const [onDisk, typed] of [forms, forms.toReversed()]) {
      await assertMeans(tree(all(`${onDisk}/a.txt`, "other.txt")), typed, onDisk);
    }
  });
});

test("assist never fails a glob that works, nor changes one that selects files", async () => {
  const pieces = ["*", "**/", "src/", "deep/", "read me", " ", ",", "*.ts", "*.md", ".js", "[id]", "{a,b}", "?", "A"];
  let selecting = 0;
  for (let seed = 0; seed < rounds(10); seed++) {
    const random = seeded(seed);
    const cwd = tree(randomFiles(random));
    const randomGlob = () => [random.pick(pieces), ...random.some(2, () => random.pick(pieces))].join("");
    for (let round = 0; round < 60; round++) {
      const globs = [randomGlob(), ...random.some(1, randomGlob)];
      if (globs.some((each) => each.trim() === "")) continue;
      const calls = [
        async (assist) => paths({ cwd, pattern: ".", glob: globs, assist }),
        async (assist) => (await glob({ cwd, pattern: globs[0], assist })).paths,
      ];
      for (const call of calls) {
        const [written, assisted] = [await call(false), await call(true)];
        if (written.length === 0) continue;
        assert.deepEqual(assisted, written, JSON.stringify(globs));
        selecting++;
      }
    }
  }
  assert.ok(selecting > rounds(100), `${selecting}`);
});
