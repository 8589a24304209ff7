import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runPi } from "../support/pi.js";
import { tree } from "../support/tree.js";

export const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

/** `needle` is on 33 lines, `haystack` on 233 and `budget` on 18. */
export const project = (more = {}) =>
  tree({
    ".gitignore": "dist/\n",
    ".config/tool.ini": "mode = Secretive\n",
    "dist/bundle.js": "const loadUser = 0;\n",
    "README.md": "Call loadUser first.\n",
    "src/user.ts": [
      "/** Fetches one user. */",
      "export function loadUser(id: string) {",
      "  const user = client.open(id);",
      "  return user;",
      "}",
      "",
      "export function saveUser(user: User) {",
      "  client.write(user);",
      "}",
      "",
    ].join("\n"),
    "src/legacy.js": "loaduser();\nloadUsers();\n",
    "tests/user.test.ts": "loadUser('1');\n",
    "data/needles-a.txt": lines(20, (n) => `needle ${n}`),
    "data/needles-b.txt": lines(13, (n) => `needle ${n}`),
    "data/hay-a.txt": lines(200, (n) => `haystack ${n}: a line that is about as long as a line of code`),
    "data/hay-b.txt": lines(33, (n) => `haystack ${n}: a line that is about as long as a line of code`),
    "data/budget.txt": lines(18, (n) => `budget ${n} ${"word ".repeat(54)}`),
    ...more,
  });

/** A tree, and a pattern that backtracks on each of its lines and that no prefilter can rule out. */
export const slowSearch = () => ({
  cwd: tree({ "slow.txt": lines(50_000, () => "a".repeat(300)) }),
  args: { pattern: "(a+)\\1(?<!a)" },
});

/** Plays the calls one a turn, and gives their results in order. */
export async function play(tool, calls, options) {
  const run = await runPi({ turns: calls.map((args) => ({ tool, args })), ...options });
  assert.equal(run.stderr, "");
  assert.equal(run.results.length, calls.length);
  return run.results;
}

/** The settings under which each tool is active. */
export const SETTINGS_FOR = { signal_grep: {}, grep: { overrideBuiltinGrep: true }, rg: { diet: true }, glob: {} };

export function placesOf(result) {
  assert.equal(result.isError, false, result.text);
  return result.structuredContent.matches.map(({ path, line }) => `${path}:${line}`);
}

/** Cursors and the names of spill files differ from call to call. */
export const withoutRandomNames = ({ text, structuredContent }) =>
  text.replace(/cursor(="|":")[^"]+"/g, "cursor").replace(structuredContent?.spillPath ?? "spill", "spill");

const systemMessages = (prompt) => prompt.messages.filter(({ role }) => role === "system");

/** The tools that the provider was offered, by name. */
export function toolsIn(prompt) {
  const tools = new Map();
  for (const { toolsAdded = [], toolsRemoved = [] } of systemMessages(prompt)) {
    for (const { name } of toolsRemoved) tools.delete(name);
    for (const tool of toolsAdded) tools.set(tool.name, tool);
  }
  return tools;
}

export const sectionsIn = (prompt) => Object.assign({}, ...systemMessages(prompt).map(({ sections }) => sections));

/** The tools of the run's last prompt, apart from Pi's default four. */
export const searchToolsOf = (run, prompt = run.prompts().at(-1)) =>
  [...toolsIn(prompt).keys()].filter((name) => !["read", "bash", "edit", "write"].includes(name)).sort();

export const settingsText = ({ agentDir }) => readFileSync(join(agentDir, "signal-grep.json"), "utf8");

/** An extension from its factory's body. */
export const extensionOf = (body, path = "other.js") =>
  join(tree({ [path]: `export default (pi) => { ${body} };` }), path);

/** An extension with a tool of this name, registered as it loads or, with `late`, when the conversation starts. */
export function rival(name, { late = false, path } = {}) {
  const register = `pi.registerTool({
    name: "${name}", label: "rival", description: "rival", parameters: { type: "object", properties: {} },
    execute: async () => ({ content: [{ type: "text", text: "from the rival" }], details: {} }),
  })`;
  return extensionOf(late ? `pi.on("session_start", () => { ${register} })` : register, path);
}

/** Wide characters, and text that would command a terminal, in lines and in names. */
export const AWKWARD_FILES = {
  "文档/很长的目录名称/使用说明和注意事项.md": `${"这是一段很长的中文说明，".repeat(8)}marker 之后还有文字。\n👩‍👩‍👧 é́ marker ｆｕｌｌ 😀😀\n`,
  // Windows allows no control character in a name.
  [process.platform === "win32" ? "logs/name.log" : "logs/\x1b]0;title\x07\x1b[31mname\n.log"]:
    "\x1b[2J\x1b]0;pwned\x07 marker \x1b[41m red\n\t\tmarker\rover\x9b2J \u202eevil\n",
  "min.js": `${"a=1;".repeat(900)}marker${";b=2".repeat(900)}\n`,
};

const signalGrep = (args) => ({ tool: "signal_grep", args });

/** One call for each kind of result. */
export const AWKWARD_TURNS = {
  summary: signalGrep({ pattern: "haystack" }),
  page: signalGrep({ pattern: "needle", limit: 20 }),
  awkward: signalGrep({ pattern: "marker|\x1b\\[5m" }),
  awkwardSummary: signalGrep({ pattern: "marker", mode: "summary" }),
  defined: signalGrep({ pattern: "loadUser", mode: "summary" }),
  repaired: signalGrep({ pattern: "client.open(" }),
  empty: signalGrep({ pattern: "没有这一行" }),
  error: signalGrep({ pattern: "x", path: "src/\x1b[2Jusr.ts" }),
  inspect: signalGrep({ targets: ["src/user.ts:3", "data/needles-a.txt:2", "gone.ts:1"] }),
  outline: signalGrep({ mode: "inspect", path: "src/user.ts" }),
  about: signalGrep({ about: "saveUser marker" }),
  glob: { tool: "glob", args: { pattern: "*" } },
};

export const MARKED = "marked\n";

/** Files that each hold the word which `assertReadable` looks for. */
export const marked = (...paths) => Object.fromEntries(paths.map((path) => [path, MARKED]));

/** Names each path in a call of its own. An allowed one must give a result, and a refused one the refusal. */
export async function assertReadable({ tool = "signal_grep", allowed = [], refused = [], settings, ...options }) {
  const paths = [...allowed, ...refused];
  const calls = paths.map((path) => ({ pattern: tool === "glob" ? "*" : "marked", path }));
  const results = await play(tool, calls, { ...options, settings: { ...SETTINGS_FOR[tool], ...settings } });
  const outcomeOf = ({ isError, details, structuredContent, text }) => {
    if (isError) return details.code === "SEARCH_PATH_DENIED" ? "refused" : text;
    return (structuredContent.matches ?? structuredContent.paths).length > 0 ? "allowed" : text;
  };
  assert.deepEqual(
    results.map((result, place) => [paths[place], outcomeOf(result)]),
    [...allowed.map((path) => [path, "allowed"]), ...refused.map((path) => [path, "refused"])],
  );
}
