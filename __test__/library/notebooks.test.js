// Jupyter notebooks are searched and shown as they were typed, on the lines that store them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect, search } from "../../index.js";
import { commit, isolateGit, repository } from "../support/git.js";
import { CACHE_MODES, lines, linesInEveryMode, warm } from "../support/library.js";
import { needsGit } from "../support/system.js";
import { tree, write } from "../support/tree.js";

const code = (source, outputs = []) => ({ cell_type: "code", metadata: {}, outputs, source });
const notebook = (cells, indent = 1) => JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, indent);
const picture = (bytes) => ({ data: { "image/png": "QUJD".repeat(bytes / 4) } });

const sales = notebook([
  { cell_type: "markdown", metadata: {}, source: ["# Sales\n", "By month."] },
  code(
    ["import pandas\n", "\n", "def load():\n", '    return read("data.csv")'],
    [{ text: ['KeyError: "region"\n', "pandas 2.0\n"] }, picture(100)],
  ),
]).replace("By month", "By m\\u00f6nth");
const large = notebook([code(["plot()"], [picture(6 << 20)]), code(["def late():\n", '    save("plot.png")'])]);
const cwd = tree({
  "sales.ipynb": sales,
  "large.ipynb": large,
  "compact.ipynb": notebook([code('first = 1\nsecond = "two"')], 0),
  "broken.ipynb": '{\n "cells": [\n  "unfinished \\"work\\""\n',
});
const lineOf = (text, part) => text.split("\n").findIndex((line) => line.includes(part)) + 1;

test("a pattern sees the source as typed, on the file's own lines, in every cache mode", async () => {
  for (const [request, row] of [
    [
      { pattern: 'read("data.csv")', literal: true },
      `sales.ipynb:${lineOf(sales, "data.csv")}:    return read("data.csv")`,
    ],
    [{ pattern: "^import pandas$" }, `sales.ipynb:${lineOf(sales, "import")}:import pandas`],
    [{ pattern: "mönth" }, `sales.ipynb:${lineOf(sales, "By m")}:By mönth.`],
    [{ pattern: 'save\\("plot' }, `large.ipynb:${lineOf(large, "save")}:    save("plot.png")`],
    [{ pattern: '\\bsecond = "two"' }, 'compact.ipynb:1:first = 1 ⏎ second = "two"'],
    [{ pattern: "unfinished" }, 'broken.ipynb:3:  "unfinished \\"work\\""'],
  ]) {
    assert.deepEqual(await linesInEveryMode({ cwd, ...request }), [row]);
  }
});

test("a pattern may span a cell's lines", async () => {
  assert.equal((await lines({ cwd, pattern: "load\\(\\):\\n +return", multiline: true })).length, 2);
});

test("outputs are not counted, and a notebook that matches there is named", async () => {
  await warm({ cwd });
  for (const cache of CACHE_MODES) {
    for (const [pattern, count] of [
      ["pandas", 1],
      ['^KeyError: "region"', 0],
    ]) {
      const page = await search({ cwd, cache, pattern });
      assert.deepEqual([page.matches.length, page.notebookOutputs], [count, ["sales.ipynb"]], cache);
      assert.match(page.text, /outputs.*sales\.ipynb.*encoding/);
    }
  }
  for (const pattern of ["import", "QUJD"]) assert.equal((await search({ cwd, pattern })).notebookOutputs, undefined);
});

test("a named encoding gets the stored JSON", async () => {
  const [row] = await linesInEveryMode({ cwd, pattern: "KeyError", encoding: "utf-8" });
  assert.equal(row, `sales.ipynb:${lineOf(sales, "KeyError")}:      "KeyError: \\"region\\"\\n",`);
});

test("context and inspection show the source as typed", async () => {
  const page = await search({ cwd, pattern: "def load", context: 1 });
  assert.match(page.text, /return read\("data\.csv"\)/);
  const result = await inspect({ cwd, path: "large.ipynb", line: lineOf(large, "save") });
  const { symbol } = result.inspections[0];
  assert.deepEqual([symbol.name, symbol.startLine], ["late", lineOf(large, "def late")]);
  assert.match(result.text, /save\("plot\.png"\)/);
});

test("the outline has cells, headings and definitions", async () => {
  const { outline } = (await inspect({ cwd, path: "sales.ipynb" })).inspections[0];
  assert.deepEqual(
    outline.map(({ name }) => name),
    ["cell 1", "Sales", "cell 2", "load"],
  );
});

test("`also` and `changed` see the source as typed too", needsGit, async () => {
  const total = async (request) => (await search({ cwd, pattern: "import pandas", ...request })).totalMatches;
  assert.deepEqual([await total({ also: 'read\\("data' }), await total({ also: "KeyError" })], [1, 0]);

  isolateGit();
  const edited = write(commit(repository({ "sales.ipynb": sales })), {
    "sales.ipynb": sales.replace("data.csv", "new.csv"),
  });
  const { matches } = await search({ cwd: edited, pattern: 'pandas|read\\("', changed: true });
  assert.deepEqual(
    matches.map(({ text, changed }) => [text, changed]),
    [
      ["import pandas", undefined],
      ['    return read("new.csv")', true],
    ],
  );
  assert.match((await search({ cwd: edited, pattern: "", changed: true })).text, /sales\.ipynb.*\bload\b/s);
});
