import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "../../index.js";
import { numbered } from "../support/library.js";
import { tree } from "../support/tree.js";

const cwd = tree({
  "comments.py": `def short():\n    return 1\n${"# A line of commented-out code.\n".repeat(50_000)}`,
  "comparisons.py": numbered(4100, (n) => `def f${n}(a):\n    return a < 1\n`).join(""),
  "unclosed.ts": `function first() {}\n${"a < b, ".repeat(20_000)}`,
  "conflict.js": "<<<<<<< HEAD\nfunction ours() {}\n=======\nfunction theirs() {}\n>>>>>>> topic\n",
});

const inspectOne = async (target) => (await inspect({ cwd, ...target })).inspections[0];
const outlineOf = async (path) => (await inspectOne({ path })).outline.map((symbol) => symbol.name);

test("a function is found before a long run of comments", async () => {
  const { symbol } = await inspectOne({ path: "comments.py", line: 2 });
  assert.deepEqual([symbol.name, symbol.startLine, symbol.endLine], ["short", 1, 2]);
});

test("thousands of comparisons are not taken for nesting", async () => {
  assert.deepEqual((await outlineOf("comparisons.py")).slice(0, 2), ["f1", "f2"]);
  assert.equal((await inspectOne({ path: "comparisons.py", line: 8200 })).symbol.name, "f4100");
});

test("a file that ends amid thousands of open `<` does not exhaust the host's memory", async () => {
  assert.deepEqual(await outlineOf("unclosed.ts"), ["first"]);
});

test("both sides of a merge conflict are outlined", async () => {
  assert.deepEqual(await outlineOf("conflict.js"), ["ours", "theirs"]);
});
