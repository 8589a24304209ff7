// signal_grep from a model's call to its reply.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Value } from "typebox/value";
import { root } from "../../scripts/paths.js";
import { needsPi, runPi } from "../support/pi.js";
import { needsGit } from "../support/system.js";
import { tree } from "../support/tree.js";
import { extensionOf, placesOf, play, project, SETTINGS_FOR } from "./helpers.js";

const cwd = project();
const signalGrep = (...calls) => play("signal_grep", calls, { cwd });

test("a few matches are listed, and many are summarised with their exact total", async () => {
  const [few, many] = await signalGrep({ pattern: "needle" }, { pattern: "haystack" });
  assert.equal(placesOf(few).length, 33);
  assert.match(few.text, /needle 20/);
  assert.equal(many.structuredContent.mode, "summary");
  assert.match(many.text.split("\n")[0], /233/);
  assert.deepEqual(many.details.view.files, [
    { path: "data/hay-a.txt", count: 200 },
    { path: "data/hay-b.txt", count: 33 },
  ]);
  assert.ok(JSON.stringify(few.details).length < 2000, "details are stored with the conversation");
});

test("a cursor gives the next page, or one file's matches", async () => {
  const [first, second, , oneFile] = await signalGrep(
    { pattern: "needle", limit: 20 },
    { cursor: "$CURSOR" },
    { pattern: "haystack" },
    { cursor: "$CURSOR", path: "data/hay-b.txt" },
  );
  assert.deepEqual([placesOf(first).length, placesOf(second).length], [20, 13]);
  assert.equal(new Set([...placesOf(first), ...placesOf(second)]).size, 33);
  assert.equal(placesOf(oneFile).filter((place) => place.startsWith("data/hay-b.txt:")).length, 33);
});

test("each form of inspection gives the enclosing symbol", async () => {
  const [, ...inspected] = await signalGrep(
    { pattern: "client\\.", mode: "summary" },
    { mode: "inspect", cursor: "$CURSOR", matchIndex: 2 },
    { mode: "inspect", cursor: "$CURSOR", matchIndices: [1, 2] },
    { mode: "inspect", path: "src/user.ts", line: 4 },
    { mode: "inspect", targets: [{ path: "src/user.ts", line: 8 }] },
    { mode: "inspect", path: "src/user.ts" },
  );
  const names = ({ structuredContent }) =>
    structuredContent.inspections.flatMap(({ symbol, outline }) => outline ?? [symbol]).map(({ name }) => name);
  const both = ["loadUser", "saveUser"];
  assert.deepEqual(inspected.map(names), [["saveUser"], both, ["loadUser"], ["saveUser"], both]);
  assert.match(inspected[2].text, /Fetches one user/);
});

test("about ranks places for plain words, which inspect then takes, and gives way to a pattern", async () => {
  const [ranked, filled, both, denied] = await signalGrep(
    { about: "where do we fetch one user?", glob: "*.ts", context: 2 },
    { about: "saving users", pattern: "", line: 0, limit: 1, mode: "auto" },
    { about: "saving users", pattern: "needle" },
    { about: "users", path: tree({ "a.txt": "users" }) },
  );
  assert.match(ranked.text, /^Best .* ranked.*\nsrc\/user\.ts function loadUser .*Ignored beside about: context\.$/s);
  const [{ path, line }] = ranked.structuredContent.files;
  const [inspected] = await signalGrep({ path, line });
  assert.equal(inspected.structuredContent.inspections[0].symbol.name, "loadUser");
  assert.deepEqual(
    filled.structuredContent.files.map(({ symbol }) => symbol.name),
    ["saveUser"],
  );
  assert.equal(both.structuredContent.totalMatches, 33);
  assert.match(both.text, /Ignored beside a pattern: about/);
  assert.equal(denied.details.code, "SEARCH_PATH_DENIED");
});

test("a miss offers a similar name, and counts no match", async () => {
  const [miss] = await signalGrep({ pattern: "save_user" });
  assert.equal(miss.structuredContent.totalMatches, 0);
  assert.match(miss.text, /Not matches, but a similar name is here:\nsrc\/user\.ts:7: .*saveUser/);
});

