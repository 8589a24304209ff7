import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect, search } from "../../index.js";
import { numbered } from "../support/library.js";
import { tree } from "../support/tree.js";

const cwd = tree({
  "comments.py": `def short():\n    return 1\n${"# A line of commented-out code.\n".repeat(50_000)}`,
  "comparisons.py": numbered(4100, (n) => `def f${n}(a):\n    return a < 1\n`).join(""),
  "unclosed.ts": `function first() {}\n${"a < b, ".repeat(20_000)}`,
  "conflict.js": "<<<<<<< HEAD\nfunction ours() {}\n=======\nfunction theirs() {}\n>>>>>>> topic\n",
  "ci.yml": "jobs:\n  build:\n    steps:\n      - run: make all\n      - run: make check\n  lint:\n    steps: []\n",
  "pyproject.toml": '[tool.ruff]\nfix = true\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "variables.tf": 'variable "region" {\n  default = "eu"\n}\n',
  "guide.md": "# Guide\n\n## Getting started\n\nText.\n\n## Next\n",
  "Cart.kt": "class Cart {\n  fun total(): Int {\n    return 0\n  }\n}\n",
  "cart.lua": "local M = {}\nfunction M.weigh(item)\n  return 1\nend\n",
  "tally.unknown": "setup\nproc tally(items) {\n  if ready {\n    count up\n  }\n}\nfinish\n",
  "chart.yaml": "kind: Pod\n{{- if .Values.on }}\nspec:\n  image: busybox\n  port: 80\n{{- end }}\n",
  "Menu.vue": "<script>\nfunction toggle() {}\n</script>\n<template>\n  <nav/>\n</template>\n",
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

test("keys, sections, blocks and functions are looked up by name", async () => {
  for (const [name, path, startLine, endLine] of [
    ["jobs.build.steps", "ci.yml", 3, 5],
    ["tool.pytest.ini_options", "pyproject.toml", 4, 5],
    ["var.region", "variables.tf", 1, 3],
    ["## Getting started", "guide.md", 3, 5],
    ["Cart.total", "Cart.kt", 2, 4],
    ["M.weigh", "cart.lua", 2, 4],
  ]) {
    const { inspections } = await inspect({ cwd, symbol: name });
    const found = inspections.map((entry) => [entry.path, entry.symbol?.startLine, entry.symbol?.endLine]);
    assert.deepEqual(found, [[path, startLine, endLine]], name);
  }
});

test("a match says its key path, and a search for a path finds the key", async () => {
  assert.match((await search({ cwd, assist: true, pattern: "make check" })).text, /in jobs\.build\.steps 3-5/);
  assert.match(
    (await search({ cwd, assist: true, pattern: "jobs.lint.steps" })).text,
    /ci\.yml.*key jobs\.lint\.steps 7/,
  );
});

test("where no parser has a symbol, a block is inferred and labelled so", async () => {
  for (const [path, line, header, startLine, endLine] of [
    ["tally.unknown", 4, "proc tally(items)", 2, 6],
    ["chart.yaml", 4, "spec", 3, 5],
    ["Menu.vue", 5, "<template>", 4, 6],
  ]) {
    const { inspections, text } = await inspect({ cwd, path, line });
    const { structure, symbol } = inspections[0];
    assert.deepEqual(
      [structure, symbol.kind, symbol.name, symbol.startLine, symbol.endLine],
      ["inferred", "inferred", header, startLine, endLine],
    );
    assert.match(text, /in inferred block/);
  }
  assert.match(
    (await search({ cwd, assist: true, pattern: "count up" })).text,
    /in inferred `proc tally\(items\)` 2-6/,
  );
  assert.match((await inspect({ cwd, path: "tally.unknown" })).text, /1 inferred block\nproc tally\(items\) 2-6/);
  assert.equal((await inspectOne({ symbol: "tally" })).structure, "notFound");
});
