import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { jobs } from "../../index.js";
import { runPi, scriptedPi } from "../support/pi.js";
import { tree, write } from "../support/tree.js";
import {
  background,
  bash,
  deliveries,
  gate,
  isAlive,
  jobFiles,
  readJson,
  recordedPids,
  until,
  withShell,
} from "./support.js";

/** Dates a directory from before the week for which it is kept. */
const makeOld = (directory) => utimesSync(directory, 0, Date.now() / 1000 - 8 * 24 * 60 * 60);

const list = { tool: "shell_status", args: {} };

test("after Pi is killed outright, the next start settles its jobs and no log grows", async () => {
  const [cwd, tmp] = [tree(), tree()];
  const turns = [
    background("echo $$ >>pids; while echo tick; do sleep 0.02; done"),
    background("echo $$ >>pids; echo serving; sleep 300 & echo $! >>pids; wait"),
    bash(`touch ready; ${gate("never")}`),
  ];
  const { argv, env } = scriptedPi(withShell({ tmp, turns }));
  const first = spawn(argv[0], [...argv.slice(1), "--mode", "json", "go"], { cwd, env, stdio: "ignore" });
  const pids = await recordedPids(cwd, 3);
  const logs = () => jobFiles(tmp, ".log");
  await until(() => existsSync(join(cwd, "ready")) && logs().every((log) => statSync(log).size > 0));

  const neighbour = await runPi(withShell({ cwd, tmp, turns: [list] }));
  assert.equal(neighbour.results[0].text, "No background jobs.");

  first.kill("SIGKILL");
  await once(first, "exit");
  const sizes = logs().map((log) => statSync(log).size);
  await until(() => pids.filter(isAlive).length === 2);
  const next = await runPi(withShell({ cwd, tmp, turns: [list, { tool: "shell_kill", args: { id: "bg-2" } }] }));
  assert.match(next.results[0].text, /^bg-1 finished \(status unknown\) .*\nbg-2 running /);
  assert.match(next.results[1].text, /^bg-2 killed .*Output:\nserving\n$/s);
  assert.deepEqual(pids.filter(isAlive), []);
  assert.deepEqual(
    logs().map((log) => statSync(log).size),
    sizes,
  );
  assert.deepEqual(
    jobFiles(tmp, ".json").map((path) => readJson(path).end !== null),
    [true, true],
  );

  makeOld(dirname(logs()[0]));
  await runPi(withShell({ cwd, tmp }));
  assert.deepEqual(jobFiles(tmp, ""), [join(tmp, `pi-shell-jobs-${process.getuid()}`)]);
});

/** Format 1, as first released. Every later release must read it. */
const sidecar = (changes) =>
  JSON.stringify({
    version: 1,
    id: "bg-4",
    token: "0123456789ab",
    conversation: "talk",
    command: "make",
    cwd: "/project",
    shell: { pid: 2 ** 30, started: 1, boot: null },
    startedAt: 1000,
    end: null,
    reported: false,
    ...changes,
  });

/** Recovers from one abandoned directory for each set of files. */
async function recover(directories, { conversation = "talk", cwd = "/project", recent = [] } = {}) {
  const root = tree();
  for (const [name, files] of Object.entries(directories)) {
    write(join(root, name), { "owner.lock": "\0", ...files });
    if (!recent.includes(name)) makeOld(join(root, name));
  }
  const supervisor = new jobs.Supervisor();
  await supervisor.recover(root, conversation, cwd, 5);
  const kept = Object.keys(directories).filter((name) => existsSync(join(root, name)));
  return { supervisor, found: supervisor.backgroundJobs(), kept };
}

test("a format 1 sidecar is read, with fields that it does not know", async () => {
  const end = {
    at: 3500,
    exitCode: 2,
    signal: null,
    stoppedBy: "timeout",
    shellExitedAt: 2000,
    survivors: false,
    outputCut: false,
  };
  const files = { "0123456789ab.json": sidecar({ end, addedLater: 1 }), "0123456789ab.log": "error: 世界\n" };
  const { found } = await recover({ old: files });
  const { id, running, exitCode, stoppedBy, durationMs, reported } = found[0].status();
  assert.deepEqual(
    [id, running, exitCode, stoppedBy, durationMs, reported],
    ["bg-4", false, 2, "timeout", 2500, false],
  );
  assert.equal(found[0].tail(5).text, "界\n");
  found[0].markReported();
  const saved = readJson(join(dirname(found[0].status().logPath), "0123456789ab.json"));
  assert.deepEqual(saved, JSON.parse(sidecar({ end, reported: true })));
});

