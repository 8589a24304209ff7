import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { tree, write } from "../support/tree.js";
import { gate, isAlive, recordedPids } from "./support.js";
import { openShell } from "./tools.js";

const stubborn = `sh -c 'trap "" TERM; echo $$ >>pids; exec sleep 300'`;
const escapees = [
  `${stubborn} &`,
  `setsid ${stubborn} &`,
  `setsid env -i ${stubborn} &`,
  `(set -m; env -i ${stubborn} &)`,
  `(setsid ${stubborn} >/dev/null 2>&1 &)`,
  `sh -c 'echo $$ >>pids; kill -STOP $$' &`,
];
const unrulyTree = `echo $$ >>pids\n${escapees.join("\n")}\nsleep 300`;
const TREE_SIZE = escapees.length + 1;

describe("no process is left", { concurrency: true, skip: process.platform !== "linux" && "needs setsid" }, () => {
  const stops = {
    async "after a timeout"({ bash }) {
      await assert.rejects(bash({ command: unrulyTree, timeout: 4 }), /Command timed out after 4 seconds$/);
    },
    async "after a timeout in the background"({ bash, status }) {
      await bash({ command: unrulyTree, timeout: 4, background: true });
      assert.match((await status({ id: "bg-1", wait: 60 })).text, /^bg-1 timed out \(SIGKILL\)/);
    },
    async "after an abort"({ bash, cwd }) {
      const abort = new AbortController();
      recordedPids(cwd, TREE_SIZE).then(() => abort.abort());
      await assert.rejects(bash({ command: unrulyTree }, abort.signal), /Command aborted$/);
    },
    async "after a kill"({ bash, kill, cwd }) {
      await bash({ command: unrulyTree, background: true });
      await recordedPids(cwd, TREE_SIZE);
      assert.match((await kill({ id: "bg-1" })).text, /^bg-1 killed \(SIGTERM\)/);
    },
  };
  for (const [name, stop] of Object.entries(stops)) {
    test(name, async () => {
      const shell = openShell({ killGraceMs: 200 });
      const bystander = openShell();
      await bystander.bash({ command: "sleep 300", background: true });
      await stop(shell);
      assert.deepEqual((await recordedPids(shell.cwd, TREE_SIZE)).filter(isAlive), []);
      assert.match((await bystander.status({})).text, /^bg-1 running/);
    });
  }

  test("when processes keep spawning", async () => {
    const { bash, kill, cwd } = openShell({ killGraceMs: 100 });
    await bash({ command: `trap '' TERM; while :; do (setsid ${stubborn} &); sleep 0.01; done`, background: true });
    await recordedPids(cwd, 10);
    await kill({ id: "bg-1" });
    assert.deepEqual((await recordedPids(cwd, 10)).filter(isAlive), []);
  });
});

test("a kill sends one TERM, and keeps what the clean-up prints", async () => {
  const { bash, kill, cwd } = openShell({ killGraceMs: 60_000 });
  const command = `trap 'echo TERM; stop=1' TERM; echo $$ >>pids
    until [ $stop ]; do sleep 0.02; done 2>/dev/null; sleep 0.3; seq 100000 >&2; echo clean; exit 7`;
  await bash({ command, background: true });
  await recordedPids(cwd, 1);
  const { text, details } = await kill({ id: "bg-1" });
  assert.match(text, /^bg-1 killed \(exit code 7\).*\n100000\nclean\n$/s);
  assert.equal(readFileSync(details.jobs[0].logPath, "utf8").match(/TERM/g).length, 1);
});

test("a command that closes its output is still waited for", async () => {
  const { structuredContent } = await openShell().bash({ command: "exec >&- 2>&-; sleep 0.8; exit 5" });
  assert.equal(structuredContent.exit_code, 5);
});

test("stdout and stderr stay in order", async () => {
  const { text } = await openShell().bash({ command: "for n in $(seq 500); do echo out; echo err >&2; done" });
  assert.equal(text, "out\nerr\n".repeat(500));
});

test("a wait ends with the job, the time or an abort, and stops nothing", async () => {
  const { bash, status, cwd } = openShell();
  await bash({ command: `${gate("go")}; echo over; exit 2`, background: true });
  const { signal } = new AbortController();
  assert.match((await status({ id: "bg-1", wait: 0.05 }, signal)).text, /^bg-1 running/);
  assert.equal(getEventListeners(signal, "abort").length, 0);
  assert.match((await status({ id: "1", wait: 1e12 }, AbortSignal.timeout(50))).text, /^bg-1 running/);
  const [one, any] = [status({ id: "bg-1", wait: 60 }), status({ wait: 60 })];
  write(cwd, { go: "" });
  assert.match((await one).text, /^bg-1 finished \(exit code 2\) after .*\nLog: .*\nOutput:\nover\n$/);
  assert.match((await any).text, /^bg-1 finished [^\n]*$/);
});

test("what cannot be done is refused with its cause", async () => {
  const { bash, status, kill } = openShell();
  await assert.rejects(status({ id: "bg-1" }), /No job bg-1. There are no background jobs/);
  await bash({ command: "true", background: true });
  await assert.rejects(kill({ id: "../x" }), /Jobs: bg-1\./);
  await assert.rejects(bash({ command: "echo a\0b" }), /Cannot start .*nul byte/);
  await assert.rejects(bash({ command: `: ${"x".repeat(8e6)}` }), /Argument list too long/);
  await assert.rejects(openShell({ shellPath: tree() }).bash({ command: "true" }), /Permission denied/);
});

test("a shell can be given its command on stdin", async () => {
  const { supervisor, cwd } = openShell();
  const input = `# ${"x".repeat(200_000)}\necho heard`;
  const common = { env: {}, command: "", conversation: "", logRoot: tree(), logMaxBytes: 1024 };
  const job = await supervisor.start({ ...common, program: "/bin/sh", args: ["-s"], input, cwd });
  await job.ended();
  assert.equal(job.tail(100).text, "heard\n");
});
