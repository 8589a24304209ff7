import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runPi } from "../support/pi.js";
import { tree } from "../support/tree.js";
import { placesOf, play, project, SETTINGS_FOR } from "./helpers.js";

const cwd = project();
const rg = (...calls) => play("rg", calls, { cwd, settings: SETTINGS_FOR.rg });

test("rg gives plain lines, and details with columns from 1", async () => {
  const [{ text, details }] = await rg({ query: "client", paths: ["src"], glob: ["*.ts"] });
  const { view, ...declared } = details;
  assert.deepEqual(declared, {
    query: "client",
    searchedPaths: ["src"],
    matchCount: 2,
    truncated: false,
    matches: [
      { path: "src/user.ts", line: 3, column: 16, text: "  const user = client.open(id);" },
      { path: "src/user.ts", line: 8, column: 3, text: "  client.write(user);" },
    ],
  });
  assert.match(text, /^src\/user\.ts:8:3: +client\.write\(user\);$/m);
  assert.doesNotMatch(text, /cursor|\{#/);
});

test("each of rg's parameters has its effect", async () => {
  const paths = ["src/legacy.js"];
  const [smart, sensitive, word, fixed, notHidden, hidden, context] = await rg(
    { query: "loaduser", paths },
    { query: "loaduser", paths, caseSensitive: true },
    { query: "loaduser", paths, word: true },
    { query: "s()", paths, fixedStrings: true },
    { query: "Secretive" },
    { query: "Secretive", hidden: true },
    { query: "return user", context: 1 },
  );
  assert.deepEqual([smart, sensitive, word, fixed, notHidden, hidden].map(placesOf), [
    ["src/legacy.js:1", "src/legacy.js:2"],
    ["src/legacy.js:1"],
    ["src/legacy.js:1"],
    ["src/legacy.js:2"],
    [],
    [".config/tool.ini:1"],
  ]);
  assert.match(context.text, /client\.open/);
});

test("rg stops at 50 matches, says so, and spills them all", async () => {
  const turns = [
    { tool: "rg", args: { query: "haystack" } },
    { tool: "read", args: { path: "$SPILL" } },
    { tool: "rg", args: { query: "haystack", maxMatches: 120 } },
  ];
  const [cut, spill, more] = (await runPi({ cwd, settings: SETTINGS_FOR.rg, turns })).results;
  assert.deepEqual([cut.details.matches.length, cut.details.matchCount, cut.details.truncated], [50, 233, true]);
  assert.match(cut.text, /50 of 233/);
  assert.equal(spill.text.match(/haystack \d+:/g).length, 233);
  assert.equal(more.details.matches.length, 120);
});

test("glob lists hidden and ignored files too, oldest first", async () => {
  const names = ["src/b.js", "dist/c.js", ".tools/d.js", "a.js"];
  const files = tree({
    ".gitignore": "dist/\n",
    ".git/hook.js": "",
    ...Object.fromEntries(names.map((name) => [name, ""])),
  });
  for (const [age, name] of names.entries()) utimesSync(join(files, name), 1000 + age, 1000 + age);
  const [all, some] = await play("glob", [{ pattern: "*.js" }, { pattern: "*.js", path: "src" }], { cwd: files });
  assert.deepEqual(all.structuredContent.paths, names);
  assert.ok(all.text.includes("src/b.js\n.tools/d.js\na.js\ndist/c.js (ignored)"), all.text);
  assert.deepEqual(some.structuredContent.paths, ["src/b.js"]);
});

test("glob spills past globMaxResults, which a model cannot raise", async () => {
  const turns = [
    { tool: "glob", args: { pattern: "*.txt", limit: 100 } },
    { tool: "read", args: { path: "$SPILL" } },
  ];
  const [cut, spill] = (await runPi({ cwd, settings: { fsSearch: { globMaxResults: 2 } }, turns })).results;
  assert.deepEqual([cut.structuredContent.paths.length, cut.structuredContent.totalFiles], [2, 5]);
  assert.match(cut.text, /Ignored: limit\./);
  assert.equal(spill.text.match(/\.txt/g).length, 5);
});

test("a spill that cannot be written is not an error", async () => {
  const env = { TMPDIR: join(cwd, "README.md") };
  const [cut] = await play("rg", [{ query: "haystack" }], { cwd, settings: SETTINGS_FOR.rg, env });
  assert.equal(placesOf(cut).length, 50);
  assert.match(cut.text, /could not/i);
});
