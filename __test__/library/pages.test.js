import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { clear, cursor, inspect, removeSpills, search, stats } from "../../index.js";
import { randomFiles, randomLine, randomPattern } from "../support/generate.js";
import { lines, numbered, rejects, rows } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { needsUnix } from "../support/system.js";
import { tree, write } from "../support/tree.js";

const pattern = "needle";
const needles = (count, padding = "") => numbered(count, (n) => `needle ${n}${padding}\n`).join("");
const manyFiles = (count) =>
  tree(
    Object.fromEntries(
      numbered(count, (n) => [
        `f${String(n).padStart(3, "0")}.txt`,
        needles(1 + (n % 9), " of a line that takes some room"),
      ]),
    ),
  );

test("following cursors yields each match exactly once, in order", async () => {
  let pages = 0;
  for (let seed = 0; seed < rounds(80); seed++) {
    const random = seeded(seed);
    const wide = numbered(random.below(60), () => randomLine(random).repeat(1 + random.below(90))).join("\n");
    const cwd = tree({ ...randomFiles(random, 25), "wide.txt": wide });
    const request = { cwd, pattern: randomPattern(random, 1) };
    const expected = (await search({ ...request, raw: true })).matches.map(({ index, path, line }) => [
      index,
      path,
      line,
    ]);
    let page = await search({
      ...request,
      context: random.pick([0, 1, 3, 20]),
      limit: random.pick([undefined, 1, 7, 100]),
      mode: random.pick(["auto", "summary", "matches"]),
      tokenBudget: random.pick([50, 2000]),
    });
    if (page.mode === "summary") page = await cursor({ cursor: page.cursor });
    const seen = [];
    for (;;) {
      pages++;
      assert.ok(
        Buffer.byteLength(page.text) <= 16 * 1024 && !page.text.includes("cut at 16 KiB") && page.text.isWellFormed(),
      );
      assert.deepEqual(
        [...page.text.matchAll(/\{#(\d+)\}/g)].map(([, index]) => Number(index)),
        page.matches.map((match) => match.index),
      );
      seen.push(...page.matches.map(({ index, path, line }) => [index, path, line]));
      assert.equal(page.hasMore, seen.length < expected.length);
      if (!page.cursor) break;
      page = await cursor({ cursor: page.cursor, context: random.pick([undefined, undefined, 2]) });
    }
    assert.deepEqual(seen, expected, `seed ${seed}`);
  }
  assert.ok(pages > rounds(200));
});

test("an excerpt holds its first occurrence, at the offset given, and splits no character", async () => {
  const random = seeded(7);
  const filler = () => random.some(900, () => random.pick(["a", "é", "日", "😀"])).join("");
  const written = numbered(rounds(100), () => `${filler()}needle${filler()}`);
  const cwd = tree({ a: written.join("\n") });
  let excerpts = 0;
  for (
    let page = await search({ cwd, pattern, mode: "matches" });
    page;
    page = page.hasMore && (await cursor({ cursor: page.cursor }))
  ) {
    for (const { line, text, ranges, excerptStart = 0 } of page.matches) {
      const whole = written[line - 1];
      assert.equal(whole.slice(excerptStart, excerptStart + text.length), text);
      assert.equal(text.slice(ranges[0].start - excerptStart, ranges[0].end - excerptStart), pattern);
      assert.ok(text.isWellFormed() && [...text].length <= 500);
      assert.equal(text === whole, [...whole].length <= 500);
      excerpts += text !== whole;
    }
  }
  assert.ok(excerpts > rounds(50));
});

test("a page groups lines under their file and merges context", async () => {
  const cwd = tree({ "a.txt": "1\nneedle\n3\nneedle\n5\n6\n7\nneedle\n", "b.txt": "needle" });
  const page = await search({ cwd, pattern, context: 1 });
  const body =
    "a.txt\n1- 1\n2: needle {#1}\n3- 3\n4: needle {#2}\n5- 5\n--\n7- 7\n8: needle {#3}\nb.txt\n1: needle {#4}";
  assert.equal(page.text, `4 matches in 2 files.\n${body}\ncursor="${page.cursor}"`);
  assert.deepEqual(rows(await cursor({ cursor: page.cursor, path: "b.txt" })), ["b.txt:1:needle"]);
  const raw = await search({ cwd, pattern, context: 1, raw: true });
  assert.deepEqual([raw.text, raw.context.map((line) => line.line)], ["", [1, 3, 5, 7]]);
  assert.match(
    (await search({ cwd, pattern, concise: true, limit: 1 })).text,
    /^4 matches in 2 files; showing 1.\na.txt:2:1: needle\nTruncated/,
  );
});

test("auto lists every match exactly when they fit the budget", async () => {
  const cwd = manyFiles(12);
  const tokens = Math.ceil((await search({ cwd, pattern })).text.length / 4);
  assert.equal((await search({ cwd, pattern, tokenBudget: tokens + 5 })).matches.length, 54);
  const summary = await search({ cwd, pattern, tokenBudget: tokens - 1 });
  assert.equal(summary.mode, "summary");
  assert.equal((await search({ cwd, pattern, tokenBudget: 1, limit: 500 })).matches.length, 54);
});

test("limits and context are clamped, and ranges past 20 are counted", async () => {
  const cwd = tree({ a: needles(300), b: `${"\n".repeat(50)}${"pin ".repeat(25)}` });
  const sizes = [{ limit: 0 }, { limit: 1e9 }, { limit: 1e9, maxLimit: 250 }, { mode: "matches" }, { raw: true }];
  assert.deepEqual(
    await Promise.all(sizes.map(async (options) => (await search({ cwd, pattern, ...options })).matches.length)),
    [1, 100, 250, 100, 300],
  );
  const page = await search({ cwd, pattern: "pin", context: 99 });
  assert.match(page.text, /\nb\n31-\n/);
  assert.deepEqual(
    [page.matches[0].ranges.length, page.occurrenceRangesOmitted, page.occurrenceMatchesTruncated],
    [20, 5, 1],
  );
  assert.equal((await cursor({ cursor: page.cursor, path: "b", raw: true })).matches[0].ranges.length, 25);
});

describe("a summary", () => {
  const cwd = manyFiles(70);

  test("ranks files by count, then path, and pages through all of them", async () => {
    let page = await search({ cwd, pattern });
    assert.match(page.text, /^350 matches in 70 files\..*By count.*\nf008.txt \(9\) 1: needle 1 .* \{#36\}\n/);
    assert.match(page.text, /40 more files/);
    const files = [...page.files];
    while (page.hasMore) {
      page = await cursor({ cursor: page.cursor, mode: "summary" });
      files.push(...page.files);
    }
    assert.equal(new Set(files.map((file) => file.path)).size, 70);
    assert.deepEqual(
      files,
      files.toSorted((left, right) => right.count - left.count || left.path.localeCompare(right.path)),
    );
  });

  test("stays within a small budget by dropping samples", async () => {
    const page = await search({ cwd, pattern, tokenBudget: 250 });
    assert.ok(page.text.length <= 1000 && page.files.length === 30 && page.matches.length < 30, page.text);
  });

  test("has a cursor that serves any number of calls, while a match cursor stays bound", async () => {
    const summary = await search({ cwd, pattern });
    const chosen = await cursor({
      cursor: summary.cursor,
      paths: ["./f008.txt", join(cwd, "f001.txt"), "absent"],
      limit: 4,
    });
    assert.deepEqual(
      chosen.matches.map((match) => match.index),
      [1, 2, 36, 37],
    );
    assert.match(chosen.text, /no match in "absent"/);
    assert.equal((await cursor({ cursor: summary.cursor })).matches[0].index, 1);
    assert.equal((await cursor({ cursor: chosen.cursor, paths: ["f001.txt", "f008.txt"] })).matches[0].index, 38);
    await rejects(cursor({ cursor: chosen.cursor, path: "f002.txt" }), "INVALID_REQUEST", /cursor="/);
    await rejects(cursor({ cursor: chosen.cursor, mode: "summary" }), "INVALID_REQUEST");
    await rejects(cursor({ cursor: summary.cursor, path: "absent" }), "INVALID_REQUEST", /no match/);
    await rejects(cursor({ cursor: summary.cursor, paths: numbered(21, String) }), "INVALID_REQUEST", /20/);
    await rejects(cursor({ cursor: summary.cursor, pattern: "other" }), "INVALID_REQUEST", /needle/);
  });
});

describe("caps", () => {
  test("past 50,000 lines the first are kept, totals stay exact, and the rest can be fetched", async () => {
    const cwd = tree(Object.fromEntries(numbered(9, (n) => [`${n}.txt`, needles(12_000 + n)])));
    const page = await search({ cwd, pattern });
    assert.deepEqual(
      [page.totalMatches, page.complete, page.files[0], page.matches[0].text],
      [108_045, false, { path: "9.txt", count: 12_009 }, "needle 1"],
    );
    assert.match(page.text, /first 50000 lines/);
    const kept = await cursor({ cursor: page.cursor, raw: true });
    assert.deepEqual(
      [kept.matches.length, rows(kept).at(-1), kept.cursor],
      [50_000, "5.txt:1990:needle 1990", undefined],
    );
    const call = JSON.parse((await cursor({ cursor: page.cursor, path: "9.txt" })).text.match(/\{".*\}/)[0]);
    assert.equal((await lines({ cwd, ...call })).length, 12_009);
    assert.ok((await inspect({ cursor: page.cursor, matchIndex: page.matches[0].index })).complete);
    await rejects(inspect({ cursor: page.cursor, matchIndex: 50_001 }), "INVALID_REQUEST", /5\.txt/);
  });

  test("the byte cap gives the same unbroken start every time", async () => {
    const cwd = manyFiles(70);
    const whole = await lines({ cwd, pattern });
    for (const maxKeptBytes of [1, 100, 1000, 5000]) {
      const page = await search({ cwd, pattern, maxKeptBytes, raw: true });
      assert.deepEqual([page.totalMatches, page.partialReason], [350, "SEARCH_RAW_OUTPUT_OVERFLOW"]);
      assert.deepEqual(rows(page), whole.slice(0, Math.floor(maxKeptBytes / 39)));
    }
  });

  test("one file's millions of matches are counted exactly", async () => {
    const cwd = tree({ a: "needle\nhay\n".repeat(1_000_000) });
    const page = await search({ cwd, pattern, raw: true });
    assert.deepEqual([page.totalMatches, page.matches.length, page.matches.at(-1).line], [1_000_000, 50_000, 99_999]);
  });

  test("stopAfter gives lower bounds", async () => {
    const cwd = manyFiles(70);
    const page = await search({ cwd, pattern, stopAfter: 10 });
    assert.deepEqual([page.totalMatches, page.matches.length, page.complete], [10, 10, false]);
    assert.match(page.text, /^At least 10 matches/);
    assert.ok(page.filesSearched < 70);
    assert.ok((await search({ cwd, pattern, stopAfter: 351 })).complete);
  });

  test("snapshots go least recently used first, and clear drops the rest", async () => {
    const cwd = tree({ a: pattern });
    const [used, unused] = [await search({ cwd, pattern }), await search({ cwd, pattern })];
    for (let round = 0; round < 63; round++) {
      await cursor({ cursor: used.cursor });
      await search({ cwd, pattern });
    }
    assert.equal(stats().snapshots, 64);
    await cursor({ cursor: used.cursor });
    await rejects(cursor({ cursor: unused.cursor }), "CURSOR_INVALID", /again/);
    clear();
    assert.deepEqual([stats().snapshots, stats().snapshotBytes, stats().cache.bytes], [0, 0, 0]);
    await rejects(cursor({ cursor: used.cursor }), "CURSOR_INVALID");
  });
});

test("a cursor serves kept lines of a changed file, without context", async () => {
  const cwd = tree({ a: "old 1\nneedle\n", b: "same\nneedle\n", c: "gone\nneedle\n" });
  const summary = await search({ cwd, pattern, mode: "summary" });
  write(cwd, { a: "new 1\nneedle\n" });
  fs.rmSync(join(cwd, "c"));
  const page = await cursor({ cursor: summary.cursor, context: 1 });
  assert.equal(page.sourceUnverifiedFileCount, 2);
  assert.match(
    page.text,
    /\na\n2: needle \{#1\}\nb\n1- same\n2: needle \{#2\}\nc\n2: needle \{#3\}\n.*a, c\. Search again/,
  );
});

test("a spill holds every match, privately, can be searched, and is removed", async (t) => {
  const cwd = manyFiles(70);
  assert.equal((await search({ cwd, pattern, path: "f001.txt", spill: true })).spillPath, undefined);
  const { spillPath, text } = await search({ cwd, pattern, limit: 5, spill: true });
  assert.ok(text.includes(`Shown 5 of 350; all are in ${spillPath}`));
  await t.test("no other user can read it", needsUnix("file modes"), () => {
    for (const path of [spillPath, dirname(spillPath)]) assert.equal(fs.statSync(path).mode & 0o77, 0);
  });
  assert.equal((await search({ cwd, pattern: "^f\\d+.txt:\\d: needle", path: spillPath })).totalMatches, 350);
  for (let round = 0; round < 70; round++) await search({ cwd, pattern, limit: 5, spill: true });
  assert.equal(fs.readdirSync(dirname(spillPath)).length, 64);
  removeSpills();
  assert.ok(!fs.existsSync(dirname(spillPath)));

  const variable = process.platform === "win32" ? "TMP" : "TMPDIR";
  const usual = tmpdir();
  process.env[variable] = join(cwd, "absent");
  assert.match((await search({ cwd, pattern, limit: 5, spill: true })).text, /could not be saved/);
  process.env[variable] = usual;
});
