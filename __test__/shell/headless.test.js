// The extension in the real Pi, in JSON mode.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runPi, scriptedPi } from "../support/pi.js";
import { tree, write } from "../support/tree.js";
import {
  background,
  bash,
  deliveries,
  gate,
  isAlive,
  jobFiles,
  jobsEnd,
  recordedPids,
  shellExtension,
  until,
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

test("jobs that end during a turn arrive together, before the answer", async () => {
  const turns = [
    background(`${gate("go")}; echo one`),
    background(`${gate("go")}; echo two; exit 1`),
    bash(`touch go; ${jobsEnd(2)}`),
    "finished",
  ];
  const pi = await runPi(withShell({ turns }));
  assert.equal(pi.prompts().length, turns.length);
  assert.equal(deliveries(pi).length, 1);
  assert.match(deliveries(pi)[0], /bg-1 finished \(exit code 0\).*\none\n.*bg-2 finished \(exit code 1\).*\ntwo\n$/s);
});

test("a job that ends during the answer is answered before the run ends", async () => {
  const slowAnswer = otherExtension(`import { execSync } from "node:child_process";
    export default (pi) => pi.on("message_end", ({ message }) => {
      if (message.content[0]?.text === "waiting") execSync(${JSON.stringify(`touch go; ${jobsEnd(1)}`)});
    });`);
  const turns = [background(gate("go")), "waiting", "noted"];
  const pi = await runPi(withShell({ turns, extensions: [shellExtension, slowAnswer] }));
  assert.equal(pi.prompts().length, turns.length);
  assert.equal(deliveries(pi).length, 1);
  assert.equal(pi.events.filter(({ type }) => type === "agent_start").length, 1);
});

test("a server started with & is logged, and its end is delivered", async () => {
  const server = `(${gate("go")}; echo listening) &`;
  const turns = [bash(server), background(server), bash(`touch go; ${jobsEnd(2)}`), "finished"];
  const pi = await runPi(withShell({ turns }));
  assert.match(pi.results[0].text, /^\(no output\)\n\n\[The command left processes running, as background job bg-1\./);
  assert.equal(pi.prompts().length, turns.length);
  assert.match(deliveries(pi).at(-1), /bg-1 finished.*\nlistening\n.*bg-2 finished.*\nlistening\n$/s);
});

test("a run ends despite servers, and the next finds those that were detached", {
  skip: process.platform !== "linux" && "needs setsid",
}, async () => {
  const server = (name) => `sh -c 'echo $$ >>pids; ${gate("go")}; echo up && touch ${name}; ${gate("never")}'`;
  const turns = [
    bash(`${server("plain")} &`),
    background(`nohup ${server("supervised")} >/dev/null 2>&1 &`),
    bash(`nohup ${server("nohup")} &`),
    bash(`${server("redirected")} >/dev/null 2>&1 &`),
    bash(`setsid ${server("daemon")} &`),
  ].flatMap((turn, index) => [turn, bash(`until [ "$(cat pids | wc -l)" -gt ${index} ]; do sleep 0.02; done`)]);
  const [cwd, tmp] = [tree(), tree()];
  const first = await runPi(withShell({ cwd, tmp, turns }));
  assert.deepEqual([first.code, first.stderr], [0, ""]);
  const pids = await recordedPids(cwd, 5);
  assert.deepEqual(pids.map(isAlive), [false, false, true, true, true]);

  // Printing does not kill them, although Pi is gone.
  write(cwd, { go: "" });
  await until(() => ["nohup", "redirected", "daemon"].every((name) => existsSync(join(cwd, name))));

  const list = { tool: "shell_status", args: {} };
  const next = await runPi(withShell({ cwd, tmp, turns: [list, { tool: "shell_kill", args: { id: "bg-5" } }] }));
  assert.deepEqual(
    next.results[0].details.jobs.map(({ running }) => running),
    [false, false, true, true, true],
  );
  assert.deepEqual(pids.map(isAlive), [false, false, true, true, false]);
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