test("a sidecar exactly as the first release wrote it opens whole", async () => {
  const sample = readFileSync(new URL("fixtures/sidecar-format-1.json", import.meta.url), "utf8");
  const { found, supervisor } = await recover({ old: { "5bd142ff2cc0.json": sample, "5bd142ff2cc0.log": "tick\n" } });
  const { logPath, ...status } = found[0].status();
  const expected = {
    id: "bg-1",
    conversation: "talk",
    command: 'echo "building 世界"; while echo tick; do sleep 0.2; done & exit 2',
    pid: 18210,
    running: false,
    durationMs: 530,
    exitCode: 2,
    stoppedBy: "timeout",
    shellExitedAfterMs: 1,
    reported: false,
  };
  for (const [field, value] of Object.entries(expected)) assert.equal(status[field], value, field);
  assert.equal(found[0].tail(5).text, "tick\n");
  assert.deepEqual(supervisor.readableLogs("talk"), [dirname(logPath)]);

  // Saving it again shows that the fields which no status holds were read too.
  found[0].markReported();
  assert.deepEqual(readJson(logPath.replace(/log$/, "json")), { ...JSON.parse(sample), reported: true });
});

test("only directories that nobody can want are removed", async () => {
  const elsewhere = { conversation: "other", cwd: "/elsewhere" };
  const { found, kept } = await recover({
    crashedHere: { "a.json": sidecar({ conversation: "other", command: "crashed" }) },
    resumed: { "a.json": sidecar({ end: { at: 2000 }, startedAt: 1500 }), "b.json": "{", "c.json": "" },
    crashedElsewhere: { "a.json": sidecar(elsewhere) },
    finishedHere: { "a.json": sidecar({ conversation: "other", end: { at: 2000 } }) },
    newerFormat: { "a.json": '{"version": 2}' },
    beingMade: { "owner.lock": "" },
  });
  assert.deepEqual(kept, ["crashedHere", "resumed", "newerFormat", "beingMade"]);
  const named = found.map((job) => `${job.status().id} ${job.status().command}`);
  assert.deepEqual(named, ["bg-4 make", "bg-5 crashed"]);
});

test("logs wait a week for their conversation, even those of foreground commands", async () => {
  const logOf = (conversation) => ({ "owner.lock": `${conversation}\n`, "a.log": "output" });
  const directories = { resumed: logOf("talk"), recent: logOf("other"), old: logOf("other") };
  const { supervisor, kept } = await recover(directories, { recent: ["recent"] });
  assert.deepEqual(kept, ["resumed", "recent"]);
  assert.deepEqual(
    supervisor.readableLogs("talk").map((path) => basename(path)),
    ["resumed"],
  );
});

test("a job's timeout and its shell's exit code outlast a crash", async () => {
  const [cwd, tmp] = [tree(), tree()];
  const turns = [
    background("echo $$ >>pids; exec sleep 300", { timeout: 4 }),
    bash(`(${gate("go")}) & echo $! >>pids; exit 5`),
    bash("kill -KILL $PPID"),
  ];
  await runPi(withShell({ cwd, tmp, turns }));
  const pids = await recordedPids(cwd, 2);
  const wait = (id) => ({ tool: "shell_status", args: { id, wait: 60 } });
  const next = await runPi(withShell({ cwd, tmp, turns: [wait("bg-1"), list, bash("touch go"), wait("bg-2")] }));
  assert.match(next.results[0].text, /^bg-1 timed out/);
  assert.match(next.results[1].text, /\nbg-2 running/);
  assert.match(next.results[3].text, /^bg-2 finished \(exit code 5\)/);
  assert.deepEqual(pids.filter(isAlive), []);
});

test("a reused pid is never signalled", { skip: process.platform !== "linux" && "reads /proc" }, async (t) => {
  const stranger = spawn("sleep", ["300"], { detached: true });
  t.after(() => stranger.kill());
  const shell = {
    pid: stranger.pid,
    started: Number(readFileSync(`/proc/${stranger.pid}/stat`, "utf8").split(" ")[21]),
    boot: readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(),
  };
  const killRecorded = async (changes) => {
    const { found } = await recover({ old: { "a.json": sidecar({ shell: { ...shell, ...changes } }) } });
    await found[0].kill(0);
    return isAlive(stranger.pid);
  };
  assert.equal(await killRecorded({ started: shell.started - 1 }), true);
  assert.equal(await killRecorded({ boot: "an earlier boot" }), true);
  assert.equal(await killRecorded({}), false);
});

test("a resumed conversation is told once about the job that a crash interrupted", async () => {
  const [cwd, tmp] = [tree(), tree()];
  const start = (turns) => {
    const pi = scriptedPi(withShell({ tmp, turns }));
    const argv = [...pi.argv.slice(1).filter((word) => word !== "--no-session"), "--session", join(cwd, "talk.jsonl")];
    const child = spawn(process.execPath, [...argv, "--mode", "json", "go"], { cwd, env: pi.env, stdio: "ignore" });
    return once(child, "exit").then(() => pi);
  };
  await start([background(`echo $$ >>pids; ${gate("go")}`), bash("kill -KILL $PPID")]);
  const [pid] = await recordedPids(cwd, 1);
  write(cwd, { go: "" });
  await until(() => !isAlive(pid));

  for (const turnsTaken of [2, 1]) {
    const pi = await start([]);
    assert.equal(pi.prompts().length, turnsTaken);
    assert.match(deliveries(pi).join(), /^Background job bg-1 finished \(status unknown\)[^,]*$/);
  }
});
