// What each of pi-ai's providers makes of our tools. Pi builds the real request, and is ended before it sends it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { Value } from "typebox/value";
import { root } from "../../scripts/paths.js";
import { defaultSettings, Engine, globTool, rgTool, searchTool } from "../../tools/index.js";
import { needsPi, runPi } from "../support/pi.js";
import { tree } from "../support/tree.js";
import { extensionOf, play, project, rival, SETTINGS_FOR, withoutRandomNames } from "./helpers.js";

const cwd = project();
const engine = new Engine({}, defaultSettings().fsSearch);
const TOOLS = [searchTool("signal_grep", engine), searchTool("grep", engine), rgTool(engine), globTool(engine)];
const schemaOf = (name) => TOOLS.find((tool) => tool.name === name).parameters;

const server = createServer((_request, response) => response.writeHead(400).end()).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());

// The Codex provider reads an account out of its key.
const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "test" } };
const apiKey = `test.${btoa(JSON.stringify(claims))}.test`;

/** Every object in the request that declares a tool, by the tool's name. */
async function declarationsFor(api, { compat, settings, extensions = [] } = {}) {
  const file = join(tree(), "request.json");
  const recorder = extensionOf(`pi.on("before_provider_request", ({ payload }) => {
    process.getBuiltinModule("fs").writeFileSync(${JSON.stringify(file)}, JSON.stringify(payload));
    process.exit(0);
  })`);
  const provider = {
    api,
    apiKey,
    authHeader: true,
    baseUrl: `http://127.0.0.1:${server.address().port}`,
    models: [{ id: "test", compat }],
  };
  const run = await runPi({
    cwd,
    settings,
    extensions: [root, ...extensions, recorder],
    files: { "agent/models.json": JSON.stringify({ providers: { local: provider } }) },
    env: { AWS_ACCESS_KEY_ID: "test", AWS_SECRET_ACCESS_KEY: "test", AWS_EC2_METADATA_DISABLED: "true" },
    args: ["--model", "local/test"],
  });
  assert.equal(run.stderr, "");
  const declarations = {};
  JSON.parse(readFileSync(file, "utf8"), (_key, value) => {
    if (value?.name && value.description) declarations[value.name] = value;
    return value;
  });
  return declarations;
}

for (const api of [
  "anthropic-messages",
  "azure-openai-responses",
  "bedrock-converse-stream",
  "google-generative-ai",
  "google-interactions",
  "google-vertex",
  "mistral-conversations",
  "openai-completions",
  "openai-responses",
  "pi-messages",
]) {
  const options = api === "google-interactions" ? needsPi("1.11.0", "this provider") : {};
  test(`${api} gets the plain schemas`, options, async () => {
    const declarations = await declarationsFor(api);
    for (const name of ["signal_grep", "glob"]) {
      const { parameters, parametersJsonSchema, input_schema, inputSchema, strict = false } = declarations[name];
      const schema = parameters ?? parametersJsonSchema ?? input_schema ?? inputSchema.json;
      assert.deepEqual(schema.properties, schemaOf(name).properties);
      assert.deepEqual([schema.required ?? [], strict], [schemaOf(name).required ?? [], false]);
    }
  });
}

const IN_INPUT = { supportsMidConvoSystemMessages: true, supportsAdditionalTools: true };

for (const [tool, compat] of [["signal_grep"], ["signal_grep", IN_INPUT], ["grep"], ["rg"], ["glob"]]) {
  test(`with Codex, ${tool}${compat ? " declared in the input" : ""} takes null for "not set"`, async () => {
    const settings = SETTINGS_FOR[tool];
    const { parameters, strict } = (await declarationsFor("openai-codex-responses", { compat, settings }))[tool];
    assert.equal(strict, false);

    const nulls = Object.fromEntries(Object.keys(parameters.properties).map((name) => [name, null]));
    const calls = [{ [tool === "rg" ? "query" : "pattern"]: tool === "glob" ? "*.ini" : "loaduser|secretive" }];
    const filled = [{ ...nulls, ...calls[0] }];
    if ("targets" in nulls) {
      calls.push({ targets: [{ path: "src/user.ts", line: 3 }] });
      filled.push({ ...nulls, targets: [{ path: "src/user.ts", line: 3, endLine: null }] });
    }
    for (const call of filled) assert.ok(Value.Check(parameters, call), JSON.stringify(call));
    const replies = (await play(tool, [...calls, ...filled], { cwd, settings })).map(withoutRandomNames);
    assert.deepEqual(replies.slice(calls.length), replies.slice(0, calls.length));
  });
}

test("with Codex, another extension's tool is left as Pi declares it", async () => {
  const { other } = await declarationsFor("openai-codex-responses", { extensions: [rival("other")] });
  assert.equal(other.strict, null);
});
