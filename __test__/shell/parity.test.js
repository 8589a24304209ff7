// A foreground command must give what Pi's own bash gives.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";
import { needsPi, runPi } from "../support/pi.js";
import { tree, write } from "../support/tree.js";
import { bash, gate, withShell } from "./support.js";
import { openShell } from "./tools.js";

/** A result without its timings, and with each log's content in place of its path. */
function comparable({ content, details, structuredContent, isError, error }) {
  const digest = (path) => createHash("sha1").update(readFileSync(path)).digest("hex");
  const json = JSON.stringify({ content, details, structuredContent, isError, error })
    .replace(/\/[\w./-]+\.log/g, digest)
    .replace(/,"wall_time_seconds":[\d.]+/, "");
  return JSON.parse(json);
}

async function check(args, { signal, ...options } = {}) {
  const shell = openShell(options);
  const builtin = shell.caller(createBashToolDefinition(shell.cwd, options));
  const run = (tool) => tool(args, signal).catch((error) => ({ error: error.message }));
  const [ours, theirs] = await Promise.all([run(shell.bash), run(builtin)]);
  assert.deepEqual(comparable(ours), comparable(theirs));
}

const repeated = (text, bytes) => `yes '${text}' | tr -d '\\n' | head -c ${bytes}`;
const commands = {
  success: "echo hello; pwd",
  "no output": "true",
  "an empty command": "",
  failure: "echo oops >&2; exit 3",
  "silent failure": "false",
  "a syntax error": "if then",
  "a signal": "echo before; kill -TERM $$",
  "bare cat": "cat",
  "no terminal": "tty; (: </dev/tty) 2>/dev/null || echo none",
  "signal dispositions": "trap -p; grep -E '^Sig(Ign|Blk)' /proc/self/status",
  "the environment, but for the job's mark": "env | grep -v ^PI_SHELL_JOB_ | sort",
  "quotes and newlines": `printf '%s\\n' "a  b" '$HOME' \\\n "中文 🙂"\necho $LINENO $0`,
  "CR, NUL and escapes": "printf 'a\\r\\nb\\rc\\0d\\033[31me'",
  "a BOM": "printf '\\xef\\xbb\\xbfx\\xef\\xbb\\xbf'",
  "non-UTF-8": "printf 'caf\\xe9 \\xd6\\xd0\\xce\\xc4 \\xff\\xfe \\xf0\\x9f\\x99'",
  "non-UTF-8 that is too long only once decoded": "head -c 20000 /dev/zero | tr '\\0' '\\377'",
  "megabytes of non-UTF-8": "yes $'\\xe9t\\xe9 \\xf0\\x9f' | head -c 3000000",
  "a character split between writes": "printf '\\xe4\\xb8'; sleep 0.1; printf '\\xad'",
  "exactly the line limit": "seq 2000",
  "one line more": "seq 2001",
  "exactly the byte limit": repeated("x", 51200),
  "one byte more": repeated("x", 51201),
  "the byte limit and a newline": `${repeated("x", 51200)}; echo`,
  "long lines": "seq -f '%0200g' 1000",
  "long output and failure": "seq 100000; exit 9",
  "a huge line, then short ones": `${repeated("x", 150000)}; echo; seq 3`,
  "a line longer than Pi retains, then short ones": `${repeated("x", 250000)}; echo; seq 3`,
  "the same in bytes that are not UTF-8": "head -c 90000 /dev/zero | tr '\\0' '\\377'; echo; seq 3",
  "exactly the structured limit": "seq 500000 | head -c 1048576",
  "past the structured limit": "seq 500000 | head -c 1048577",
  "emoji at every cut": `printf x; ${repeated("🙂", 3000000)}; printf yz`,
};
for (const [name, command] of Object.entries(commands)) test(name, () => check({ command }));

test("a huge line, then blank ones", needsPi("1.11.0", "its bash's count of blank lines"), () =>
  check({ command: `${repeated("x", 400000)}; echo; echo; echo` }),
);
test("a command prefix", () => check({ command: "greet; echo $LINENO" }, { commandPrefix: "greet() { echo hi; }" }));
test("a custom shell", () => check({ command: "echo $0" }, { shellPath: "/bin/sh" }));
test("a missing shell", () => check({ command: "true" }, { shellPath: "/no/such/shell" }));
test("a missing cwd", () => check({ command: "true" }, { cwd: join(tree(), "gone") }));
test("an abort before the start", () => check({ command: "echo no" }, { signal: AbortSignal.abort() }));
test("a timeout", () => check({ command: "echo started; sleep 60", timeout: 1.5 }));
test("invalid timeouts", async () => {
  for (const timeout of [0, -1, Number.NaN, 3e6]) await check({ command: "true", timeout });
});

test("output streams while the command runs", async () => {
  const shell = openShell();
  const release = ({ content }) => content[0]?.text === "first\n" && write(shell.cwd, { go: "" });
  const { text } = await shell.bash({ command: `echo first; ${gate("go")}; echo second` }, undefined, release);
  assert.equal(text, "first\nsecond\n");
});

test("in Pi, its shell settings and session variables apply", async () => {
  const options = {
    cwd: tree(),
    files: { "agent/settings.json": JSON.stringify({ shellPath: "/bin/sh", shellCommandPrefix: "GREETING=hi" }) },
    turns: [bash('echo $0 $GREETING $PI_MODEL "$PWD"; test -n "$PI_SESSION_ID"'), bash("seq 5000; exit 2")],
  };
  const [ours, theirs] = await Promise.all(
    [true, false].map((enabled) => runPi(withShell({ ...options, shellBg: { enabled } }))),
  );
  assert.equal(ours.results[0].text, `/bin/sh hi scripted ${options.cwd}\n`);
  assert.match(ours.results[1].details.fullOutputPath, /pi-shell-jobs/);
  assert.match(theirs.results[1].details.fullOutputPath, /pi-bash/);
  assert.deepEqual(ours.results.map(comparable), theirs.results.map(comparable));
});
