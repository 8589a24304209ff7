import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { capabilities, inspect, search } from "../../index.js";
import { numbered } from "../support/library.js";
import { tree, write } from "../support/tree.js";

const store = `import { db } from "./db";

export class Store {
  /** Loads one user. */
  load(id: string) {
    const row = db.find(id);
    return row;
  }
}
`;
const long = (name, count) =>
  `def ${name}(first,\n    second):\n${numbered(count, (n) => `    total += compute_one_more_step(${n})\n`).join("")}`;
const cwd = tree({
  "store.ts": store,
  "long.py": long("work", 2000),
  "several.py": numbered(5, (n) => long(`f${n}`, 170)).join(""),
  "broken.js": "const a = 1;\n)))((( = => }\nconst b = 2;\n",
  "notes.unknown": numbered(100, (n) => `line ${n}\n`).join(""),
  "huge.py": `${"x = 1\n".repeat(1_000_000)}last = 2\n`,
  "build.tcl": "set a 1\nproc greet {name} {\n  puts $name\n}\n",
  "empty.ts": "",
});
const shownLines = (text) => [...text.matchAll(/^(\d+)[:-]/gm)].map(([, line]) => Number(line));

test("all four forms give the innermost symbol with its doc comment", async () => {
  const { cursor } = await search({ cwd, pattern: "db.find" });
  const target = { path: "store.ts", line: 6 };
  for (const form of [target, { targets: [target] }, { cursor, matchIndex: 1 }, { cursor, matchIndices: [1] }]) {
    const { text, complete, inspections } = await inspect({ cwd, ...form });
    assert.ok(complete);
    assert.deepEqual(inspections[0].symbol, { name: "load", kind: "method", startLine: 5, endLine: 8 });
    assert.deepEqual(inspections[0].range, {
      startLine: 4,
      endLine: 8,
      omittedBefore: 0,
      omittedAfter: 0,
      clippedLines: [],
    });
    assert.match(
      text,
      /^store.ts:6.* in method load 5-8\n4- {3}\/\*\* Loads one user. \*\/\n5- .*\n6: .*db.find.*\n7- .*\n8- {3}\}$/,
    );
  }
});

test("a path alone gives the outline", async () => {
  const { text, inspections } = await inspect({ cwd, path: "store.ts" });
  assert.equal(text, "store.ts: 2 symbols\nclass Store 3-9\n method load 5-8");
  assert.equal(inspections[0].outline.length, 2);
  assert.equal((await inspect({ cwd, path: "empty.ts" })).text, "empty.ts (no symbols)");
  const crowded = await inspect({
    cwd: tree({ "a.py": numbered(3000, (n) => `def f${n}(): pass\n`).join("") }),
    path: "a.py",
  });
  assert.match(crowded.text, /^a.py: 3000 symbols\n[\s\S]*\n\d+ nested or later ones left out/);
});

test("with no proven range it gives a window, and says why", async () => {
  const cases = [
    ["notes.unknown", 50, "noProvider", [35, 65]],
    ["store.ts", 1, "noEnclosingSymbol", [1, 9]],
    ["broken.js", 2, "parseError", [1, 3]],
    ["huge.py", 1_000_001, "fileTooLarge", [999_986, 1_000_001]],
  ];
  for (const [path, line, structure, range] of cases) {
    const {
      text,
      inspections: [entry],
    } = await inspect({ cwd, path, line });
    assert.deepEqual([entry.status, entry.structure, entry.symbol], ["returned", structure, undefined]);
    assert.deepEqual([entry.range.startLine, entry.range.endLine], range);
    assert.deepEqual([shownLines(text)[0], shownLines(text).at(-1)], range);
  }
});

test("another language goes to Universal Ctags", async (t) => {
  if (!(await capabilities()).ctags) return t.skip("needs Universal Ctags");
  const [entry] = (await inspect({ cwd, path: "build.tcl", line: 3 })).inspections;
  assert.deepEqual([entry.symbol.name, entry.symbol.startLine, entry.symbol.endLine], ["greet", 2, 4]);
});

