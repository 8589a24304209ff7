import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { runPi } from "../support/pi.js";
import { tree } from "../support/tree.js";
import { COMMAND, connect, cursorIn, GENERATIONS } from "./support.js";

const cwd = tree({
  "src/config.ts": "export function loadConfig() {\n  return 1;\n}\n",
  "src/main.ts": "function main() {\n  loadConfig();\n}\n",
  "many.txt": "a line that is common\n".repeat(2000),
});
const outside = tree({ "secret.txt": "loadConfig\n" });
const withoutCursors = (text) => text.replace(/cursor="[^"]+"/g, "cursor");
const toolNames = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

for (const generation of GENERATIONS) {
  describe(generation, () => {
    test("the tools are read-only, with flat schemas and no output schema", async (t) => {
      const server = await connect(t, { generation, cwd });
      assert.deepEqual(await toolNames(server), ["signal_grep", "glob"]);
      for (const tool of (await server.client.listTools()).tools) {
        assert.equal(tool.annotations.readOnlyHint, true);
        assert.equal(tool.outputSchema, undefined);
        assert.doesNotMatch(JSON.stringify(tool.inputSchema), /anyOf|oneOf/);
      }
    });

    test("a search gives text alone, and its cursor can be followed", async (t) => {
      const { search, errors } = await connect(t, { generation, cwd });
      const found = await search({ pattern: "return 1" });
      assert.equal(found.structuredContent, undefined);
      assert.match((await search({ cursor: cursorIn(found.text), matchIndex: 1 })).text, /function loadConfig/);
      assert.deepEqual(errors, []);
    });

    test("errors are results that say what to do", async (t) => {
      const { use } = await connect(t, { generation, cwd });
      for (const [tool, sent, advice] of [
        ["signal_grep", { pattern: "loadConfig", path: outside }, /extraRoots/],
        ["signal_grep", { pattern: "a", query: "b" }, /disagree\. Send/],
        ["signal_grep", undefined, /pattern/],
        ["grep", { pattern: "a" }, /Use signal_grep or glob/],
      ]) {
        const { isError, text } = await use(tool, sent);
        assert.equal(isError, true);
        assert.match(text, advice);
      }
    });
  });
}

test("replies and repairs are those of Pi", async (t) => {
  const turns = [
    { tool: "signal_grep", args: { pattern: "loadConfig(" } },
    { tool: "signal_grep", args: { query: "LOADCONFIG", "-i": "true", include: "*.ts", colour: 1 } },
    { tool: "signal_grep", args: { pattern: "common" } },
    { tool: "signal_grep", args: { path: "src/main.ts:2" } },
    { tool: "signal_grep", args: { pattern: "x", path: outside } },
    { tool: "glob", args: { pattern: "*.ts" } },
  ];
  const { results } = await runPi({ cwd, turns });
  const { use } = await connect(t, { cwd });
  for (const [place, { tool, args }] of turns.entries()) {
    const { text, isError } = await use(tool, args);
    assert.deepEqual([withoutCursors(text), isError], [withoutCursors(results[place].text), results[place].isError]);
  }
});

test("Pi's own MCP client searches and follows up", async () => {
  const [command, ...args] = [...COMMAND, "mcp"];
  const tool = "mcp__code__signal_grep";
  const { results } = await runPi({
    cwd,
    extensions: [],
    files: { "agent/mcp.json": JSON.stringify({ mcpServers: { code: { command, args, exposure: "direct" } } }) },
    turns: [
      { tool, args: { pattern: "return 1" } },
      { tool, args: { cursor: "$CURSOR", matchIndex: 1 } },
    ],
  });
  assert.match(results[0].text, /1 match in 1 file/);
  assert.match(results[1].text, /src\/config\.ts:2.*loadConfig/);
});

test("Pi's settings apply, and none are created without Pi", async (t) => {
  const settings = JSON.stringify({ overrideBuiltinGrep: true, fsSearch: { extraRoots: [outside] } });
  const server = await connect(t, { cwd, env: { HOME: tree({ ".pi/agent/signal-grep.json": settings }) } });
  assert.match((await server.use("grep", { pattern: "loadConfig", path: outside })).text, /secret\.txt/);

  const HOME = tree();
  await (await connect(t, { cwd, env: { HOME } })).search({ pattern: "loadConfig" });
  assert.deepEqual(readdirSync(HOME), []);
});

test("--settings names another file, whose faults go to stderr", async (t) => {
  const file = join(tree({ "own.json": '{"diet": true, "fsSearch": {"cache": 1}}' }), "own.json");
  const server = await connect(t, { cwd, args: ["--settings", file] });
  assert.deepEqual(await toolNames(server), ["rg"]);
  for await (const warning of server.transport.stderr) {
    assert.match(String(warning), /fsSearch\.cache must be one of/);
    break;
  }
  assert.deepEqual(server.errors, []);
});

test("spill files go when the server does", async (t) => {
  const temporary = tree();
  const file = join(tree({ "own.json": '{"diet": true}' }), "own.json");
  const env = { TMPDIR: temporary, TMP: temporary };
  const { use, client } = await connect(t, { cwd, args: ["--settings", file], env });
  const { text } = await use("rg", { query: "common" });
  const spill = text.slice(text.indexOf(temporary)).match(/^\S+\w/)[0];
  assert.ok(existsSync(spill), text);
  await client.close();
  assert.deepEqual(readdirSync(temporary), []);
});
