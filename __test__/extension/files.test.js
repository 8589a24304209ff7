// Files as people have them, from a model's search to its inspection of the match.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runPi } from "../support/pi.js";
import { needsBash } from "../support/system.js";
import { tree } from "../support/tree.js";
import { lines, placesOf, play, SETTINGS_FOR } from "./helpers.js";

const source = (newline, word = "café") => ["before", `${word} marker`, "after", ""].join(newline);
const utf16 = Buffer.from(`\ufeff${source("\r\n")}`, "utf16le");

/** Each file's content, and how its second line must read. */
const FILES = {
  "crlf.txt": [source("\r\n"), "café marker"],
  "bom.txt": [`\ufeff${source("\n")}`, "café marker"],
  "utf16le.txt": [utf16, "café marker"],
  "utf16be.txt": [Buffer.from(utf16).swap16(), "café marker"],
  "latin1.txt": [Buffer.from(source("\n"), "latin1"), "caf\ufffd marker"],
  "gbk.txt": [Buffer.from(source("\n", "\xd6\xd0"), "latin1"), "\ufffd\ufffd marker"],
  "lone-cr.txt": [source("\n", "a\rb"), "a\rb marker"],
  "escapes.log": [source("\n", "\x1b[31mred\x1b[0m"), "\x1b[31mred\x1b[0m marker"],
  "late-nul.c": [`${source("\n")}${" ".repeat(9000)}\n\0`, "café marker"],
  [process.platform === "win32" ? "two lines.txt" : "two\nlines.txt"]: [source("\n"), "café marker"],
  "-dash [id] 名.txt": [source("\n"), "café marker"],
};
const cwd = tree({ empty: "", ...Object.fromEntries(Object.entries(FILES).map(([path, [bytes]]) => [path, bytes])) });
const paths = Object.keys(FILES).sort();

for (const tool of ["signal_grep", "grep", "rg"]) {
  test(`${tool} finds the line in every encoding, line ending and file name`, async () => {
    const [found] = await play(tool, [{ pattern: "marker$", order: "count" }], { cwd, settings: SETTINGS_FOR[tool] });
    assert.deepEqual(
      found.structuredContent.matches.map(({ path, line, text }) => [path, line, text]),
      paths.map((path) => [path, 2, FILES[path][1]]),
    );
    if (process.platform === "win32") return;
    assert.ok(found.text.includes('"two\\nlines.txt"'), "a name cannot pass for a line of the reply");
  });
}

test("context and inspection agree with the search", async () => {
  const calls = paths.flatMap((path) => [
    { pattern: "marker", path, context: 1 },
    { cursor: "$CURSOR", matchIndex: 1 },
    { path, line: 2 },
  ]);
  for (const [place, { text }] of (await play("signal_grep", calls, { cwd })).entries()) {
    const path = paths[Math.floor(place / 3)];
    const rows = [...`${text}\n`.matchAll(/^([123])[-:] ([^\n]*?)( \{#1\})?\n/gm)].map(
      ([, line, row]) => `${line} ${row}`,
    );
    assert.deepEqual(rows, ["1 before", `2 ${FILES[path][1]}`, "3 after"], `${path}: ${text}`);
  }
});

test("glob lists every name", async () => {
  const [found] = await play("glob", [{ pattern: "*" }], { cwd });
  assert.deepEqual(found.structuredContent.paths.sort(), [...paths, "empty"].sort());
});

test("a 50 MB line gives a small reply that holds the match", async () => {
  const half = "😀a".repeat(5_000_000);
  const huge = tree({ "bundle.js": `first\n${half}marker${half}\nlast\n` });
  const calls = [{ pattern: "marker" }, { pattern: "marker", context: 1 }, { cursor: "$CURSOR", matchIndex: 1 }];
  const results = await play("signal_grep", calls, { cwd: huge });
  assert.deepEqual(placesOf(results[0]), ["bundle.js:2"]);
  for (const result of results) {
    assert.match(result.text, /😀amarker😀a/u);
    assert.ok(result.text.isWellFormed() && JSON.stringify(result).length < 16_384);
  }
});

test("the calls that a cut function names fetch all the rest of it", async () => {
  const body = lines(500, (n) => `  total += weigh(${n}, "a line that is about as long as a line of code");`);
  const project = tree({ "long.ts": `function long() {\n${body}}\n` });
  const [cut] = await play("signal_grep", [{ path: "long.ts", line: 250 }], { cwd: project });
  const { targets } = JSON.parse(/The rest: (.*)/.exec(cut.text)[1]);
  const calls = targets.map((target) => ({ targets: [target] }));
  const replies = [cut, ...(await play("signal_grep", calls, { cwd: project }))];
  const weighed = replies.flatMap(({ text }) => [...text.matchAll(/weigh\((\d+)/g)].map(([, n]) => Number(n)));
  assert.deepEqual(
    weighed.sort((a, b) => a - b),
    Array.from({ length: 500 }, (_, index) => index + 1),
  );
});

for (const tool of ["signal_grep", "grep", "rg"]) {
  test(`${tool} can search a job's log, but not the directory around the logs`, needsBash, async () => {
    const temporary = tree({ "other.txt": "line 4321\n" });
    const { results } = await runPi({
      cwd,
      env: { TMPDIR: temporary },
      settings: { ...SETTINGS_FOR[tool], shellBg: { enabled: true } },
      turns: [
        { tool: "bash", args: { command: "seq -f 'line %g' 5000", background: true } },
        { tool: "shell_status", args: { wait: 60 } },
        { tool, args: { pattern: "line 4321", path: "$LOG" } },
        { tool, args: { pattern: "line 4321", path: temporary } },
      ],
    });
    const [found, denied] = results.slice(2);
    assert.match(placesOf(found).join(), /^[^,]*pi-shell-jobs[^,]*\.log:4321$/);
    assert.equal(denied.details.code, "SEARCH_PATH_DENIED");
  });
}
