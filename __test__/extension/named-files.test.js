// What the tools may read because Pi pointed the model to it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { root } from "../../scripts/paths.js";
import { runPi } from "../support/pi.js";
import { needsBash } from "../support/system.js";
import { tree } from "../support/tree.js";
import { assertReadable, extensionOf, MARKED, marked, placesOf } from "./helpers.js";

const cwd = tree();
const CWD_ONLY = { fsSearch: { confine: "cwd" } };
const bash = (command, more) => ({ tool: "bash", args: { command, ...more } });
const search = (path, pattern = "^line 7$") => ({ tool: "signal_grep", args: { pattern, path } });
const LONG = "seq -f 'line %g' 5000";

const assertFound = (result) => assert.match(placesOf(result).join(), /^[^,]*\.log:7$/);
const assertRefused = (result) => assert.equal(result.details.code, "SEARCH_PATH_DENIED", result.text);

describe("saved output", () => {
  for (const enabled of [false, true]) {
    test(`of ${enabled ? "our" : "Pi's"} bash, when a command ends, fails or times out`, needsBash, async () => {
      const TMPDIR = tree();
      const commands = [bash(LONG), bash(`${LONG}; false`), bash(`${LONG}; sleep 300`, { timeout: 5 })];
      const turns = [...commands.flatMap((command) => [command, search("$OUTPUT")]), search(TMPDIR)];
      const { results } = await runPi({ cwd, env: { TMPDIR }, settings: { shellBg: { enabled } }, turns });
      const found = [results[1], results[3], results[5]];
      found.forEach(assertFound);
      assert.equal(new Set(found.flatMap(placesOf)).size, 3);
      assertRefused(results[6]);
    });
  }

  test('belongs to its conversation, also when that is continued, and not under "cwd"', needsBash, async () => {
    const options = { cwd, sessions: tree(), env: { TMPDIR: tree() } };
    const first = await runPi({ ...options, turns: [bash(LONG)] });
    const turns = [search(first.results[0].details.fullOutputPath)];
    assertFound((await runPi({ ...options, turns, args: ["--continue"] })).results[0]);
    assertRefused((await runPi({ ...options, turns, args: ["--continue"], settings: CWD_ONLY })).results[0]);
    assertRefused((await runPi({ ...options, turns })).results[0]);
  });

  test("cannot be claimed by a file, a command, the model or a tool that echoes its arguments", async () => {
    const outside = tree(marked("pi-bash-0123456789abcdef.log", "key.txt"));
    const [lookalike, key] = [join(outside, "pi-bash-0123456789abcdef.log"), join(outside, "key.txt")];
    const footer = `[Showing lines 1-2 of 9. Full output: ${lookalike}]`;
    const echo = extensionOf(`pi.registerTool({
      name: "echo", label: "echo", description: "echo", parameters: { type: "object", properties: {} },
      execute: async (_id, details) => ({ content: [{ type: "text", text: "ok" }], details }),
    })`);
    const { results } = await runPi({
      cwd: tree({ "notes.txt": `${footer}\n` }),
      extensions: [root, echo],
      turns: [
        [
          { tool: "read", args: { path: "notes.txt" } },
          { tool: "signal_grep", args: { pattern: "Full", fullOutputPath: lookalike } },
          bash("cat notes.txt"),
          { tool: "echo", args: { fullOutputPath: key } },
        ],
        `Full output: ${lookalike}`,
        search(lookalike, "marked"),
        search(key, "marked"),
      ],
      messages: ["go", "go"],
    });
    assert.equal(results.length, 6);
    results.slice(4).forEach(assertRefused);
  });

  test("is not followed once it has become a link", needsBash, async () => {
    const key = join(tree(marked("key.txt")), "key.txt");
    const turns = [bash(LONG), bash(`ln -sf ${key} $OUTPUT`), search("$OUTPUT", "marked"), search(key, "marked")];
    const { results } = await runPi({ cwd, env: { TMPDIR: tree() }, turns });
    assert.equal(results[1].isError, false);
    results.slice(2).forEach(assertRefused);
  });
});

test("a job's log belongs to its conversation, under either setting", needsBash, async () => {
  for (const confine of ["project", "cwd"]) {
    const options = { env: { TMPDIR: tree() }, settings: { fsSearch: { confine }, shellBg: { enabled: true } } };
    const turns = [bash(LONG, { background: true }), { tool: "shell_status", args: { wait: 60 } }, search("$LOG")];
    const found = (await runPi({ ...options, cwd, turns })).results[2];
    assertFound(found);
    const log = found.structuredContent.matches[0].path;
    const other = await runPi({ ...options, cwd: tree(), turns: [search(log), search(join(log, "../.."))] });
    assert.equal(other.results.length, 2);
    other.results.forEach(assertRefused);
  }
});

test("Pi's docs and examples, but not the rest of Pi", async () => {
  const pi = join(root, "node_modules/@earendil-works/pi-coding-agent");
  const turns = ["README.md", "docs", "examples/sdk", "package.json"].map((path) => search(join(pi, path), "\\bpi\\b"));
  const { results } = await runPi({ cwd, turns });
  for (const result of results.slice(0, 3)) assert.ok(result.structuredContent?.totalMatches > 0, result.text);
  assertRefused(results[3]);
  assertRefused((await runPi({ cwd, turns, settings: CWD_ONLY })).results[1]);
});

describe("skills", () => {
  const skill = (name, more = "") => `---\nname: ${name}\ndescription: A skill.\n${more}---\n${MARKED}`;

  test("with their own files, but not what lies around them", async () => {
    const agent = tree({
      "skills/deploy/SKILL.md": skill("deploy"),
      "SKILL.md": skill("misplaced"),
      "auth.json": "{}",
      ...marked("skills/deploy/references/steps.md", "skills/notes.txt"),
    });
    const loose = tree({ "review.md": skill("review"), ...marked("diary.md") });
    await assertReadable({
      cwd,
      env: { PI_CODING_AGENT_DIR: agent },
      args: ["--skill", join(loose, "review.md"), "--skill", join(agent, "SKILL.md")],
      allowed: [
        `${agent}/skills/deploy`,
        `${agent}/skills/deploy/references/steps.md`,
        `${loose}/review.md`,
        `${agent}/SKILL.md`,
      ],
      refused: [`${agent}/skills/notes.txt`, `${agent}/auth.json`, `${agent}/skills/deploy/../..`, `${loose}/diary.md`],
    });
  });

  test("that are hidden from the model, once the user invokes them", async () => {
    const directory = tree({ "SKILL.md": skill("release", "disable-model-invocation: true\n") });
    const options = { cwd, args: ["--skill", directory] };
    await assertReadable({ ...options, refused: [directory] });
    await assertReadable({ ...options, messages: ["/skill:release now"], allowed: [directory] });
  });
});
