// What models really send, beside the clean call that it must equal.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { texts } from "../../tools/shapes.js";
import { runPi } from "../support/pi.js";
import { placesOf, play, project, SETTINGS_FOR, withoutRandomNames } from "./helpers.js";

const cwd = project({ "[12]/page.ts": "loadUser([]);\n", "numbers.txt": "404\n" });
const pattern = "loadUser";

/** Each group is a clean call and its variants. All of them run in one Pi, after `setup`. */
async function assertSame(tool, groups, setup = []) {
  const results = await play(tool, [...setup, ...groups.flat()], { cwd, settings: SETTINGS_FOR[tool] });
  results.splice(0, setup.length);
  for (const group of groups) {
    const [clean, ...variants] = results.splice(0, group.length);
    assert.equal(clean.isError, false, clean.text);
    for (const [place, variant] of variants.entries()) {
      assert.equal(withoutRandomNames(variant), withoutRandomNames(clean), JSON.stringify(group[place + 1]));
    }
  }
}

const withPattern = (groups) => groups.map((group) => group.map((args) => ({ pattern, ...args })));

const SHARED = withPattern([
  [
    {},
    { path: "", paths: [], glob: null, exclude: [""], type: "[]", context: null, limit: 0, literal: "" },
    { pattern: undefined, query: pattern },
    { pattern: "", query: pattern },
    { pattern: [pattern] },
    { query: pattern },
  ],
  [{ pattern: "404" }, { pattern: 404 }],
  [{ pattern: "\\[\\]" }, { pattern: "[]", literal: true }],
  [{ context: 2 }, { context: "2" }, { "-C": 2 }, { "-A": 2, "-B": 2 }],
  [{ after: 2 }, { "-A": "2" }, { after_context: 2 }, { before: 0, after: 2 }],
  [
    { before: 2, after: 1 },
    { "-A": 1, "-B": 2 },
    { context: 1, "-B": 2 },
  ],
  [{ limit: 2 }, { limit: "2" }, { head_limit: 2 }, { maxMatches: 2 }],
  [{ ignoreCase: true }, { ignoreCase: "true" }, { "-i": true }, { caseSensitive: false }, { ignore_case: "True" }],
  [
    { pattern: "loaduser", ignoreCase: false },
    { pattern: "loaduser", caseSensitive: "true" },
  ],
  [
    { pattern: "open(id)", literal: true },
    { pattern: "open(id)", fixedStrings: true },
  ],
  [{ word: true }, { word: "true" }, { "-w": true }],
  [
    { glob: ["*.ts", "*.js"] },
    { glob: '["*.ts", "*.js"]' },
    { glob: "*.ts,*.js" },
    { glob: "*.{ts,js}" },
    { include: ["*.ts", "*.js"] },
    { glob: "*.ts", include: "*.js" },
  ],
  [{ glob: ["*.md"] }, { glob: '*.md"' }, { path: "*.md" }],
  [{ exclude: ["*.md"] }, { exclude: "*.md" }, { glob: "!*.md" }],
  [{ type: ["js"] }, { type: "js" }],
  [
    { paths: ["src", "tests"] },
    { paths: '["src","tests"]' },
    { path: ["src", "tests"] },
    { path: '["src","tests"]' },
    { path: "src", paths: "tests" },
    { path: "src tests" },
    { path: "src,tests" },
  ],
  [{ path: "src" }, { path: "@src" }, { path: join(cwd, "src") }, { path: pathToFileURL(join(cwd, "src")).href }],
  [{ paths: ["[12]"] }, { paths: "[12]" }, { path: "[12]" }],
]);

for (const tool of ["signal_grep", "grep", "rg"]) {
  test(`${tool} takes other tools' names and loose shapes`, () => assertSame(tool, SHARED));
}

test("a lone backslash in a list that came as a string stands for itself", () => {
  const sent = String.raw`["src\a.ts", "src\test", "src\\b.ts", "\u4e2d", "say \"a\""]`;
  assert.deepEqual(texts.read(sent), ["src\\a.ts", "src\\test", "src\\b.ts", "中", 'say "a"']);
});

test("modes, and calls that fill in every field", () =>
  assertSame(
    "signal_grep",
    withPattern([
      [{}, { mode: "auto", cursor: "", line: 0, matchIndex: 0, matchIndices: [], targets: [], context: 0 }],
      [{ mode: "summary" }, { output_mode: "files_with_matches" }, { output_mode: "count", mode: "auto" }],
      [{ mode: "matches" }, { output_mode: "content" }],
    ]),
  ));

