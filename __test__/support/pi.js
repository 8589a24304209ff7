import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { rgPath } from "@vscode/ripgrep";
import { root } from "../../scripts/paths.js";
import { tree } from "./tree.js";

const cli = join(root, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
const { version } = JSON.parse(readFileSync(join(cli, "../../../package.json"), "utf8"));

/** Skips a test that relies on something of Pi's own, in a Pi that is too old to have it. */
export const needsPi = (oldest, feature) => ({
  skip: version.localeCompare(oldest, "en", { numeric: true }) < 0 && `needs ${feature}, as in Pi ${oldest}`,
});

const jsonLines = (lines) => lines.split("\n").filter(Boolean).map(JSON.parse);

/**
 * How to start the real Pi, offline and in a scratch home, with a scripted model.
 * A turn is a reply's text, a `{tool, args}` call, or an array of calls.
 * "$CURSOR" stands for the last cursor seen, "$SPILL" for the last spill file, "$LOG" for the last job log and
 * "$OUTPUT" for the last full output. The conversation is saved only if `sessions` names a directory.
 */
export function scriptedPi({
  turns = [],
  settings,
  extensions = [root],
  contextWindow = 200_000,
  tokensPerSecond,
  files,
  env,
  sessions,
} = {}) {
  const home = tree({
    "agent/": "",
    "script.json": JSON.stringify({ turns, contextWindow, tokensPerSecond }),
    "prompts.jsonl": "",
    ...files,
    ...(settings && { "agent/signal-grep.json": typeof settings === "string" ? settings : JSON.stringify(settings) }),
  });
  const loaded = [join(root, "__test__/support/scripted-model.js"), ...extensions];
  return {
    agentDir: join(home, "agent"),
    argv: [
      process.execPath,
      cli,
      "--offline",
      ...(sessions ? ["--session-dir", sessions] : ["--no-session"]),
      "--model",
      "scripted/scripted",
      ...loaded.flatMap((path) => ["-e", path]),
    ],
    env: {
      PATH: dirname(rgPath) + delimiter + process.env.PATH,
      HOME: home,
      USERPROFILE: env?.HOME ?? home,
      ...(env?.TMPDIR && { TEMP: env.TMPDIR, TMP: env.TMPDIR }),
      PI_CODING_AGENT_DIR: join(home, "agent"),
      SCRIPT_FILE: join(home, "script.json"),
      PROMPT_LOG: join(home, "prompts.jsonl"),
      ...env,
    },
    /** What the provider has been sent, one entry a turn. */
    prompts: () => jsonLines(readFileSync(join(home, "prompts.jsonl"), "utf8")),
  };
}

/** Runs a script in JSON mode. `results` holds each tool call's outcome. */
export async function runPi({ cwd, args = [], messages = ["go"], ...options }) {
  const pi = scriptedPi(options);
  const [node, ...argv] = pi.argv;
  const child = spawn(node, [...argv, ...args, "--mode", "json", ...messages], {
    cwd,
    env: pi.env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const events = jsonLines(stdout);
  const results = events
    .filter((event) => event.type === "tool_execution_end")
    .map(({ toolName, isError, result }) => ({ ...result, toolName, isError, text: result.content[0]?.text }));
  return { ...pi, code, stderr, events, results };
}
