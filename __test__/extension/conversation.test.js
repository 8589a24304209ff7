// Our tools and their instruction through a conversation's life: moved in, narrowed, continued, or run by a program.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { root } from "../../scripts/paths.js";
import { runPi, scriptedPi } from "../support/pi.js";
import { tree } from "../support/tree.js";
import { extensionOf, project, rival, SETTINGS_FOR, searchToolsOf, sectionsIn } from "./helpers.js";

const cwd = project();
const toolsByTurn = (run) => run.prompts().map((prompt) => searchToolsOf(run, prompt).join(" "));

const commands = extensionOf(`
  pi.registerCommand("only", { handler: async (names) => pi.setActiveTools(names.split(",")) });
  pi.registerCommand("restart", { handler: (_argument, ctx) => ctx.reload() });
  pi.registerCommand("reply", {
    async handler(number, ctx) {
      const replies = ctx.sessionManager.getEntries().filter(({ message }) => message?.role === "assistant");
      await ctx.navigateTree(replies[number - 1].id);
    },
  });`);
const extensions = [root, commands];

describe("after /tree to an earlier reply", () => {
  for (const [settings, change, expected] of [
    [{}, "override on", "glob grep"],
    [{}, "diet on", "rg"],
    [SETTINGS_FOR.rg, "diet off", "glob signal_grep"],
    [SETTINGS_FOR.rg, "override on", "glob grep"],
  ]) {
    test(`"${change}" from ${JSON.stringify(settings)} still holds`, async () => {
      const messages = ["go", `/signal-grep-${change}`, "go", "/reply 1", "go", "/reply 2", "go"];
      const run = await runPi({ cwd, settings, extensions, messages });
      assert.deepEqual(toolsByTurn(run).slice(1), [expected, expected, expected]);
    });
  }

  test("a tool that had been replaced at that reply is back", async () => {
    const messages = ["go", "/signal-grep-diet on", "go", "/signal-grep-diet off", "/reply 2", "go"];
    assert.equal(toolsByTurn(await runPi({ cwd, extensions, messages })).at(-1), "glob signal_grep");
  });

  test("tools are off where the user had them off, and only there", async () => {
    const messages = ["go", "/only read", "go", "/reply 1", "go", "/reply 2", "go"];
    const run = await runPi({ cwd, extensions, messages });
    assert.deepEqual(toolsByTurn(run), ["glob signal_grep", "", "glob signal_grep", ""]);
  });
});

describe("with --continue", () => {
  async function continued(first, second = {}) {
    const options = { cwd, extensions, sessions: tree(), settings: first.settings };
    await runPi({ ...options, ...first });
    const run = await runPi({ ...options, ...second, args: ["--continue", ...(second.args ?? [])] });
    assert.equal(run.stderr, "");
    assert.ok(run.prompts()[0].messages.some(({ role }) => role === "assistant"));
    return searchToolsOf(run).join(" ");
  }

  for (const tool of ["signal_grep", "grep", "rg"]) {
    test(`${tool} stays off, however the tools were narrowed`, async () => {
      const settings = SETTINGS_FOR[tool];
      assert.equal(await continued({ settings, args: ["--tools", "read"] }), "");
      assert.equal(await continued({ settings, messages: ["go", "/only read,bash", "go"] }), "");
    });
  }

  test("one tool stays off without the other", async () => {
    assert.equal(await continued({ args: ["--exclude-tools", "glob"] }), "signal_grep");
  });

  test("--tools brings a tool back", async () => {
    const narrowed = { args: ["--tools", "read"] };
    assert.equal(await continued(narrowed, { args: ["--tools", "+glob"] }), "glob");
    assert.equal(await continued(narrowed, { args: ["--tools", "read,signal_grep"] }), "signal_grep");
  });

  test("tools are on if they were switched on again, are newly installed, or have a new name", async () => {
    assert.equal(await continued({ messages: ["/only read", "go", "/only read,glob", "go"] }), "glob");
    assert.equal(await continued({ extensions: [] }), "glob signal_grep");
    assert.equal(await continued({}, { settings: SETTINGS_FOR.grep }), "glob grep");
  });
});