test("inspection needs no mode, and a cursor may repeat its pattern", () => {
  const [cursor, path] = ["$CURSOR", "src/user.ts"];
  return assertSame(
    "signal_grep",
    [
      [
        { mode: "inspect", cursor, matchIndex: 2 },
        { cursor, matchIndex: "2" },
        { cursor, matchIndex: "#2", pattern: "client" },
      ],
      [
        { mode: "inspect", cursor, matchIndices: [1, 2] },
        { cursor, matchIndices: "[1, 2]" },
        { cursor, matchIndices: ["1", "2"], line: 0 },
        { cursor, matchIndex: [1, 2] },
      ],
      [
        { mode: "inspect", path, line: 3 },
        { path, line: "3" },
        { path, line: 3, mode: "matches" },
        { paths: [path], line: 3, pattern: "", mode: "auto" },
      ],
      [
        { mode: "inspect", targets: [{ path, line: 3 }] },
        { targets: { path, line: "3" } },
        { targets: JSON.stringify([{ path, line: 3 }]) },
        { targets: [`${path}:3`] },
        { path: `${path}:3` },
        { targets: [{ path, line: 3, endLine: 0 }] },
      ],
      [
        { targets: [{ path, line: 2, endLine: 8 }] },
        { targets: [{ path, line: "2", endLine: "8" }] },
        { targets: `${path}:2-8` },
      ],
      [{ cursor }, { cursor, pattern: "client" }, { cursor, pattern: "", line: 0, matchIndex: 0 }],
    ],
    [{ pattern: "client", mode: "summary" }],
  );
});

test("glob takes its pattern under other names", () =>
  assertSame("glob", [
    [{ pattern: "*.ts" }, { glob: "*.ts" }, { query: "*.ts", path: "" }, { include: ["*.ts"] }],
    [
      { pattern: "*.ts", path: "src" },
      { pattern: "*.ts", paths: ["src"] },
      { pattern: "*.ts", directory: "@src" },
    ],
  ]));

test("word and multiline pass through, though the schema omits them", async () => {
  const calls = [
    { pattern, path: "src/legacy.js", word: true, ignoreCase: true },
    { pattern: "user;\\s+\\}", multiline: true },
  ];
  const [word, multiline] = await play("signal_grep", calls, { cwd });
  assert.deepEqual(placesOf(word), ["src/legacy.js:1"]);
  assert.deepEqual(placesOf(multiline), ["src/user.ts:4", "src/user.ts:5"]);
  assert.equal(multiline.structuredContent.reinterpretation, undefined);
});

test("a field that is not used is named, and a cap cannot be set", async () => {
  const caps = { tokenBudget: 1e6, maxLimit: 1000, raw: true, notes: ["x"], "-n": true, invert: false };
  const [unknown, paged, inspected, capped] = await play(
    "signal_grep",
    [
      { pattern: "haystack", ...caps },
      { cursor: "$CURSOR", hidden: false, limit: 1 },
      { path: "src/user.ts", line: 3, context: 5 },
      { pattern: "haystack", limit: 1000, maxLimit: 1000 },
    ],
    { cwd },
  );
  assert.equal(unknown.structuredContent.mode, "summary");
  assert.match(unknown.text, /Ignored: tokenBudget, maxLimit, raw, notes\./);
  assert.match(paged.text, /Ignored \(a cursor keeps the options of its search\): hidden\./);
  assert.match(inspected.text, /Ignored when inspecting: context\./);
  assert.equal(placesOf(capped).length, 100);
});

test("a field that asks for what the tool does anyway passes in silence", async () => {
  const anyway = [
    {},
    { "-n": true },
    { line_numbers: "true", "-H": true, "-r": 1 },
    { "-E": true, regex: true },
    { "-v": false, offset: 0 },
  ];
  await assertSame("signal_grep", withPattern([[...anyway, { smart_case: true }]]));
  await assertSame("grep", withPattern([[...anyway, { smartCase: false }]]));
  await assertSame("rg", withPattern([[...anyway, { output_mode: "content" }]]));
  await assertSame("glob", [[{ pattern: "*.ts" }, { pattern: "*.ts", hidden: true, no_ignore: true, exclude: false }]]);
});

test("the same fields are named when they ask for something else", async () => {
  for (const [tool, args] of [
    ["grep", { "-n": false, smartCase: true }],
    ["rg", { output_mode: "count", regex: false }],
    ["glob", { hidden: false, regex: true }],
  ]) {
    const [{ text }] = await play(tool, [{ pattern, ...args }], { cwd, settings: SETTINGS_FOR[tool] });
    assert.ok(text.includes(`Ignored: ${Object.keys(args).join(", ")}.`), text);
  }
});