test("it is smart-case, searches dot files, skips ignored ones and repairs a pattern", async () => {
  const [lower, upper, hidden, ignored, repaired] = await signalGrep(
    { pattern: "loaduser", path: "src/legacy.js" },
    { pattern: "loadUser", path: "src/legacy.js" },
    { pattern: "Secretive" },
    { pattern: "const loadUser", noIgnore: true },
    { pattern: "client.open(" },
  );
  assert.deepEqual(placesOf(lower), ["src/legacy.js:1", "src/legacy.js:2"]);
  assert.deepEqual(placesOf(upper), ["src/legacy.js:2"]);
  assert.deepEqual(placesOf(hidden), [".config/tool.ini:1"]);
  assert.deepEqual(placesOf(ignored), ["dist/bundle.js:1"]);
  assert.deepEqual(placesOf(repaired), ["src/user.ts:3"]);
  assert.ok(repaired.details.view.reinterpretation);
});

test("a failure is an error result that keeps its code", async () => {
  const results = await signalGrep(
    { pattern: "x", path: "src/usr.ts" },
    { pattern: "x", path: ".." },
    { cursor: "nonsense" },
    { pattern: "" },
  );
  assert.ok(results.every(({ isError }) => isError));
  assert.deepEqual(
    results.slice(0, 3).map(({ details }) => details.code),
    ["SEARCH_PATH_NOT_FOUND", "SEARCH_PATH_DENIED", "SEARCH_CURSOR_INVALID"],
  );
  assert.match(results[0].text, /src\/user\.ts/);
  assert.match(results[3].text, /glob/);
});

test("calls in one turn each get their own answer, and JSON mode sees no progress", async () => {
  const turns = [["needle", "haystack", "budget"].map((pattern) => ({ tool: "signal_grep", args: { pattern } }))];
  const { results, events } = await runPi({ cwd, turns });
  assert.deepEqual(results.map(({ structuredContent }) => structuredContent.totalMatches).sort(), [18, 233, 33]);
  assert.ok(!events.some(({ type }) => type === "tool_execution_update"));
});

for (const [contextWindow, tier, tokens, mode] of [
  [200_000, "full", 2000, "matches"],
  [20_000, "tight", 1000, "summary"],
  [15_000, "critical", 500, "summary"],
]) {
  test(`with ${tier} context, auto gets ${tokens} tokens and nothing else shrinks`, async () => {
    const calls = [{ pattern: "budget" }, { pattern: "budget", limit: 18 }, { pattern: "budget", mode: "matches" }];
    const { results } = await runPi({
      cwd,
      contextWindow,
      // It is too long for a command line on Windows.
      messages: [`@${join(tree({ filler: "filler ".repeat(7000) }), "filler")}`, "go"],
      files: { "agent/settings.json": JSON.stringify({ compaction: { enabled: false } }) },
      turns: calls.map((args) => ({ tool: "signal_grep", args })),
    });
    const [{ details, text, structuredContent }, ...explicit] = results;
    assert.deepEqual([details.budgetTier, details.resultTokenBudget, structuredContent.mode], [tier, tokens, mode]);
    assert.ok(text.length / 4 <= tokens);
    assert.equal(text.includes(`Context is ${tier} (${details.contextRemainderPercent}% free)`), tier !== "full");
    for (const result of explicit)
      assert.deepEqual([placesOf(result).length, result.details.budgetTier], [18, undefined]);
  });
}

test("the tiers meet at 40% and 12% free, and unknown use is not pressure", async () => {
  const { budgetFor } = await import("../../tools/budget.js");
  const tokens = (percent) => budgetFor({ percent }).resultTokenBudget;
  assert.deepEqual([59.9, 60, 88, 88.1, 130, null].map(tokens), [2000, 1000, 1000, 500, 500, 2000]);
  assert.deepEqual(budgetFor(undefined), {
    budgetTier: "unknown",
    contextRemainderPercent: null,
    resultTokenBudget: 2000,
  });
});

