// Several conversations in one process, as with subagents or a program that embeds Pi.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createAgentSession, DefaultResourceLoader, SessionManager } from "@earendil-works/pi-coding-agent";
import { tree } from "../support/tree.js";
import { isAlive, recordedPids, shellExtension } from "./support.js";

const agentDir = tree({ "signal-grep.json": '{"shellBg": {"enabled": true}}' });
Object.assign(process.env, { HOME: tree(), TMPDIR: tree(), PI_CODING_AGENT_DIR: agentDir, PI_OFFLINE: "1" });

async function conversationWithJob() {
  const cwd = tree();
  const resourceLoader = new DefaultResourceLoader({ cwd, agentDir, additionalExtensionPaths: [shellExtension] });
  await resourceLoader.reload();
  const { session } = await createAgentSession({
    cwd,
    agentDir,
    resourceLoader,
    sessionManager: SessionManager.inMemory(),
  });
  await session.bindExtensions({ mode: "rpc", uiContext: { notify: assert.fail } });
  const bash = session.agent.state.tools.find(({ name }) => name === "bash");
  await bash.execute("call", { command: "echo $$ >>pids; exec sleep 300", background: true });
  const [pid] = await recordedPids(cwd, 1);
  return { session, pid, quit: () => session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" }) };
}

test("a conversation that quits stops only its own jobs", async () => {
  const [parent, subagent] = [await conversationWithJob(), await conversationWithJob()];
  await subagent.quit();
  assert.deepEqual([parent.pid, subagent.pid].map(isAlive), [true, false]);
  await parent.quit();
  assert.equal(isAlive(parent.pid), false);
});

test("a conversation disposed of without notice does not crash its host", async () => {
  const { session, pid } = await conversationWithJob();
  session.dispose();
  await sleep(1000);
  assert.equal(isAlive(pid), true);
});
