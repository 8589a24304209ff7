// Without a UI, what a command tells the user goes to standard error.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { root } from "../../scripts/paths.js";
import { runPi } from "../support/pi.js";
import { placesOf, project, rival, SETTINGS_FOR, searchToolsOf, settingsText } from "./helpers.js";

const cwd = project();
const toolsByTurn = (run) => run.prompts().map((prompt) => searchToolsOf(run, prompt).join(" "));
const eachThenGo = (...commands) => commands.flatMap((command) => [`/signal-grep-${command}`, "go"]);

test("override and diet save, reload, and turn each other off", async () => {
  const run = await runPi({
    cwd,
    messages: eachThenGo("override on", "diet on", "override on", "override off", "diet on", "diet off"),
  });
  const plain = "glob signal_grep";
  assert.deepEqual(toolsByTurn(run), ["glob grep", "rg", "glob grep", plain, "rg", plain]);
  const { diet, overrideBuiltinGrep } = JSON.parse(settingsText(run));
  assert.deepEqual([diet, overrideBuiltinGrep], [false, false]);
});

test("turning the override off gives Pi's grep back to a user who had it", async () => {
  const run = await runPi({ cwd, args: ["--tools", "+grep"], messages: eachThenGo("override on", "override off") });
  assert.deepEqual(toolsByTurn(run), ["glob grep", "glob grep signal_grep"]);
});

test("status reports, and anything else gets the usage", async () => {
  const messages = ["override status", "diet", "metrics status", "metrics off", "diet maybe"].map(
    (words) => `/signal-grep-${words}`,
  );
  const { stderr } = await runPi({ cwd, settings: SETTINGS_FOR.grep, messages });
  assert.deepEqual(stderr.trimEnd().split("\n"), [
    "overrideBuiltinGrep is on. Signal Grep's active tools: grep, glob.",
    "diet is off. Signal Grep's active tools: grep, glob.",
    "Metrics are off. Start them with /signal-grep-metrics on.",
    "Metrics are off. Start them with /signal-grep-metrics on.",
    "Usage: /signal-grep-diet on|off|status",
  ]);
});

test("a command refuses a name that another extension owns, and changes nothing", async () => {
  const extensions = [rival("grep"), root, rival("rg")];
  const run = await runPi({ cwd, extensions, messages: eachThenGo("override on", "diet on", "metrics on", "health") });
  assert.equal(run.stderr.match(/^The (grep|rg) tool belongs to .*, so nothing changed\.$/gm).length, 3);
  assert.match(run.stderr, /Owner of grep .*other\.js/);
  assert.doesNotMatch(settingsText(run), /true/);
});

const hasCtags = /^json/m.test(spawnSync("ctags", ["--list-features"]).stdout);

test("health shows what is in use, and clear drops it", async () => {
  const search = { tool: "grep", args: { pattern: "haystack" } };
  const page = { tool: "grep", args: { cursor: "$CURSOR" } };
  const { stderr, results } = await runPi({
    cwd,
    settings: SETTINGS_FOR.grep,
    turns: [search, "done", page, "done", page],
    messages: ["go", "/signal-grep-health", ...eachThenGo("override on", "clear"), "/signal-grep-health"],
  });
  for (const row of [
    /^Signal Grep \d+\.\d+\.\d+ · Pi \d/m,
    new RegExp(`Binary +.*${process.platform.replace("win32", "windows")}`),
    /Active tools +grep, glob/,
    /Owner of grep +Signal Grep/,
    /Languages +.*Rust/i,
    hasCtags ? /Ctags +.*\d\.\d/ : /Ctags +no Universal Ctags/,
    /Cache +verify, .* of 256\.0MB/,
    /Snapshots +1 .*Dropped 1 snapshot .*Snapshots +0 /s,
  ]) {
    assert.match(stderr, row);
  }
  assert.ok(placesOf(results[1]).length > 0, "a cursor outlives a reload");
  assert.equal(results[2].details.code, "SEARCH_CURSOR_INVALID");
});

test("zh-CN covers what people read, and nothing that the model reads", async () => {
  const run = await runPi({
    cwd,
    settings: { locale: "zh-CN" },
    turns: [{ tool: "grep", args: { pattern: "haystack", extra: 1 } }],
    messages: [
      ...eachThenGo("metrics on"),
      ...["metrics off", "health", "clear", "diet status", "diet x"].map((words) => `/signal-grep-${words}`),
    ],
  });
  for (const phrase of ["统计已开启", "仅统计搜索文本", "启用的工具", "已清除 1 个快照", "diet 已关闭", "用法"]) {
    assert.ok(run.stderr.includes(phrase), phrase);
  }
  assert.doesNotMatch(JSON.stringify(run.prompts()), /\p{Script=Han}/u);
});

const sizeIn = (report, label) =>
  new RegExp(`${label} +([\\d,]+) tokens, ([\\d,]+) bytes`)
    .exec(report)
    .slice(1)
    .map((digits) => Number(digits.replaceAll(",", "")));

test("metrics start across the reload that turns the override on, and count searches and pages only", async () => {
  const calls = [
    { pattern: "haystack" },
    { cursor: "$CURSOR", limit: 5 },
    { path: "src/user.ts", line: 3 },
    { pattern: "x", path: ".." },
  ];
  const run = await runPi({
    cwd,
    settings: SETTINGS_FOR.rg,
    turns: [...calls.map((args) => ({ tool: "grep", args })), { tool: "glob", args: { pattern: "*" } }],
    messages: [
      ...eachThenGo("metrics on"),
      ...["metrics status", "override on", "metrics off", "metrics status"].map((words) => `/signal-grep-${words}`),
      "go",
    ],
  });
  const [, running, stopped, closed] = run.stderr.split(/Metrics are (?:on\.|now off\.|off\.)/);
  const counted = run.results[0].text + run.results[1].text;
  for (const report of [running, stopped]) {
    assert.match(report, /1 search and 1 cursor page.*Saved .*search text only, not a task's cost/s);
    assert.deepEqual(sizeIn(report, "Signal Grep"), [Math.ceil(counted.length / 4), Buffer.byteLength(counted)]);
  }
  assert.match(closed, /Start them/);
  const { diet, overrideBuiltinGrep, startMetricsOnNextLoad } = JSON.parse(settingsText(run));
  assert.deepEqual([diet, overrideBuiltinGrep, startMetricsOnNextLoad], [false, true, false]);
  assert.deepEqual(searchToolsOf(run), ["glob", "grep"]);
});

test("metrics on drops earlier snapshots, starts from zero, and shows an increase as one", async () => {
  const search = (args) => [{ tool: "grep", args }, "done"];
  const { stderr, results } = await runPi({
    cwd,
    settings: { overrideBuiltinGrep: true, startMetricsOnNextLoad: true },
    turns: [
      ...search({ pattern: "haystack" }),
      { tool: "grep", args: { cursor: "$CURSOR" } },
      ...search({ pattern: "absent" }),
    ],
    messages: ["go", ...eachThenGo("metrics on"), "/signal-grep-metrics off"],
  });
  assert.equal(results[1].details.code, "SEARCH_CURSOR_INVALID");
  assert.match(stderr, /1 search and 0 cursor pages.*Added +\d+ tokens/s);
});
