// Several conversations in one process, as with subagents or a program that embeds Pi.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { createAgentSession, DefaultResourceLoader, SessionManager } from "@earendil-works/pi-coding-agent";
import { conversationLogs } from "../../extension/shell/readable-logs.ts";
import { existingSupervisor } from "../../extension/shell/supervisor.ts";
import { tree } from "../support/tree.js";
import { isAlive, recordedPids, shellExtension, until } from "./support.js";

const agentDir = tree({ "signal-grep.json": '{"shellBg": {"enabled": true}}' });
Object.assign(process.env, { HOME: tree(), TMPDIR: tree(), PI_CODING_AGENT_DIR: agentDir, PI_OFFLINE: "1" });

async function conversationWithJob(sessionManager = SessionManager.inMemory()) {
  const cwd = tree();
  const resourceLoader = new DefaultResourceLoader({ cwd, agentDir, additionalExtensionPaths: [shellExtension] });
  await resourceLoader.reload();
  const { session } = await createAgentSession({
    cwd,
    agentDir,
    resourceLoader,
    sessionManager,
  });
  await session.bindExtensions({ mode: "rpc", uiContext: { notify: assert.fail } });
  const call = (tool, args) => session.agent.state.tools.find(({ name }) => name === tool).execute("call", args);
  const started = await call("bash", { command: "echo $$ >>pids; exec sleep 300", background: true });
  const [pid] = await recordedPids(cwd, 1);
  return {
    session,
    call,
    started,
    pid,
    quit: () => session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" }),
  };
}

test("a conversation that quits stops only its own jobs", async () => {
  const [parent, subagent] = [await conversationWithJob(), await conversationWithJob()];
  await subagent.quit();
  assert.deepEqual([parent.pid, subagent.pid].map(isAlive), [true, false]);
  await parent.quit();
  assert.equal(isAlive(parent.pid), false);
});

test("a conversation may read its own logs, and those that it has been told about", async (t) => {
  const [first, second] = [await conversationWithJob(), await conversationWithJob()];
  const jobOf = ({ started }) => started.details.jobs[0];
  const logsOf = ({ session }) => conversationLogs(session.sessionId).sort();
  assert.deepEqual(logsOf(second), [dirname(jobOf(second).logPath)]);

  await second.call("shell_status", { id: jobOf(first).id });
  await second.call("shell_status", { id: jobOf(second).id });
  assert.deepEqual(logsOf(second), [dirname(jobOf(second).logPath), jobOf(first).logPath].sort());
  assert.deepEqual(logsOf(first), [dirname(jobOf(first).logPath)]);

  const history = SessionManager.inMemory();
  for (const details of [first.started.details, { fullOutputPath: `${agentDir}/private.log`, jobs: [null] }]) {
    history.appendMessage({ role: "toolResult", toolCallId: "call", toolName: "bash", content: [], details });
  }
  const fork = await conversationWithJob(history);
  t.after(() => Promise.all([first, second, fork].map(({ quit }) => quit())));
  assert.deepEqual(logsOf(fork), [dirname(jobOf(fork).logPath), jobOf(first).logPath].sort());
});

test("a conversation disposed of without notice does not crash its host", async (t) => {
  const { session, pid } = await conversationWithJob();
  const { mock: monitorLooks } = t.mock.method(Object.getPrototypeOf(existingSupervisor()), "backgroundJobs");
  session.dispose();
  await until(() => monitorLooks.callCount() > 0);
  assert.equal(isAlive(pid), true);
});
