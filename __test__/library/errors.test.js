import assert from "node:assert/strict";
import { test } from "node:test";
import { cursor, glob, inspect, search } from "../../index.js";
import { numbered, rejects } from "../support/library.js";
import { seeded } from "../support/random.js";
import { tree } from "../support/tree.js";

const cwd = tree({ "a.txt": `needle\n${"a".repeat(60)}\n`, "sub/": "" });

const searches = [
  ["an unclosed group", { pattern: "open(" }, "INVALID_PATTERN", /unclosed group at character 5/],
  ["an unknown class", { pattern: "\\p{Nope}" }, "INVALID_PATTERN", /property/],
  ["a line break", { pattern: "a\\nb" }, "INVALID_PATTERN", /multiline: true/],
  ["a bad lookbehind", { pattern: "(?<=a" }, "INVALID_PATTERN", /parenthesis/],
  ["a huge program", { pattern: "(\\w{1000}){1000}" }, "INVALID_PATTERN", /24 MiB/],
  ["a huge program, with assist", { pattern: "(\\w{1000}){1000}", assist: true }, "INVALID_PATTERN", /24 MiB/],
  ["a huge pattern", { pattern: "a".repeat(40_000), assist: true }, "INVALID_PATTERN", /32 KiB/],
  ["deep nesting", { pattern: `${"(".repeat(5000)}a${")".repeat(5000)}` }, "INVALID_PATTERN", /nested/],
  ["\\K in a lookbehind", { pattern: "(?<=\\Ka)" }, "INVALID_PATTERN", /\\K/],
  ["\\K deep in a lookbehind", { pattern: "(?<=\\Ka.)[ ]|a" }, "INVALID_PATTERN", /\\K/],
  ["an unknown encoding", { encoding: "ebcdic" }, "INVALID_REQUEST", /ebcdic.*gbk/],
  ["a bad glob", { glob: "*.{ts" }, "INVALID_PATTERN", /\*\.\{ts/],
  ["thousands of globs", { glob: numbered(5000, (n) => `*${n}*`) }, "INVALID_PATTERN", /256/],
  ["thousands of paths", { paths: numbered(5000, String) }, "INVALID_REQUEST", /256/],
  ["megabytes of options", { pattern: "a".repeat(2 ** 21) }, "INVALID_REQUEST", /1 MiB/],
  ["an empty pattern", { pattern: "" }, "INVALID_REQUEST", /glob/],
  ["no pattern", { pattern: undefined }, "INVALID_REQUEST", /pattern/],
  ["a misspelled option", { ignorecase: true }, "INVALID_REQUEST", /ignorecase.*ignoreCase/],
  ["a wrong type", { limit: "3" }, "INVALID_REQUEST", /limit.*number/],
  ["an unknown mode", { mode: "all" }, "INVALID_REQUEST", /mode.*summary/],
  ["a BigInt", { limit: 3n }, "INVALID_REQUEST", /BigInt/],
  ["half a character", { pattern: "\uD83D" }, "INVALID_REQUEST", /surrogate/],
  ["a zero timeout", { timeoutMs: 0 }, "INVALID_REQUEST", /timeoutMs/],
  ["a fractional stopAfter", { stopAfter: 0.5 }, "INVALID_REQUEST", /stopAfter/],
  ["a type that is none", { type: "a/b" }, "INVALID_REQUEST", /type/],
  ["a NUL in a path", { path: "a\0" }, "INVALID_REQUEST", /NUL/],
  ["a path below a file", { path: "a.txt/b" }, "PATH_NOT_FOUND", /a.txt\/b/],
];
for (const [name, options, code, message] of searches) {
  test(`search rejects ${name}`, () => rejects(search({ cwd, pattern: "needle", ...options }), code, message));
}

test("malformed arguments reject and never throw", async () => {
  for (const call of [search, cursor, inspect, glob]) {
    for (const options of [undefined, null, "needle", [], () => {}, {}])
      await rejects(call(options), "INVALID_REQUEST");
  }
  await rejects(search({ cwd, pattern: "x" }, {}), "INVALID_REQUEST", /AbortSignal/);
  await rejects(search({ cwd, pattern: "x" }, undefined, 3), "INVALID_REQUEST", /onProgress/);
  assert.equal((await search({ cwd, pattern: "needle", glob: null }, null)).totalMatches, 1);
});

test("inspect rejects a bad request", async () => {
  const page = await search({ cwd, pattern: "needle" });
  const target = { path: "a.txt", line: 1 };
  const bad = [
    { line: 1 },
    { ...target, line: 0 },
    { ...target, line: 1.5 },
    { ...target, cursor: page.cursor },
    { targets: [] },
    { targets: Array(6).fill(target) },
    { targets: [{ ...target, endLine: 0 }] },
    { cursor: page.cursor },
    { cursor: page.cursor, matchIndex: 2 },
    { path: "sub" },
  ];
  for (const options of bad) await rejects(inspect({ cwd, ...options }), "INVALID_REQUEST");
  await rejects(inspect({ cwd, path: "absent", line: 1 }), "PATH_NOT_FOUND");
  await rejects(inspect({ cursor: "nope", matchIndex: 1 }), "CURSOR_INVALID");
});

test("a damaged cursor gives a page or SEARCH_CURSOR_INVALID", async () => {
  const random = seeded(1);
  const [id] = (await search({ cwd, pattern: "a|n", limit: 1 })).cursor.split(".");
  const outcomes = new Set();
  for (let round = 0; round < 400; round++) {
    const text = [id, ...random.some(3, () => random.pick(["0", "1", "2", "3", "", "-1", "9".repeat(30), "é"]))].join(
      ".",
    );
    outcomes.add(
      await cursor({ cursor: text }).then(
        () => "page",
        (error) => error.code,
      ),
    );
  }
  assert.deepEqual([...outcomes].sort(), ["SEARCH_CURSOR_INVALID", "page"]);
});
