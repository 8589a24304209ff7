// Sets the Pi tools beside Pi's own `grep` and `find`: what the model receives, and how long it waits.
// Usage: node scripts/with-tools.js node bench/tools.js [DIRECTORY...]
import assert from "node:assert/strict";
import { basename, delimiter, dirname, resolve } from "node:path";
import { validateToolArguments } from "@earendil-works/pi-ai";
import { createFindTool, createGrepTool } from "@earendil-works/pi-coding-agent";
import { rgPath } from "@vscode/ripgrep";
import { tree } from "../__test__/support/tree.js";
import { toDefinition } from "../extension/definition.ts";
import * as addon from "../index.js";
import { root } from "../scripts/paths.js";
import { defaultSettings, Engine, globTool, rgTool, searchTool } from "../tools/index.js";
import { count, table, times } from "./format.js";
import { median, timed } from "./measure.js";

const BROAD = ["return", "error", "const|static", "if \\(?!\\w+", "\\bsize\\b"];
const WARM_UPS = 7;
const RUNS = 9;

// Pi's `grep` runs ripgrep, and its `find` runs fd.
Object.assign(process.env, {
  PATH: dirname(rgPath) + delimiter + process.env.PATH,
  PI_CODING_AGENT_DIR: tree(),
  PI_OFFLINE: "1",
});
process.on("exit", addon.removeSpills);

let libraryMs = 0;
const clocked =
  (call) =>
  async (...args) => {
    const { ms, result } = await timed(() => call(...args));
    libraryMs = ms;
    return result;
  };
const library = { search: clocked(addon.search), cursor: clocked(addon.cursor), glob: clocked(addon.glob) };
const engine = new Engine(library, defaultSettings().fsSearch);
const tools = [searchTool("signal_grep", engine), searchTool("grep", engine), rgTool(engine), globTool(engine)];
const definitions = Object.fromEntries(
  tools.map((tool) => [tool.name, toDefinition(tool, { namedFiles: () => [], prepared() {} })]),
);

/** Calls one of our tools as Pi does: prepare, validate, execute. */
async function ours(name, cwd, args, percent = 0) {
  const tool = definitions[name];
  const valid = validateToolArguments(tool, { name, arguments: tool.prepareArguments(args) });
  const ctx = {
    cwd,
    mode: "print",
    sessionManager: { getSessionId: () => "bench" },
    getContextUsage: () => ({ percent }),
  };
  const result = await tool.execute("bench", valid, undefined, undefined, ctx);
  assert.ok(!result.isError, textOf(result));
  return result;
}

const piGrep = (cwd, args) => createGrepTool(cwd).execute("bench", args);
const piFind = (cwd, args) => createFindTool(cwd).execute("bench", args);
const textOf = (result) => result.content[0].text;
const bytesOf = (...results) => Buffer.byteLength(results.map(textOf).join(""));
const share = (part, whole) => `${Math.round((100 * part) / whole)}%`;

/** Median milliseconds of the call, and of the library's part in it. */
async function measure(call) {
  const runs = [];
  for (let run = 0; run < WARM_UPS + RUNS; run++) {
    const { ms } = await timed(call);
    if (run >= WARM_UPS) runs.push({ ms, libraryMs });
  }
  return { ms: median(runs.map((run) => run.ms)), libraryMs: median(runs.map((run) => run.libraryMs)) };
}

function printTable(title, headings, rows) {
  console.log(`### ${title}\n`);
  table(headings, rows);
}

/** Files in which `lines` lines hold `word`. */
function filesWith(word, lines, { perFile = 10, padding = "" } = {}) {
  const files = {};
  for (let n = 0; n < lines; n++) {
    const path = `src/features/${word}/handler-${Math.floor(n / perFile)}.ts`;
    files[path] = `${files[path] ?? ""}const result${n} = await service.call("${word}", request, options);${padding}\n`;
  }
  return files;
}