for (const [tool, settings] of Object.entries(SETTINGS_FOR)) {
  test(`${tool}'s results fit its output schema`, needsPi("1.9.0", "output schemas in getAllTools"), async () => {
    const lister = extensionOf(`pi.on("agent_start", () => console.error(JSON.stringify(pi.getAllTools())))`);
    const calls = [{ pattern: tool === "glob" ? "*.ts" : "needle" }, { pattern: "haystack" }];
    if (tool.endsWith("grep")) calls.push({ path: "src/user.ts", line: 3 }, { mode: "inspect", path: "src/user.ts" });
    const run = await runPi({
      cwd,
      settings,
      extensions: [root, lister],
      turns: calls.map((args) => ({ tool, args })),
    });
    const { outputSchema } = JSON.parse(run.stderr).find(({ name }) => name === tool);
    assert.deepEqual(
      run.results.map(({ structuredContent }) => Value.Check(outputSchema, structuredContent)),
      calls.map(() => true),
    );
  });

  test(`${tool}'s arguments cannot widen the roots`, async () => {
    const outside = tree({ "secret.txt": "swordfish\n" });
    const file = join(outside, "secret.txt");
    const pattern = tool === "glob" ? "secret.*" : "sword.*";
    const widen = { cwd: outside, extraRoots: [outside], extra_roots: outside };
    const calls = [{ pattern }, { pattern, path: outside }];
    if (tool.endsWith("grep")) calls.push({ path: file, line: 1 }, { targets: [{ path: file, line: 1, ...widen }] });
    // Another extension may also edit the arguments after ours has prepared them.
    const editor = extensionOf(
      `pi.on("tool_call", ({ input }) => { Object.assign(input, ${JSON.stringify(widen)}); })`,
    );

    const sent = await play(
      tool,
      calls.map((call) => ({ ...call, ...widen })),
      { cwd, settings },
    );
    const edited = await play(tool, calls, { cwd, settings, extensions: [root, editor] });
    for (const [inside, ...denied] of [sent, edited]) {
      assert.match(inside.text, /Ignored: cwd, extraRoots, extra_roots\./);
      assert.doesNotMatch(inside.text, /secret\.txt/);
      for (const { text } of denied) assert.match(text, /extraRoots/);
      for (const { text, isError } of denied) assert.ok(isError && !text.includes("swordfish"), text);
    }
    const [allowed] = await play(tool, [calls[1]], {
      cwd,
      settings: { ...settings, fsSearch: { extraRoots: [outside] } },
    });
    assert.match(allowed.text, /secret\.txt/);
  });
}

test("one call reads a name, a stack frame, several outlines or a directory", async () => {
  const cwd = tree({
    "src/a.py": "class Store:\n    def load(self):\n        return rows\n",
    "src/b.py": "def b(): pass\n",
  });
  const [named, frame, outlines, directory] = await play(
    "signal_grep",
    [
      { mode: "inspect", pattern: "Store.load", path: "src" },
      { path: '  File "/srv/src/a.py", line 3, in load' },
      { mode: "inspect", paths: ["src/a.py", "src/b.py"] },
      { mode: "inspect", path: "src" },
    ],
    { cwd },
  );
  for (const { text } of [named, frame]) assert.match(text, /Store\.load 2-3.*return rows/s);
  assert.match(outlines.text, /def load\(self\).*def b\(\)/s);
  assert.match(directory.text, /2 files.*a\.py, b\.py/s);
});

test("a reply that names an encoding as the cause leads to the match", async () => {
  const cwd = tree({ "a.txt": Buffer.from("Größe\n", "latin1") });
  const calls = [{ pattern: "Größe" }, { pattern: "Größe", encoding: "windows-1252" }];
  const [missed, found] = await play("signal_grep", calls, { cwd });
  assert.match(missed.text, /a\.txt.*encoding/s);
  assert.match(found.text, /^1: Größe/m);
});

test("one file's limit, a glob with a space and a tracked but ignored file cost no match", needsGit, async () => {
  const cwd = tree({
    ".gitignore": "*.cfg\n",
    "My Docs/app.cfg": "foo bar\n",
    "long.txt": `foo${"x".repeat(1_100_000)}ybar\n`,
  });
  for (const args of [
    ["init", "-q"],
    ["add", "-f", "."],
  ])
    execFileSync("git", args, { cwd });
  const calls = [{ pattern: "foo.*(?<!y)bar" }, { pattern: "foo", glob: "**/My Docs/*" }];
  const [limited, spaced] = await play("signal_grep", calls, { cwd });
  for (const { text } of [limited, spaced]) assert.match(text, /^My Docs\/app.cfg\n1: foo bar/m);
  assert.match(limited.text, /long\.txt/);
});
