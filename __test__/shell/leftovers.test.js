// Processes that outlive their shell.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { needsLinux } from "../support/system.js";
import { write } from "../support/tree.js";
import { gate, isAlive, recordedPids, until } from "./support.js";
import { openShell } from "./tools.js";

const needsSetsid = needsLinux("setsid");
const server = `sh -c 'echo $$ >>pids; ${gate("go")}; echo listening; ${gate("stop")}'`;
const launches = {
  "in the background": `${server} &`,
  "under nohup": `nohup ${server} &`,
  "with its output redirected": `${server} >/dev/null 2>&1 &`,
  "in a group of its own, with no environment": `set -m; env -i ${server} >/dev/null 2>&1 &`,
  "in a session of its own": `setsid ${server} &`,
  "as a daemon": `(setsid ${server} >/dev/null 2>&1 &)`,
  "as a daemon, after many other processes": `for n in $(seq 80); do env true; done; setsid -f ${server} >&- 2>/dev/null`,
  "as a daemon, by a slow command": `sleep 1.1; setsid -f ${server} >/dev/null 2>&1`,
};

describe("a foreground command returns, and a server that it started is a job", needsSetsid, () => {
  for (const [name, launch] of Object.entries(launches)) {
    test(name, async () => {
      const { bash, status, kill, cwd } = openShell();
      const { text, structuredContent, isError } = await bash({ command: `${launch}\necho started; exit 3` });
      assert.match(text, /^started\n\n\nCommand exited with code 3\n\n\[.* as background job bg-1\..* Log: .*\]$/);
      assert.deepEqual([structuredContent.exit_code, structuredContent.job_id, isError], [3, "bg-1", true]);
      const [pid] = await recordedPids(cwd, 1);
      const waited = await status({ id: "bg-1", wait: 0.05 });
      assert.match(waited.text, /^bg-1 running .*\(exit code 3\); processes that it started are still running/s);
      assert.match((await kill({ id: "bg-1" })).text, /^bg-1 killed after/);
      assert.equal(isAlive(pid), false);
    });
  }
});

test("a daemon is found however its start overlaps the shell's exit", needsSetsid, async () => {
  const { bash, kill } = openShell();
  for (let round = 0; round < 5; round++) {
    const start = () => bash({ command: "setsid -f env sh -c 'exec sleep 20' >/dev/null 2>&1" });
    const ids = (await Promise.all(Array.from({ length: 8 }, start))).map((result) => result.structuredContent.job_id);
    assert.equal(ids.filter(Boolean).length, ids.length);
    await Promise.all(ids.map((id) => kill({ id })));
  }
});

test("commands that leave nothing make no job, beside others that start processes", async () => {
  const { bash, supervisor } = openShell();
  const commands = ["true", "sleep 0.01 & wait", "seq 100000 | tail -1", "sleep 300 & kill -KILL $!; wait"];
  await Promise.all(Array.from({ length: 40 }, (_, n) => bash({ command: commands[n % commands.length] })));
  assert.deepEqual(supervisor.backgroundJobs(), []);
});

for (const background of [false, true]) {
  test(`a job is logged until its last process ends (background: ${background})`, async () => {
    const { bash, status, cwd, supervisor } = openShell();
    await bash({ command: `echo starting; ${server} &`, background });
    const [job] = supervisor.backgroundJobs();
    await until(() => job.status().shellExitedAfterMs !== undefined);
    write(cwd, { go: "" });
    await until(() => readFileSync(job.status().logPath, "utf8") === "starting\nlistening\n");
    assert.match((await status({ id: "bg-1" })).text, /^bg-1 running/);
    write(cwd, { stop: "" });
    const { text } = await status({ id: "bg-1", wait: 60 });
    assert.match(text, /^bg-1 finished \(exit code 0\).*processes that outlived it are unknown.*listening\n$/s);
  });
}

test("a server that never stops printing loses no line", async () => {
  const { bash, kill, supervisor } = openShell();
  await bash({ command: "n=0; while echo $((n += 1)); do sleep 0.01; done &" });
  const [job] = supervisor.backgroundJobs();
  const linesAtReply = job.tail(0).totalLines;
  await until(() => job.tail(0).totalLines > linesAtReply + 10);
  await kill({ id: "bg-1" });
  const lines = readFileSync(job.status().logPath, "utf8").trimEnd().split("\n").map(Number);
  assert.deepEqual(
    lines,
    Array.from(lines, (_, index) => index + 1),
  );
});

test("a timeout ends with a foreground command, but covers all of a background one", async () => {
  const { bash, status, cwd } = openShell();
  await bash({ command: `${server} &`, timeout: 2 });
  await recordedPids(cwd, 1);
  await bash({ command: `${server} &`, timeout: 2.5, background: true });
  const pids = await recordedPids(cwd, 2);
  await until(() => !isAlive(pids[1]));
  assert.match((await status({ id: "bg-2", wait: 60 })).text, /^bg-2 timed out after/);
  assert.equal(isAlive(pids[0]), true);
});

test("a build's result does not wait for the daemon that it left", needsSetsid, async () => {
  const { bash, status, supervisor } = openShell();
  for (const [build, code] of [
    ["sleep 1.1", 0],
    ["false", 1],
  ]) {
    const started = await bash({ command: `setsid -f ${server} >/dev/null 2>&1; ${build}`, background: true });
    const { details } = await status({ id: started.structuredContent.job_id, wait: 600 });
    assert.deepEqual([details.jobs[0].running, details.jobs[0].exitCode], [true, code]);
    assert.equal(supervisor.backgroundJobs().at(-1).status().hasUnreportedResult, false);
  }
});

test("a kill says so when a process that it cannot find still holds the output", needsSetsid, async () => {
  const { bash, kill, cwd } = openShell();
  await bash({ command: `(setsid env -i ${server} &); ${gate("pids")}` });
  assert.match((await kill({ id: "bg-1" })).text, /may still be running/);
  write(cwd, { go: "", stop: "" });
});
