// The shell's tools called directly, with real processes and no Pi around them.
import { after } from "node:test";
import { bashTool } from "../../extension/shell/bash.ts";
import { killTool, statusTool } from "../../extension/shell/job-tools.ts";
import { jobs } from "../../index.js";
import { defaultOf, schema } from "../../tools/settings/schema.js";
import { tree } from "../support/tree.js";

process.env.TMPDIR = tree();
const supervisors = [];
after(() => Promise.all(supervisors.map((supervisor) => supervisor.quit(0))));

export function openShell({ cwd = tree(), mode = "print", ...options } = {}) {
  const supervisor = new jobs.Supervisor();
  supervisors.push(supervisor);
  const settings = { ...defaultOf(schema.shellBg), ...options };
  const ctx = { cwd, mode, hasUI: mode === "tui", sessionManager: { getSessionId: () => "talk", getSessionFile() {} } };
  const caller = (tool) => async (args, signal, onUpdate) => {
    const result = await tool.execute("call", args, signal, onUpdate, ctx);
    return { ...result, text: result.content[0].text };
  };
  return {
    cwd,
    supervisor,
    caller,
    bash: caller(bashTool(supervisor, settings)),
    status: caller(statusTool(supervisor, settings)),
    kill: caller(killTool(supervisor, settings)),
  };
}
