// The grep override, held against Pi's own grep.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { needsPi, runPi } from "../support/pi.js";
import { placesOf, play, project, SETTINGS_FOR } from "./helpers.js";

const cwd = project({
  // Pi's grep reads .gitignore only inside a repository.
  ".git/description": "a repository about otters\n",
  "crlf.txt": "loadUser\r\nlast loadUser",
  "docs/中文 说明.md": "调用 loadUser 函数 😀\n",
  "long.txt": `${"x".repeat(700)} loadUser\n`,
});
const settings = SETTINGS_FOR.grep;
const needsTodaysGrep = needsPi("1.11.0", "its grep's globs and merged context");
const piGrep = (calls) => play("grep", calls, { cwd, extensions: [], args: ["--tools", "grep"] });

/** Pi prints paths from the directory that was searched, or a file's bare name. */
function piPlaces({ text }, { path = "." }) {
  const base = posix.extname(path) ? posix.dirname(path) : path;
  return [...text.matchAll(/^([^:\n]+):(\d+): /gm)].map(([, file, line]) => `${posix.join(base, file)}:${line}`);
}

test("the same calls find the same lines", needsTodaysGrep, async () => {
  const calls = [
    { pattern: "loadUser" },
    { pattern: "loaduser" },
    { pattern: "LOADUSER", ignoreCase: true },
    { pattern: "load|save", path: "src" },
    { pattern: "user", path: "src/user.ts" },
    { pattern: "loadUser", glob: "*.ts" },
    { pattern: "loadUser", glob: "**/*.{md,js}", path: "src" },
    { pattern: "loadUser", glob: "src/**/*.ts" },
    { pattern: "loadUser", glob: "./tests/*" },
    { pattern: "loadUser", glob: "!*.ts" },
    { pattern: "loadUser", path: "dist/bundle.js" },
    { pattern: "client.open(id)", literal: true },
    { pattern: "^needle 1\\d$", context: 2 },
    { pattern: "\\p{Han}+" },
    { pattern: "Secretive" },
    { pattern: "needle", path: "data/needles-a.txt", limit: 5 },
    { pattern: "haystack 1", limit: 250 },
  ];
  const [theirs, ours] = await Promise.all([piGrep(calls), play("grep", calls, { cwd, settings })]);
  for (const [place, call] of calls.entries()) {
    const expected = piPlaces(theirs[place], call).sort();
    assert.notDeepEqual(expected, [], JSON.stringify(call));
    assert.deepEqual(placesOf(ours[place]).sort(), expected, JSON.stringify(call));
  }
});

test("it differs only by the file rules: no .git, globs only narrow, nothing outside the roots", async () => {
  const calls = [{ pattern: "otters" }, { pattern: "const loadUser", glob: "**" }, { pattern: "otters", path: ".." }];
  const [theirs, ours] = await Promise.all([piGrep(calls.slice(0, 2)), play("grep", calls, { cwd, settings })]);
  assert.deepEqual(
    theirs.map((result) => piPlaces(result, {})),
    [[".git/description:1"], ["dist/bundle.js:1"]],
  );
  assert.deepEqual(ours.slice(0, 2).map(placesOf), [[], []]);
  assert.equal(ours[2].details.code, "SEARCH_PATH_DENIED");
});

test("what does not fit is spilled to a file that can be searched, and that is gone after Pi quits", async () => {
  const [summary, again] = await play("grep", [{ pattern: "haystack" }, { pattern: "haystack 200:", path: "$SPILL" }], {
    cwd,
    settings,
  });
  const { spillPath } = summary.structuredContent;
  assert.ok(summary.text.includes(spillPath));
  assert.equal(placesOf(again).length, 1);
  assert.equal(existsSync(spillPath), false);
});

test("the metrics baseline is the size of what Pi's own grep prints", needsTodaysGrep, async () => {
  const calls = [
    { pattern: "loadUser" },
    { pattern: "needle", path: "data" },
    { pattern: "client", path: "src/user.ts", context: 1 },
    { pattern: "^needle 1\\d$", context: 2 },
    { pattern: "haystack", path: "data/hay-a.txt" },
    { pattern: "haystack", path: "data/hay-a.txt", limit: 7 },
    { pattern: "no such line" },
  ];
  const run = await runPi({
    cwd,
    settings,
    turns: calls.flatMap((args) => [{ tool: "grep", args }, "done"]),
    messages: calls.flatMap(() => ["/signal-grep-metrics on", "go", "/signal-grep-metrics off"]),
  });
  const reported = [...run.stderr.matchAll(/Pi's grep +([\d,]+) tokens, ([\d,]+) bytes/g)];
  assert.deepEqual(
    reported.map((match) => match.slice(1).map((digits) => Number(digits.replaceAll(",", "")))),
    (await piGrep(calls)).map(({ text }) => [Math.ceil(text.length / 4), Buffer.byteLength(text)]),
  );
});