for (const [tool, most] of [
  ["signal_grep", 100],
  ["grep", 250],
  ["rg", 250],
]) {
  test(`${tool} says when a number is out of range, and what it used`, async () => {
    const cases = [
      [{ limit: -1 }, {}, `Ignored limit -1: it takes 1 to ${most}.`],
      [{ head_limit: 2.5 }, { limit: 2 }, `Read limit 2.5 as 2: it takes 1 to ${most}.`],
      [{ limit: 1e9 }, { limit: most }, `Read limit 1000000000 as ${most}: it takes 1 to ${most}.`],
      [{ context: -3 }, {}, "Ignored context -3: it takes 0 to 20."],
      [{ "-C": 50 }, { context: 20 }, "Read context 50 as 20: it takes 0 to 20."],
      [{ "-A": 500 }, { after: 200 }, "Read after 500 as 200: it takes 0 to 200."],
    ];
    const calls = cases.flatMap(([sent, meant]) => [sent, meant].map((args) => ({ pattern: "needle", ...args })));
    const results = await play(tool, calls, { cwd, settings: SETTINGS_FOR[tool] });
    for (const [, , note] of cases) {
      const [sent, meant] = results.splice(0, 2);
      assert.ok(sent.text.includes(note), sent.text);
      assert.doesNotMatch(meant.text, /it takes/);
      assert.deepEqual(placesOf(sent), placesOf(meant));
    }
  });
}

async function assertErrors(tool, cases) {
  const results = await play(
    tool,
    cases.map(([args]) => args),
    { cwd, settings: SETTINGS_FOR[tool] },
  );
  for (const [place, [args, expected]] of cases.entries()) {
    const { isError, text } = results[place];
    assert.ok(isError && text.includes(expected), `${JSON.stringify(args)} gave: ${text}`);
  }
}

test("a field that would change the answer is refused", async () => {
  const refused = (args) => [{ pattern, ...args }, `${Object.keys(args)[0]} is not supported`];
  await assertErrors(
    "signal_grep",
    [{ "-v": true }, { invert: "true" }, { invert_match: 1 }, { offset: 20 }].map(refused),
  );
  await assertErrors("rg", [refused({ "-v": true })]);
  await assertErrors("glob", [refused({ exclude: "dist" })]);
});

test("an ambiguous call gets a corrected one, and a bad value is named", () =>
  assertErrors("signal_grep", [
    [{ pattern: "a", query: "b" }, 'Send {"pattern":"a"} or {"query":"b"}.'],
    [{ pattern: "a", ignoreCase: true, caseSensitive: true }, '{"pattern":"a","ignoreCase":true} or'],
    [{ pattern: ["a", "b"] }, 'Send {"pattern":"a"} or {"pattern":"b"}.'],
    [
      { pattern: "a", path: "README.md", line: 1 },
      '{"pattern":"a","path":"README.md"} or {"mode":"inspect","path":"README.md","line":1}',
    ],
    [{ pattern: "a", matchIndex: 2 }, '{"cursor":"…","matchIndex":2}'],

    [{ path: "src/user.ts" }, '{"mode":"inspect","path":"src/user.ts"}'],
    [{ pattern: "a", limit: "many" }, 'limit must be a number, not "many".'],
    [{ pattern: "a", hidden: "maybe" }, "hidden must be true or false"],
    [{ pattern: "a", mode: "files" }, "mode must be auto, summary, matches or inspect"],
    [{ targets: [{ line: 2 }, { path: "b", line: 1 }] }, "targets must be a list"],
    [{ pattern: "a", glob: [{}] }, "glob must be a list"],
  ]));

test("a line beside a pattern gives way when there is nothing to inspect", async () => {
  const calls = [{ pattern, path: "src" }, { pattern, path: "src", line: 1 }, { pattern }, { pattern, line: 1 }];
  const results = await play("signal_grep", calls, { cwd });
  for (const place of [1, 3]) {
    assert.deepEqual(placesOf(results[place]), placesOf(results[place - 1]));
    assert.match(results[place].text, /Ignored \(nothing there to inspect\): line\./);
  }
});

test("every call that an error recommends works", async () => {
  const paths = [undefined, "src", "src/user.ts", "src/user.ts:3", "numbers.txt", "gone.ts", "../outside"];
  const extras = [{}, { line: 3 }, { line: 900 }, { targets: ["gone.ts:1"] }, { targets: ["README.md:1"] }];
  const asks = [{}, { pattern }, { mode: "summary" }, { pattern, mode: "inspect" }];
  const calls = paths.flatMap((path) => extras.flatMap((extra) => asks.map((ask) => ({ path, ...extra, ...ask }))));
  const resultsOf = async (all) =>
    (await runPi({ cwd, turns: [all.map((args) => ({ tool: "signal_grep", args }))] })).results;

  const errors = (await resultsOf(calls)).filter(({ isError }) => isError);
  const advice = errors.flatMap(({ text }) => /Send (\{.*\})\.$/.exec(text)?.[1].split(" or ") ?? []);
  const recommended = [...new Set(advice)].map((call) => JSON.parse(call));
  assert.ok(recommended.length >= 8);
  const failures = (await resultsOf(recommended)).filter(({ isError }) => isError);
  assert.deepEqual(
    failures.map(({ text }) => text),
    [],
  );
});