test("a changed, missing or too short file fails its own entry only", async () => {
  const cwd = tree({ "a.ts": store, "b.ts": store, "c.ts": store });
  const { cursor } = await search({ cwd, pattern: "db.find" });
  write(cwd, { "a.ts": store.replace("return row", "return wor") });
  fs.rmSync(join(cwd, "b.ts"));
  const outcomes = ({ complete, inspections }) => [
    complete,
    ...inspections.map((entry) => `${entry.position} ${entry.status} ${entry.structure}`),
  ];
  assert.deepEqual(outcomes(await inspect({ cursor, matchIndices: [1, 2, 3] })), [
    false,
    "1 error sourceChanged",
    "2 error sourceUnavailable",
    "3 returned found",
  ]);
  const byPath = await inspect({
    cwd,
    targets: [
      { path: "b.ts", line: 1 },
      { path: "a.ts", line: 99 },
      { path: "a.ts", line: 7 },
    ],
  });
  assert.deepEqual(outcomes(byPath), [
    false,
    "1 error sourceUnavailable",
    "2 error sourceUnavailable",
    "3 returned found",
  ]);
  assert.match(byPath.text, /ends at line 9[\s\S]*return wor/);
});

/** Follows every retry call, and returns all the lines that were shown. */
async function fetchAll(call) {
  const { text, inspections } = await inspect({ cwd, ...call });
  assert.ok(Buffer.byteLength(text) <= 16 * 1024 && !text.includes("cut at 16 KiB"));
  const seen = shownLines(text);
  for (const { retry } of inspections.filter((entry) => entry.retry)) {
    assert.ok(text.includes(JSON.stringify(retry)));
    seen.push(...(await fetchAll(retry)));
  }
  return seen;
}

test("a function too long for the budget gives its signature, a window, and calls for the rest", async () => {
  const {
    text,
    inspections: [{ range }],
  } = await inspect({ cwd, path: "long.py", line: 1000 });
  assert.match(text, /^long.py:1000 in function work 1-2002\n1- def work\(first,\n2- {5}second\):\n…\n/);
  assert.ok(Math.abs(range.startLine + range.endLine - 2000) < 4);
  assert.deepEqual([range.omittedBefore, range.omittedAfter], [range.startLine - 1, 2002 - range.endLine]);
  assert.equal(new Set(await fetchAll({ path: "long.py", line: 1000 })).size, 2002);
});

test("a batch shares its budget, defers what does not fit, and prints overlaps once", async () => {
  const targets = numbered(5, (n) => ({ path: "several.py", line: 172 * n - 50 }));
  const batch = await inspect({ cwd, targets });
  assert.deepEqual(
    [batch.complete, batch.inspections[0].status, batch.inspections[4].status],
    [false, "returned", "deferred"],
  );
  assert.equal(new Set(await fetchAll({ targets })).size, 860);
  const overlap = await inspect({ cwd, targets: [6, 7, 3].map((line) => ({ path: "store.ts", line })) });
  assert.deepEqual(shownLines(overlap.text), [4, 5, 6, 7, 8, 3, 9]);
});

test("named lines of a large file come in turns", async () => {
  const seen = await fetchAll({ targets: [{ path: "huge.py", line: 990_000, endLine: 2_000_000 }] });
  assert.deepEqual([seen.length, seen.at(-1)], [10_002, 1_000_001]);
});

test("a one-line symbol comes with the lines around it", async () => {
  const cwd = tree({ "a.go": "package a\n\nvar limit = 3\n\nvar other = 4\n" });
  const { text, inspections } = await inspect({ cwd, path: "a.go", line: 3 });
  assert.deepEqual([inspections[0].symbol.name, shownLines(text)], ["limit", [1, 2, 3, 4, 5]]);
});

test("an outline names the lines that did not parse", async () => {
  const cwd = tree({
    "open.js": "function a() {\n if (x) {\n return 1;\n }\n",
    "flow.js": "// @flow\nfunction a(x: ?string): {| y: number |} {\n  return (x: any);\n}\n",
    "conflict.py": "def a():\n<<<<<<< ours\n    return (1\n=======\n    return 2\n>>>>>>> theirs\n",
  });
  for (const path of ["open.js", "flow.js", "conflict.py"]) {
    const { complete, text, inspections } = await inspect({ cwd, path });
    assert.equal(complete, false, text);
    assert.ok(inspections[0].unparsed.length > 0, text);
    assert.match(text, /not parse/);
  }
});
