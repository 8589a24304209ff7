// The extension in the real Pi, in JSON mode.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { runPi, scriptedPi } from "../support/pi.js";
import { tree } from "../support/tree.js";
import {
  background,
  bash,
  deliveries,
  gate,
  isAlive,
  jobFiles,
  recordedPids,
  shellExtension,
  withShell,
} from "./support.js";

const wait = (id) => ({ tool: "shell_status", args: { id, wait: 60 } });
const toolsOffered = (pi) =>
  JSON.stringify(pi.prompts()[0]).match(/(?<="name":")(bash|shell_\w+)|(?<=")background(?=":)/g) ?? [];
const otherExtension = (source) => join(tree({ "other.js": source }), "other.js");

test("a slow command stays in the foreground", async () => {
  const pi = await runPi(withShell({ shellBg: { autoBackgroundMs: 1 }, turns: [bash("sleep 0.5; echo slow")] }));
  assert.equal(pi.results[0].text, "slow\n");
});

test("a job that is collected or killed causes no extra turn", async () => {
  const turns = [
    background("echo built"),
    background("sleep 300"),
    wait("bg-1"),
    { tool: "shell_kill", args: { id: "bg-2" } },
    "finished",
  ];
  const pi = await runPi(withShell({ turns }));
  assert.match(pi.results[1].text, /^Running in the background as bg-2\..*collect it in this turn/);
  assert.match(pi.results[2].text, /^bg-1 finished \(exit code 0\).*built\n$/s);
  assert.match(pi.results[3].text, /^bg-2 killed/);
  assert.equal(pi.prompts().length, turns.length);
});

test("jobs that end during a turn arrive together after it", async () => {
  const anyJob = wait();
  const turns = [background("echo one"), background("echo two; exit 1"), anyJob, anyJob, "finished", "noted"];
  const pi = await runPi(withShell({ turns }));
  assert.equal(pi.prompts().length, turns.length);
  assert.equal(deliveries(pi).length, 1);
  assert.match(deliveries(pi)[0], /bg-1 finished \(exit code 0\).*\none\n.*bg-2 finished \(exit code 1\).*\ntwo\n$/s);
});

const stubbornJob = [background("trap '' TERM; echo $$ >>pids; sleep 300"), bash(gate("pids"))];

test("Pi stops its jobs when the run ends", async () => {
  const options = withShell({ shellBg: { killGraceMs: 100 }, turns: stubbornJob });
  const pi = await runPi(options);
  assert.deepEqual([pi.code, pi.stderr], [0, ""]);
  assert.deepEqual((await recordedPids(options.cwd, 1)).filter(isAlive), []);
});

test("and when it exits without shutting down", async () => {
  const exits = otherExtension(`export default (pi) => pi.on("agent_end", () => process.exit(9));`);
  const options = withShell({ turns: stubbornJob, extensions: [shellExtension, exits] });
  assert.equal((await runPi(options)).code, 9);
  assert.deepEqual((await recordedPids(options.cwd, 1)).filter(isAlive), []);
});

test("and when a signal ends it", async () => {
  for (const [signal, code] of [
    ["INT", null],
    ["TERM", 143],
  ]) {
    const turns = [...stubbornJob, bash(`echo $$ >>pids; kill -${signal} $PPID; sleep 300`)];
    const options = withShell({ shellBg: { killGraceMs: 100 }, turns });
    assert.equal((await runPi(options)).code, code);
    assert.deepEqual((await recordedPids(options.cwd, 2)).filter(isAlive), []);
  }
});

test("a log that could not be written is not left behind, and the result says why", async () => {
  const tmp = tree();
  // A file size limit stands in for a full disk, once its signal is kept from ending Pi.
  const extensions = [shellExtension, otherExtension(`export default () => process.on("SIGXFSZ", () => {});`)];
  const { argv, env, prompts } = scriptedPi(withShell({ tmp, extensions, turns: [bash("seq 2000000")] }));
  execFileSync("sh", ["-c", 'ulimit -f 8000; exec "$@" -p go', "sh", ...argv], { cwd: tree(), env, stdio: "ignore" });
  assert.match(
    prompts().at(-1).messages.at(-1).content[0].text,
    /2000000\n\n.*Could not save the full output: File too/,
  );
  assert.deepEqual(jobFiles(tmp, ".log"), []);
});

test("the tools are offered only where they are wanted", async () => {
  const offered = async (options) => [...new Set(toolsOffered(await runPi(withShell(options))))].sort();
  assert.deepEqual(await offered(), ["background", "bash", "shell_kill", "shell_status"]);
  assert.deepEqual(await offered({ settings: {} }), ["bash"]);
  assert.deepEqual(await offered({ args: ["--tools", "read"] }), []);
  assert.deepEqual(await offered({ files: { "agent/settings.json": '{"defaultTools": ["read"]}' } }), []);
});

test("another extension's bash is left in place, with a warning", async () => {
  const register = `pi.registerTool({ name: "bash", label: "bash", description: "Sandboxed",
    parameters: { type: "object", properties: {} }, execute: async () => ({ content: [{ type: "text", text: "theirs" }] }) })`;
  for (const when of [register, `pi.on("session_start", () => ${register})`]) {
    const extensions = [shellExtension, otherExtension(`export default (pi) => { ${when} };`)];
    const pi = await runPi(withShell({ extensions, turns: [bash("echo ours")] }));
    assert.equal(pi.results[0].text, "theirs");
    assert.match(pi.stderr, /^Background shell is not in use: .*other\.js already provides bash\.\n$/);
  }
});
