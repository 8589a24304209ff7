// The extension in Pi's real terminal.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { openTerminal } from "../support/terminal.js";
import { write } from "../support/tree.js";
import {
  background,
  bash,
  deliveries,
  gate,
  isAlive,
  jobsEnd,
  readJson,
  recordedPids,
  until,
  withShell,
} from "./support.js";

/** A job that runs to the end of the test, for `monitorRounds` to watch. */
const idler = background("sleep 301");

/**
 * Waits until the monitor has had every chance to deliver. It redraws the idler's clock in the same round in
 * which it delivers, so each change of that clock shows that a round has run.
 */
async function monitorRounds(pi) {
  const clocks = new Set();
  await until(() => {
    const clock = pi.screen().match(/● bg-\d+ {2}running {2}(\S+) {2}.*sleep 301/)?.[1];
    if (clock) clocks.add(clock);
    return clocks.size > 3;
  });
}

async function open(t, more) {
  const options = withShell(more);
  const terminal = openTerminal(options);
  t.after(() => terminal.close());
  await terminal.waitFor(/scripted/);
  const ask = async (line, answer) => {
    terminal.type(line);
    await terminal.waitFor(answer);
  };
  return { ...terminal, ask, cwd: options.cwd, release: (file) => write(options.cwd, { [file]: "" }) };
}

test("a slow command moves to the background, shows in the widget and wakes the agent once", async (t) => {
  const turns = [bash(`echo early; ${gate("go")}; echo late`), idler, "Waiting.", "Woken."];
  const pi = await open(t, { shellBg: { autoBackgroundMs: 1000 }, turns });
  await pi.ask("start", /Waiting\..*● bg-1 {2}running {2}0:\d\d {2}echo early/s);
  assert.match(JSON.stringify(pi.prompts().at(-1)), /in the background as bg-1.*Output:\\nearly\\n/);

  pi.release("go");
  await pi.waitFor(/bg-1 {2}exit 0.*Woken\./s);
  await monitorRounds(pi);
  assert.equal(pi.prompts().length, turns.length);
  assert.equal(deliveries(pi).length, 1);
  assert.match(deliveries(pi)[0], /^Background job bg-1 finished \(exit code 0\).*early\nlate\n$/s);
  assert.doesNotMatch(pi.screen(), /● bg-1/);
});

test("a job that ends while the agent works joins that turn", async (t) => {
  const turns = [background(`${gate("go")}; echo built`), idler, bash(`touch go; ${jobsEnd(1)}`), "Seen."];
  const pi = await open(t, { turns });
  await pi.ask("start", /bg-1 {2}exit 0.*Seen\./s);
  await monitorRounds(pi);
  assert.equal(pi.prompts().length, turns.length);
  assert.match(deliveries(pi).join(), /^Background job bg-1 finished \(exit code 0\)[^,]*built\n$/);
  assert.equal(pi.screen().match(/bg-1 {2}exit 0/g).length, 1);
});

test("a result collected in the turn in which it came is not delivered", async (t) => {
  const collect = { tool: "shell_status", args: { id: "bg-1", wait: 60 } };
  const turns = [background(gate("go")), idler, [bash("touch go"), collect], "Seen."];
  const pi = await open(t, { turns });
  await pi.ask("start", /Seen\./);
  await monitorRounds(pi);
  assert.equal(pi.prompts().length, turns.length);
  assert.deepEqual(deliveries(pi), []);
});

test("Escape kills the foreground command, and a finished job does not restart the agent", async (t) => {
  const turns = [background(gate("go")), idler, bash(`touch go; ${jobsEnd(1)}; echo $$ >>pids; sleep 300`)];
  const pi = await open(t, { turns });
  pi.type("start");
  const [pid] = await recordedPids(pi.cwd, 1);
  pi.tmux("send-keys", "Escape");
  await pi.waitFor(/Command aborted.*bg-1 {2}exit 0/s);
  assert.equal(isAlive(pid), false);
  await monitorRounds(pi);
  assert.deepEqual(deliveries(pi), []);
  await pi.ask("again", /again.*done/s);
  assert.equal(deliveries(pi).length, 1);
});

test("a server started with & shows in the widget, and wakes the agent when it ends", async (t) => {
  const server = `(until [ -e go ] || [ ! -d "$PWD" ]; do echo tick; sleep 0.3; done; echo bye) &`;
  const pi = await open(t, { turns: [bash(server), "Serving.", "Woken."] });
  await pi.ask("start", /background job bg-1.*Serving\..*● bg-1 {2}running/s);
  pi.release("go");
  await pi.waitFor(/Woken\./);
  assert.match(deliveries(pi).join(), /^Background job bg-1 finished .*tick\nbye\n$/s);
});