async function replySizes() {
  const cwd = tree({
    ...filesWith("few", 33),
    ...filesWith("many", 233),
    ...filesWith("wide", 18, { perFile: 1, padding: ` // ${"a long remark ".repeat(14)}` }),
  });
  const search = (args, percent) => ours("signal_grep", cwd, args, percent);
  const firstPage = await search({ pattern: "few", limit: 20 });
  const cases = [
    ["33 matches", "few", [await search({ pattern: "few" })]],
    ["233 matches", "many", [await search({ pattern: "many" })]],
    ["33 matches, paged", "few", [firstPage, await search({ cursor: firstPage.structuredContent.cursor })]],
  ];
  for (const percent of [0, 70, 95]) {
    const result = await search({ pattern: "wide" }, percent);
    cases.push([`18 long matches, ${result.details.budgetTier} context`, "wide", [result]]);
  }

  const rows = [];
  for (const [name, pattern, results] of cases) {
    const theirs = await piGrep(cwd, { pattern });
    const { mode, totalMatches } = results[0].structuredContent;
    const listed = results.map(({ structuredContent }) => structuredContent.matches.length).join(" + ");
    const reply = mode === "summary" ? `summary of ${totalMatches}` : `${listed} lines`;
    const sizes = [count(bytesOf(...results)), `${piLines(theirs).length} lines`, count(bytesOf(theirs))];
    rows.push([name, reply, ...sizes, share(bytesOf(...results), bytesOf(theirs))]);
  }
  printTable("What the model receives", ["Search", "`signal_grep`", "Bytes", "Pi's `grep`", "Bytes", "Share"], rows);
}

const piLines = (result) => [...textOf(result).matchAll(/^([^:\n]+:\d+): /gm)].map(([, place]) => place);

async function broadSizes(cwd) {
  const rows = [];
  for (const pattern of BROAD) {
    const mine = await ours("grep", cwd, { pattern });
    // Pi prints the first 100 lines that ripgrep's threads happen to find.
    const theirs = [];
    while (theirs.length < RUNS) theirs.push(bytesOf(await piGrep(cwd, { pattern })));
    const sizes = [bytesOf(mine), median(theirs)];
    const cell = `\`${pattern.replaceAll("|", "\\|")}\``;
    rows.push([cell, count(mine.structuredContent.totalMatches), ...sizes.map(count), share(...sizes)]);
  }
  const header = ["Pattern", "Matches", "Our `grep`, bytes", "Pi's `grep`, bytes", "Share"];
  printTable(`${basename(cwd)}: first reply to a broad search`, header, rows);
}

/** A name from the tree with few matches, on which Pi's `grep` and ours agree line for line. */
async function rareName(cwd) {
  const { matches } = await addon.search({ cwd, pattern: "\\b[A-Za-z]\\w{15,40}\\(", raw: true, cache: "off" });
  for (const { text, ranges } of matches.slice(matches.length >> 1)) {
    const pattern = text.slice(ranges[0].start, ranges[0].end - 1);
    const { matches: found, totalMatches } = (await ours("grep", cwd, { pattern, limit: 30 })).structuredContent;
    if (totalMatches > 30) continue;
    const places = found.map(({ path, line }) => `${path}:${line}`);
    assert.deepEqual(places.sort(), piLines(await piGrep(cwd, { pattern })).sort());
    return { pattern, file: basename(found[0].path) };
  }
  throw new Error(`${cwd} holds no rare name to search for`);
}

async function timings(cwd) {
  const { pattern, file } = await rareName(cwd);
  const greps = ["signal_grep", "grep", "rg"];
  const cases = [
    ["Rare name", greps, piGrep, { pattern }],
    ["Absent name", greps, piGrep, { pattern: `${pattern}Zq` }],
    ["Broad (Pi stops at 100 lines)", greps, piGrep, { pattern: BROAD[0] }],
    ["One file name", ["glob"], piFind, { pattern: file }],
    ["Every file", ["glob"], (cwd, args) => piFind(cwd, { ...args, limit: 1e8 }), { pattern: "*" }],
  ];
  const rows = [];
  for (const [name, names, peer, args] of cases) {
    const theirs = await measure(() => peer(cwd, args));
    for (const tool of names) {
      const mine = await measure(() => ours(tool, cwd, args));
      rows.push([name, `\`${tool}\``, mine.libraryMs, mine.ms, theirs.ms, times(theirs.ms / mine.ms)]);
    }
  }
  const header = ["Call", "Tool", "Library call", "Whole tool", "Pi's `grep` or `find`", "Pi's ÷ ours"];
  printTable(`${basename(cwd)}: median milliseconds, warm`, header, rows);
}

await replySizes();
const directories = process.argv.slice(2);
for (const directory of directories.length > 0 ? directories : [root]) {
  await broadSizes(resolve(directory));
  await timings(resolve(directory));
  addon.clear();
}
