import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { jobLogRoot } from "../../extension/shell/log-root.ts";
import { root } from "../../scripts/paths.js";
import { tree, write } from "../support/tree.js";
import { gate, isAlive, recordedPids, until } from "./support.js";
import { openShell } from "./tools.js";

const run = promisify(execFile);
const MIB = 2 ** 20;
const numbers = (count) => Array.from({ length: count }, (_, n) => `${n + 1}\n`).join("");

test("endless output keeps the log under its cap and memory flat", async () => {
  const { bash, kill, supervisor } = openShell({ logMaxBytes: MIB });
  await bash({ command: "echo the start; trap 'echo the end; exit' TERM; yes chatter", background: true });
  const [job] = supervisor.backgroundJobs();
  const { logPath } = job.status();
  const before = process.memoryUsage.rss();
  await until(() => {
    assert.ok(statSync(logPath).size <= MIB);
    return job.tail(0).totalBytes > 400 * MIB;
  });
  assert.ok(process.memoryUsage.rss() - before < 40 * MIB);

  assert.match((await kill({ id: "bg-1" })).text, /Log \(middle omitted\).*Latest output:.*the end\n$/s);
  const log = readFileSync(logPath, "utf8");
  const [head, omitted, tail] = log.split(/\n\n\[\.\.\. (\d+) bytes omitted \.\.\.\]\n\n/);
  assert.ok(head.startsWith("the start\n") && tail.endsWith("the end\n"));
  assert.equal(head.length + Number(omitted) + tail.length, job.tail(0).totalBytes);
});

