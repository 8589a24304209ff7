// The interactive Pi, under tmux. Pi itself crashes on a line that is wider than the terminal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { root } from "../../scripts/paths.js";
import { needsTmux } from "../support/system.js";
import { openTerminal } from "../support/terminal.js";
import { AWKWARD_FILES, AWKWARD_TURNS, extensionOf, project, rival, SETTINGS_FOR, slowSearch } from "./helpers.js";

const cwd = project(AWKWARD_FILES);

async function open(t, options) {
  const terminal = openTerminal({ cwd, ...options });
  t.after(terminal.close);
  await terminal.waitFor(/scripted/);
  return terminal;
}

for (const [columns, locale, headline] of [
  [20, "zh-CN", /233 处匹配/],
  [40, "en", /233 matches in 2 files/],
  [80, "zh-CN", /233 处匹配，2 个文件/],
  [160, "en", /233 matches in 2 files/],
]) {
  test(
    `every kind of result is drawn at ${columns} columns in ${locale}, collapsed and expanded`,
    needsTmux,
    async (t) => {
      const turns = [...Object.values(AWKWARD_TURNS), "Finished."];
      const terminal = await open(t, { columns, rows: 900, settings: { locale }, turns });
      terminal.type("go");
      const collapsed = await terminal.waitFor(/Finished\./);
      assert.match(collapsed, headline);
      assert.doesNotMatch(collapsed, /\{#20\}/);

      terminal.tmux("send-keys", "C-o");
      assert.match(await terminal.waitFor(/\{#20\}/), /␛\[2J/);
      assert.doesNotMatch(terminal.tmux("display", "-p", "#{pane_dead} #{pane_title}"), /^1|pwned/);
    },
  );
}

test("a long search shows its progress, and Escape stops it", needsTmux, async (t) => {
  const { cwd, args } = slowSearch();
  const turns = [{ tool: "signal_grep", args }];
  const terminal = await open(t, { cwd, turns, settings: { fsSearch: { timeoutMs: 170_000 } } });
  terminal.type("go");
  await terminal.waitFor(/Searching… \d+ files?, 0 matches/);
  terminal.tmux("send-keys", "Escape");
  assert.doesNotMatch(await terminal.waitFor(/cancelled|aborted/i), /Searching…/);
});

test("metrics cross the reload, show three cards, and leave other statuses alone", needsTmux, async (t) => {
  const other = extensionOf(`pi.on("session_start", (_event, ctx) => ctx.ui.setStatus("other", "other status"))`);
  const search = (pattern) => [{ tool: "grep", args: { pattern } }, `Searched ${pattern}.`];
  const terminal = await open(t, { extensions: [root, other], turns: [...search("absent"), ...search("haystack")] });
  terminal.type("/signal-grep-metrics on");
  await terminal.waitFor(/grep tool is on.*\[Signal 0\] \[Pi 0\] \[↓0 0%\]/s);
  terminal.type("go");
  await terminal.waitFor(/Searched absent.*\[Signal \d+\] \[Pi 4\] \[↑\d+ \d+%\]/s);
  terminal.type("go");
  await terminal.waitFor(/Searched haystack.*\[Signal \d+\] \[Pi [\d.]+K\] \[↓[\d.]+K \d+%\]/s);
  terminal.type("/signal-grep-metrics off");
  await terminal.waitFor(/Metrics are now off\. 2 searches.*other status\s*$/s);
});

test("results keep their views after a reload", needsTmux, async (t) => {
  const turns = [{ tool: "rg", args: { query: "client" } }, "Finished."];
  const terminal = await open(t, { settings: SETTINGS_FOR.rg, turns });
  terminal.type("go");
  await terminal.waitFor(/Finished\./);
  terminal.type("/reload");
  assert.match(await terminal.waitFor(/Reloaded/), /2 matches in 1 file.*3 │ const user/s);
});

test("a new conversation has the override too", needsTmux, async (t) => {
  const turns = [{ tool: "grep", args: { pattern: "client" } }, "Finished."];
  const terminal = await open(t, { settings: SETTINGS_FOR.grep, turns });
  terminal.type("/new");
  await terminal.waitFor(/New session/);
  terminal.type("go");
  assert.match(await terminal.waitFor(/Finished\./), /2 matches in 1 file.*3 │ const user/s);
});

test("warnings about the settings and about a taken name are shown", needsTmux, async (t) => {
  const settings = { overrideBuiltinGrep: true, diet: "yes" };
  const terminal = await open(t, { columns: 200, settings, extensions: [root, rival("grep")] });
  await terminal.waitFor(/Warning: .*diet must be true or false.*Warning: The grep tool belongs to/s);
});