test("a build that leaves a daemon wakes the agent, and the daemon's end does not", {
  skip: process.platform !== "linux" && "needs setsid",
}, async (t) => {
  const build = `setsid -f sh -c '${gate("stop")}' >/dev/null 2>&1; ${gate("go")}; echo broken; exit 2`;
  const turns = [background(build), idler, "Waiting.", "Woken."];
  const pi = await open(t, { turns });
  await pi.ask("start", /Waiting\./);
  pi.release("go");
  await pi.waitFor(/bg-1 {2}running \(shell: exit 2\).*Woken\./s);
  assert.match(deliveries(pi).join(), /The command itself ended after .*\(exit code 2\).*broken\n$/s);
  pi.release("stop");
  await pi.waitFor(/Woken\..*bg-1 {2}exit 2/s);
  await monitorRounds(pi);
  assert.equal(pi.prompts().length, turns.length);
});

test("jobs survive /reload, and those that end together arrive together after it", async (t) => {
  const turns = [[background(gate("go")), background(gate("go"))], idler, "Waiting.", "Woken."];
  const pi = await open(t, { turns });
  await pi.ask("start", /Waiting\./);
  await pi.ask("/reload", /Reloaded.*● bg-1.*● bg-2/s);
  pi.release("go");
  await pi.waitFor(/Woken\./);
  await pi.ask("/reload", /Woken\..*Reloaded/s);
  await monitorRounds(pi);
  assert.equal(pi.prompts().length, turns.length);
  assert.deepEqual(
    deliveries(pi).map((text) => text.match(/job bg-\d/g)),
    [["job bg-1", "job bg-2"]],
  );
});

test("after /new, jobs are listed and killable but not delivered, and quitting stops the rest", async (t) => {
  const lasting = background("echo $$ >>pids; sleep 301");
  const pi = await open(t, { turns: [background(gate("go")), lasting, lasting, "Waiting.", "Fresh."] });
  await pi.ask("start", /Waiting\./);
  const pids = await recordedPids(pi.cwd, 2);
  await pi.ask("/new", /New session.*● bg-1/s);
  pi.release("go");
  await until(() => !pi.screen().includes("● bg-1"));
  await pi.ask("/shell-bg list", /bg-1 {2}exit 0.*\n.*bg-2 {2}running/);
  await pi.ask("/shell-bg kill bg-2", /bg-2 {2}stopped/);
  assert.equal(pids.filter(isAlive).length, 1);
  await monitorRounds(pi);
  await pi.ask("hello", /hello.*Fresh\./s);
  assert.deepEqual(deliveries(pi), []);

  pi.type("/quit");
  await until(() => !isAlive(pi.pid));
  assert.deepEqual(pids.filter(isAlive), []);
});

test("/shell-bg turns the tools on and off, and a running job outlasts that", async (t) => {
  const pi = await open(t, { settings: {}, turns: [background(gate("go")), "Waiting.", "Woken."] });
  const enabled = () => readJson(join(pi.agentDir, "signal-grep.json")).shellBg.enabled;
  await pi.ask("/shell-bg", /is off.*No background jobs/s);
  await pi.ask("/shell-bg kill bg-7", /No job bg-7/);
  await pi.ask("/shell-bg sideways", /Usage: /);
  await pi.ask("/shell-bg on", /is on/);
  assert.equal(enabled(), true);
  await pi.ask("start", /Waiting\..*● bg-1/s);
  await pi.ask("/shell-bg off", /Waiting\..*is off.*● bg-1/s);
  assert.equal(enabled(), false);
  pi.release("go");
  await pi.waitFor(/Woken\./);
});

test("the widget speaks the user's language, fits a narrow terminal and obeys no escape", async (t) => {
  const job = background(`: '\x1b[2J界界界界界界界界界界界界界界界界界界'\n${gate("go")}`);
  const pi = await open(t, { locale: "zh-CN", columns: 40, turns: [Array(7).fill(job), "Waiting.", "Woken."] });
  await pi.ask("start", /Waiting\..*● bg-1 {2}运行中 {2}0:\d\d {2}: '␛\[2J界+….*另有 2 个/s);
  pi.release("go");
  await pi.waitFor(/bg-7 {2}退出码 0/);
});
