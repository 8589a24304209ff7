// Further patterns that a file must hold, and patterns that imply `multiline`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { rgPath } from "@vscode/ripgrep";
import { cursor, search } from "../../index.js";
import { randomFiles, randomPattern } from "../support/generate.js";
import { CACHE_MODES, lines, linesInEveryMode, paths, rejects, warm } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { tree } from "../support/tree.js";

/** The number of matching lines in each file. */
function ripgrepCounts(cwd, pattern, flags) {
  const args = ["--no-config", "--count", "--null", "--crlf", "--hidden", "--glob=!.git", ...flags, "--", pattern, "."];
  const { stdout, stderr, status } = spawnSync(rgPath, args, { cwd, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
  const rows = [...stdout.matchAll(/\.[\\/]([^\0]+)\0(\d+)\r?\n/g)];
  return new Map(rows.map(([, path, count]) => [path.replaceAll("\\", "/"), Number(count)]));
}

test("generated trees give the files and counts of a ripgrep pipeline, cold and warm", async () => {
  let [kept, dropped] = [0, 0];
  for (let seed = 0; seed < rounds(12); seed++) {
    const random = seeded(seed);
    const cwd = tree(randomFiles(random));
    if (seed % 2) await warm({ cwd, cache: "watch" });
    for (let round = 0; round < 10; round++) {
      const [pattern, ...also] = [0, 1, ...random.some(1, () => 2)].map(() => randomPattern(random));
      const word = random.chance(0.2);
      const flags = ["--smart-case", ...(word ? ["--word-regexp"] : [])];
      const [alone, ...others] = [pattern, ...also].map((each) => ripgrepCounts(cwd, each, flags));
      const expected = new Map([...alone].filter(([path]) => others.every((other) => other.has(path))));
      const total = [...expected.values()].reduce((sum, count) => sum + count, 0);
      for (const cache of CACHE_MODES) {
        const page = await search({ cwd, pattern, also, word, cache, raw: true });
        const found = new Map(page.files.map(({ path, count }) => [path, count]));
        assert.deepEqual(
          [found, page.totalMatches, page.totalFiles],
          [expected, total, expected.size],
          `seed ${seed}, ${cache}: ${pattern} also ${also}`,
        );
      }
      kept += expected.size;
      dropped += alone.size - expected.size;
    }
  }
  assert.ok(kept > rounds(50) && dropped > rounds(50), `only ${kept} files were kept and ${dropped} dropped`);
});

test("the patterns may lie in different blocks and spans of a large file", async () => {
  const filler = "filler filler filler filler filler\n".repeat(70_000);
  const cwd = tree({
    after: `needle\n${filler}thread\nend\n`,
    before: `thread\nend\n${filler}needle\n`,
    needle: `needle\n${filler}`,
    thread: `${filler}thread\n`,
  });
  const expected = ["after:1:needle", "before:70003:needle"];
  assert.deepEqual(await linesInEveryMode({ cwd, pattern: "needle", also: "thread" }), expected);
  assert.deepEqual(await lines({ cwd, pattern: "needle", also: "thread\\nend", multiline: true }), expected);
  for (const cache of CACHE_MODES) {
    const first = await lines({ cwd, path: "after", pattern: "needle", also: "thread", stopAfter: 1, cache });
    assert.deepEqual(first, ["after:1:needle"]);
  }
});

const cwd = tree({ "a.ts": "open(file);\nApiToken\nopen again\n", "b.ts": "open\nclose\n", "c.ts": "close\n" });

test("the reply says what was required, and a cursor keeps to it", async () => {
  const page = await search({ cwd, pattern: "open", also: ["token", "file"], limit: 1 });
  assert.match(page.text, /^Only files that also match `token` and `file`\.\n2 matches in 1 file/);
  const { matches, hasMore } = await cursor({ cursor: page.cursor });
  assert.deepEqual([matches.map(({ text }) => text), hasMore], [["open again"], false]);
});

test("they follow the pattern's flags, and with assist get its repairs", async () => {
  assert.deepEqual(await paths({ cwd, pattern: "open", also: "open(f", literal: true }), ["a.ts"]);
  assert.deepEqual(await paths({ cwd, pattern: "open", also: "token", ignoreCase: false, assist: true }), []);
  assert.deepEqual(await paths({ cwd, pattern: "open", also: "APIToken" }), []);
  for (const [also, how] of [
    ["APIToken", "ignoring case"],
    ["open(", "read as `open\\(`"],
    ["open(file)", "read as `open\\(file\\)`"],
    ["Token[\\s\\S]*again", "across lines"],
  ]) {
    const { text, totalMatches } = await search({ cwd, pattern: "open", also, assist: true });
    assert.deepEqual([text.split("\n")[0], totalMatches], [`Only files that also match \`${also}\` (${how}).`, 2]);
  }
});

test("a miss says how many files the pattern alone is in", async () => {
  const miss = async (pattern, also) => (await search({ cwd, pattern, also, assist: true })).text;
  assert.match(await miss("close", "again"), /No matches in 3 files\.\nWithout also, the pattern is in 2 files\.$/);
  assert.match(await miss("absent", "open"), /none without also/);
});

test("a file in which one could not be decided is named", async () => {
  const cwd = tree({ "slow.txt": `needle\n${"a".repeat(60)}!b\n` });
  const page = await search({ cwd, pattern: "needle", also: "^(a|aa|(?=a)a)+\\1b" });
  assert.deepEqual([page.totalMatches, page.unread], [0, ["slow.txt"]]);
});

test("bad ones are refused", async () => {
  await rejects(search({ cwd, pattern: "open", also: "(" }), "INVALID_PATTERN", /^In also: Invalid regex/);
  await rejects(search({ cwd, pattern: "open", also: [""] }), "INVALID_REQUEST", /no empty one/);
  await rejects(search({ cwd, pattern: "open", also: Array(17).fill("a") }), "INVALID_REQUEST", /up to 16/);
  await rejects(search({ cwd, also: "open" }), "INVALID_REQUEST", /also needs a pattern/);
});

test("with assist, (?s) and a class of every character imply multiline", async () => {
  const cwd = tree({ "a.txt": "begin end\n", "b.txt": "begin\nend\n" });
  const gaps = ["(?s).+", "(?is:.+)", "(?s)\\s", "[\\s\\S]+", "[\\W\\w]+?", "[\\d\\D]+", "(?!x)[\\S\\s]+"];
  for (const pattern of gaps.map((gap) => `begin${gap}end`)) {
    const page = await search({ cwd, pattern, assist: true });
    assert.deepEqual([page.totalMatches, page.reinterpretation], [3, { kind: "multiline", pattern }], pattern);
    assert.match(page.text, /^Searched across lines/);
    assert.deepEqual(await paths({ cwd, pattern }), ["a.txt"]);
  }
  for (const pattern of ["begin[^x]+end", "begin\\s+end", "(?-s)begin.+end", "begin end|\\[\\s\\S]"]) {
    assert.deepEqual(await paths({ cwd, pattern, assist: true }), ["a.txt"], pattern);
  }
});
