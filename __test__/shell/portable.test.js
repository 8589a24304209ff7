// Jobs on every system. Node stands in for the shell, so these need no Unix program.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { jobs } from "../../index.js";
import { inProcess } from "../support/library.js";
import { needsUnix } from "../support/system.js";
import { tree } from "../support/tree.js";
import { isAlive, recordedPids, until } from "./support.js";

const supervisor = new jobs.Supervisor();
after(() => supervisor.quit(0));

const launch = (script, more) => ({
  program: process.execPath,
  args: ["-e", script],
  cwd: tree(),
  env: { ...process.env },
  command: "node",
  conversation: "talk",
  logRoot: join(tree(), "logs"),
  logMaxBytes: 2 ** 20,
  ...more,
});

async function outcome(options) {
  const job = await supervisor.start(options);
  await job.ended();
  return { text: job.tail(4096).text, exitCode: job.status().exitCode };
}

/** Starts a process that outlives this one and holds none of its streams. */
const START_DAEMON = `
  const options = { detached: true, stdio: "ignore", cwd: require("node:os").tmpdir() };
  const daemon = child_process.spawn(process.execPath, ["-e", "setTimeout(() => {}, 120000)"], options);
  daemon.unref();
  fs.appendFileSync("pids", daemon.pid + "\\n");`;

test("a job has its directory, environment and input, and gives both streams and its exit code", async () => {
  const script = `
    fs.writeSync(1, [process.cwd(), process.env.GREETING, fs.readFileSync(0)].join("|"));
    fs.writeSync(2, "|error");
    process.exit(3);`;
  const options = launch(script, { env: { ...process.env, GREETING: "a=b 中文" }, input: "typed" });
  assert.deepEqual(await outcome(options), { text: `${options.cwd}|a=b 中文|typed|error`, exitCode: 3 });
});

test("a missing program or directory, or a NUL, is an error", async () => {
  await assert.rejects(supervisor.start(launch("", { program: join(tree(), "missing") })));
  await assert.rejects(supervisor.start(launch("", { cwd: join(tree(), "missing") })));
  await assert.rejects(supervisor.start(launch("\0")));
});

test("a program is found on the job's PATH, and needs no #! line", needsUnix("a Unix shell"), async () => {
  const bin = tree();
  writeFileSync(join(bin, "greet"), "echo hello", { mode: 0o755 });
  for (const program of ["greet", join(bin, "greet")]) {
    assert.deepEqual(await outcome(launch("", { program, env: { PATH: bin } })), { text: "hello\n", exitCode: 0 });
  }
});

test("a job that is stopped has not ended", needsUnix("SIGSTOP"), async () => {
  const options = launch(`fs.writeFileSync("pids", process.pid + "\\n"); setTimeout(() => {}, 120000);`);
  const job = await supervisor.start(options);
  const [pid] = await recordedPids(options.cwd, 1);
  process.kill(pid, "SIGSTOP");
  // A whole other job gives this one's thread time to look.
  await outcome(launch("setTimeout(() => {}, 700)"));
  const { running, shellExitedAfterMs } = job.status();
  assert.deepEqual({ running, shellExitedAfterMs }, { running: true, shellExitedAfterMs: undefined });
  await job.kill(0);
});

test("a kill reaches what outlived the shell", async () => {
  const options = launch(START_DAEMON);
  const job = await supervisor.start(options);
  const [daemon] = await recordedPids(options.cwd, 1);
  await job.resultReady();
  assert.ok(job.status().running);
  await job.kill(0);
  assert.equal(job.status().survivors, false);
  await until(() => !isAlive(daemon));
});

test("what an earlier host left running is killed, or is said to survive", async (t) => {
  const options = launch(START_DAEMON);
  inProcess(`
    const supervisor = new grep.jobs.Supervisor();
    const job = await supervisor.start({ ...${JSON.stringify({ ...options, env: undefined })}, env: { ...process.env } });
    await job.resultReady();
    await supervisor.moveToBackground(job, 100);
    await supervisor.quit(0);
    console.log(null);`);
  const [daemon] = await recordedPids(options.cwd, 1);
  t.after(() => isAlive(daemon) && process.kill(daemon));
  const next = new jobs.Supervisor();
  await next.recover(options.logRoot, "talk", options.cwd, 100);
  const [job] = next.backgroundJobs();
  await job.kill(0);
  assert.equal(job.status().survivors, process.platform === "win32");
  if (!job.status().survivors) await until(() => !isAlive(daemon));
});