test("tools stay off over a reload", async () => {
  const run = await runPi({ cwd, extensions, messages: ["/only read,glob", "/restart", "go"] });
  assert.deepEqual(toolsByTurn(run), ["glob"]);
});

describe("the prompt gives one instruction on searching", () => {
  const rulesOf = (run) => sectionsIn(run.prompts().at(-1)).rules;

  for (const tool of ["signal_grep", "grep", "rg"]) {
    test(`with ${tool}`, async () => {
      const run = await runPi({ cwd, settings: SETTINGS_FOR[tool], turns: [{ tool, args: { pattern: "x" } }] });
      assert.deepEqual(rulesOf(run).match(/^.*\brg\b.*$/gm), [`- Prefer the ${tool} tool to rg or grep in the shell`]);
    });
  }

  test("which is Pi's once ours are off", async () => {
    const run = await runPi({ cwd, extensions, messages: ["go", "/only read,bash", "go"] });
    assert.deepEqual(rulesOf(run).match(/^.*\brg\b.*$/gm), ["- Use bash for file operations like ls, rg, find"]);
  });

  test("when a later extension extends the prompt as one string", async () => {
    const extender = extensionOf(
      `pi.on("before_agent_start", (event) => ({ systemPrompt: event.systemPrompt + "Arr." }))`,
    );
    const run = await runPi({ cwd, extensions: [root, extender], turns: [{ tool: "glob", args: { pattern: "x" } }] });
    assert.equal(run.prompts().length, 2);
    for (const { messages } of run.prompts()) {
      assert.match(messages[0].content, /Prefer the signal_grep tool.*Arr\.$/s);
      assert.doesNotMatch(messages[0].content, /Use bash for file operations/);
    }
  });
});

describe("a program that never calls bindExtensions", () => {
  async function embed({ extensions = [root], tools, ...options }) {
    const temporary = tree();
    const pi = scriptedPi({ ...options, env: { PI_OFFLINE: "1", TMPDIR: temporary } });
    const program = join(import.meta.dirname, "fixtures/embed.js");
    const argument = JSON.stringify({
      extensions: [join(root, "__test__/support/scripted-model.js"), ...extensions],
      tools,
    });
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [program, argument], { cwd, env: pi.env });
    return { ...pi, stderr, temporary, results: JSON.parse(stdout) };
  }

  test("has our tools, and their part of the prompt, from its first request", async () => {
    const run = await embed({ turns: [{ tool: "signal_grep", args: { pattern: "needle" } }] });
    assert.deepEqual(toolsByTurn(run), ["glob signal_grep", "glob signal_grep"]);
    const { tools, rules } = sectionsIn(run.prompts()[0]);
    assert.match(tools + rules, /- signal_grep: Search code.*Prefer the signal_grep tool/s);
    assert.match(run.results[0], /needle 20/);
  });

  test("keeps to its own list of tools", async () => {
    assert.deepEqual(toolsByTurn(await embed({ tools: ["read", "glob"] })), ["glob"]);
  });

  test("starts beside a rival, and hears of it and of bad settings", async () => {
    const run = await embed({ settings: { ...SETTINGS_FOR.grep, diet: 1 }, extensions: [root, rival("grep")] });
    assert.match(run.stderr, /^.*diet must be true or false.*\nThe grep tool belongs to .*\n$/);
    assert.deepEqual(toolsByTurn(run), ["glob grep signal_grep"]);
  });

  test("leaves no spill file behind", async () => {
    const run = await embed({ settings: SETTINGS_FOR.rg, turns: [{ tool: "rg", args: { query: "haystack" } }] });
    assert.ok(run.results[0].includes(run.temporary), run.results[0]);
    assert.deepEqual(
      readdirSync(run.temporary).filter((name) => name.includes("signal-grep")),
      [],
    );
  });
});