test("a foreground result does not call a capped log the full output", async () => {
  const { text, details } = await openShell({ logMaxBytes: 4096 }).bash({ command: "seq 300000" });
  assert.match(text, /300000\n\n\[Showing lines 298001-300000 of 300000\. Start and end of the output: /);
  assert.ok(statSync(details.fullOutputPath).size <= 4096);
});

test("fifty jobs lose no output and no exit code, beside Node's own children", async () => {
  const { bash, status, cwd } = openShell();
  const codes = Array.from({ length: 50 }, (_, code) => code);
  const started = await Promise.all(
    codes.map((code) => bash({ command: `${gate("go")}; seq ${20_000 + code}; exit ${code}`, background: true })),
  );
  write(cwd, { go: "" });
  const children = codes.map((code) => run("sh", ["-c", `exit ${code + 1}`]).catch((error) => error.code - 1));
  for (const code of codes) {
    const [job] = (await status({ id: started[code].structuredContent.job_id, wait: 120 })).details.jobs;
    assert.equal(job.exitCode, code);
    assert.equal(readFileSync(job.logPath, "utf8"), numbers(20_000 + code));
  }
  assert.deepEqual(await Promise.all(children), codes);
});

test("the list drops the oldest reported jobs, and no others", async () => {
  const { bash, status, supervisor } = openShell();
  const start = async (command) => (await bash({ command, background: true })).structuredContent.job_id;
  await start("sleep 300");
  await start("echo unread");
  for (let count = 0; count < 103; count++) await status({ id: await start("true"), wait: 60 });
  assert.equal(await start("sleep 300"), "bg-106");
  const lastHundred = Array.from({ length: 100 }, (_, n) => `bg-${n + 6}`);
  assert.deepEqual(
    supervisor.backgroundJobs().map((job) => job.status().id),
    ["bg-1", "bg-2", ...lastHundred, "bg-106"],
  );
});

test("commands that end or are aborted leave no descriptor and no zombie", async () => {
  const { bash } = openShell();
  const descriptors = () => readdirSync("/dev/fd").length;
  await bash({ command: "seq 3000" });
  const before = descriptors();
  const pids = await Promise.all(
    Array.from({ length: 100 }, async (_, n) => {
      if (n % 2)
        return Number(
          (await bash({ command: "seq 3000; echo $$" })).structuredContent.output.slice(numbers(3000).length),
        );
      await assert.rejects(bash({ command: "sleep 300" }, AbortSignal.timeout(n)), /Command aborted$/);
    }),
  );
  assert.equal(descriptors(), before);
  for (const pid of pids.filter(Boolean)) assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
});

test("logs come back after the temporary directory is cleaned", async () => {
  const { bash } = openShell();
  const logOf = async () => (await bash({ command: "seq 3000" })).details.fullOutputPath;
  rmSync(dirname(await logOf()), { recursive: true });
  assert.equal(readFileSync(await logOf(), "utf8"), numbers(3000));
});

test("logs are private, and avoid a directory that someone else prepared", async (t) => {
  const { TMPDIR } = process.env;
  t.after(() => Object.assign(process.env, { TMPDIR }));
  process.env.PI_CODING_AGENT_DIR = tree();
  const plant = {
    link: (path) => symlinkSync(tree(), path),
    open: (path) => [mkdirSync(path), chmodSync(path, 0o777)],
  };
  for (const prepare of Object.values(plant)) {
    process.env.TMPDIR = tree();
    const planted = jobLogRoot();
    prepare(planted);
    const { details } = await openShell().bash({ command: "seq 3000" });
    assert.ok(details.fullOutputPath.startsWith(process.env.PI_CODING_AGENT_DIR));
    assert.equal(statSync(dirname(details.fullOutputPath)).mode & 0o777, 0o700);
    assert.deepEqual(readdirSync(planted), []);
  }
});

/** A script that has a `supervisor` and `start(command)`. */
const hostScript = (cwd, body) => `
  const { jobs } = require(${JSON.stringify(join(root, "index.cjs"))});
  const supervisor = (globalThis.supervisor = new jobs.Supervisor());
  const start = (command) => supervisor.start({
    program: "/bin/sh", args: ["-c", command], command, cwd: ${JSON.stringify(cwd)}, env: { PATH: process.env.PATH },
    conversation: "talk", logRoot: ${JSON.stringify(join(cwd, "logs"))}, logMaxBytes: 1e9,
  });
  (async () => { ${body} })();`;

/** Runs the script in a Node of its own, which must exit by itself, and gives what it printed. */
async function host(limit, body) {
  const { stdout } = await run("sh", [
    "-c",
    `ulimit ${limit}; exec "$0" -e "$1"`,
    process.execPath,
    hostScript(tree(), body),
  ]);
  return JSON.parse(stdout);
}

test("a log that cannot grow costs neither the host nor the result", async () => {
  const { status, tail } = await host(
    "-f 64",
    `const job = await start("seq 500000; exit 3");
    await supervisor.moveToBackground(job, 14);
    await job.ended();
    console.log(JSON.stringify({ status: job.status(), tail: job.tail(14) }));`,
  );
  assert.match(status.logError, /File too large/);
  assert.equal(status.exitCode, 3);
  assert.equal(tail.text, "499999\n500000\n");
});

test("out of descriptors, a start fails clearly and running jobs can be killed", async () => {
  const { refusal, ended, after } = await host(
    "-n 64",
    `const running = [];
    let refusal;
    while (!refusal) await start("sleep 300").then((job) => running.push(job), (error) => (refusal = error.message));
    await supervisor.quit(0);
    const job = await start("echo fine");
    await job.ended();
    console.log(JSON.stringify({ refusal, ended: running.map((job) => job.status()), after: job.tail(9).text }));`,
  );
  assert.match(refusal, /Too many open files/);
  assert.ok(ended.length > 0);
  assert.deepEqual(
    ended.filter(({ pid, survivors }) => survivors || isAlive(pid)),
    [],
  );
  assert.equal(after, "fine\n");
});

test("a worker that is terminated takes its jobs with it, and not the process", async () => {
  const cwd = tree();
  const worker = hostScript(cwd, `await (await start("echo $$ >>pids; exec yes")).ended();`);
  const main = `
    const worker = new (require("node:worker_threads").Worker)(process.argv[1], { eval: true });
    process.stdin.resume().on("end", () => worker.terminate().then(() => console.log("alive")));`;
  const finished = run(process.execPath, ["-e", main, worker]);
  const [pid] = await recordedPids(cwd, 1);
  finished.child.stdin.end();
  assert.equal((await finished).stdout, "alive\n");
  assert.equal(isAlive(pid), false);
});
