import { existsSync } from "node:fs";
// Pi before 1.8 has neither the transport "env" nor its constant, so that cannot be imported by name.
import * as host from "@earendil-works/pi-coding-agent";
import {
  type BashToolInput,
  createBashToolDefinition,
  type ExtensionToolContext,
  getShellConfig,
} from "@earendil-works/pi-coding-agent";
import type { jobs } from "../../index.js";
import { jobLogRoot } from "./log-root.ts";
import { MAX_DELAY_MS } from "./supervisor.ts";

type BashCall = BashToolInput & { background?: boolean | undefined };

export interface LaunchOptions {
  shellPath?: string | undefined;
  commandPrefix?: string | undefined;
  logMaxBytes: number;
}

/** Turns a call into the very process that Pi's own `bash` would start, refusing what it would refuse. */
export function createLauncher({ shellPath, commandPrefix, logMaxBytes }: LaunchOptions) {
  // On Windows, finding the shell takes a quarter of a second.
  let shell: ReturnType<typeof getShellConfig> | undefined;

  return async ({ command, timeout, background }: BashCall, ctx: ExtensionToolContext): Promise<jobs.Launch> => {
    const timeoutMs = timeout === undefined ? undefined : toTimeoutMs(timeout);
    shell ??= getShellConfig(shellPath);
    if (!existsSync(ctx.cwd)) {
      throw new Error(`Working directory does not exist: ${ctx.cwd}\nCannot execute bash commands.`);
    }
    const { script, env } = await askPi(command, commandPrefix, ctx);
    const transport = shell.commandTransport ?? "argv";
    return {
      program: shell.shell,
      args: transport === "argv" ? [...shell.args, script] : shell.args,
      input: transport === "stdin" ? script : undefined,
      env: transport === "env" ? { ...env, [host.SHELL_COMMAND_ENV_VAR]: script } : env,
      cwd: ctx.cwd,
      command,
      conversation: ctx.sessionManager.getSessionId(),
      timeoutMs,
      background,
      logRoot: jobLogRoot(),
      logMaxBytes,
    };
  };
}

/** Runs Pi's tool with a backend that only notes what it was asked to execute. */
async function askPi(command: string, commandPrefix: string | undefined, ctx: ExtensionToolContext) {
  const asked = { script: command, env: {} as Record<string, string> };
  const tool = createBashToolDefinition(ctx.cwd, {
    commandPrefix,
    operations: {
      async exec(script, _cwd, { env = {} }) {
        asked.script = script;
        for (const [name, value] of Object.entries(env)) if (value !== undefined) asked.env[name] = value;
        return { exitCode: 0 };
      },
    },
  });
  await tool.execute("", { command }, undefined, undefined, ctx);
  return asked;
}

function toTimeoutMs(seconds: number): number {
  if (!Number.isFinite(seconds) || seconds <= 0) throw new Error("Invalid timeout: must be a finite number of seconds");
  if (seconds * 1000 > MAX_DELAY_MS) throw new Error(`Invalid timeout: maximum is ${MAX_DELAY_MS / 1000} seconds`);
  return Math.ceil(seconds * 1000);
}
