import {
  createBashToolDefinition,
  defineTool,
  type ExtensionContext,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { type BashResult, finalResult, progress } from "./foreground.ts";
import { createLauncher, type LaunchOptions } from "./launch.ts";
import { describe, logLine, paragraphs, seconds, summary } from "./report.ts";
import { type Job, markShown, type ShellSettings, type Status, type Supervisor, waitAtMost } from "./supervisor.ts";

const PROGRESS_INTERVAL_MS = 100;

export interface BashOptions extends ShellSettings, LaunchOptions {
  /** Called when a job has moved to the background. */
  onBackground?(): void;
}

/** Pi's `bash` with its description, schemas and renderers, run by the supervisor. */
export function bashTool(supervisor: Supervisor, options: BashOptions): ToolDefinition {
  const builtin = createBashToolDefinition(".");
  const launch = createLauncher(options);

  async function moveToBackground(job: Job): Promise<void> {
    await supervisor.moveToBackground(job, options.tailBytes);
    options.onBackground?.();
  }

  return defineTool({
    ...builtin,
    description: `${builtin.description} A long command may move to the background, which gives a job id for shell_status and shell_kill.`,
    parameters: Type.Object({
      ...builtin.parameters.properties,
      background: Type.Optional(
        Type.Boolean({
          description: "Return a job id at once. For servers, watchers and long builds; use instead of &",
        }),
      ),
    }),
    outputSchema: Type.Object({
      ...(builtin.outputSchema as Type.TObject).properties,
      exit_code: Type.Optional(Type.Number({ description: "Missing if the command moved to the background" })),
      job_id: Type.Optional(Type.String({ description: "Set if the command, or what it started, runs on as a job" })),
    }),
    async execute(_id, params, signal, onUpdate, ctx) {
      const request = await launch(params, ctx);
      if (signal?.aborted) throw new Error("Command aborted");
      onUpdate?.({ content: [], details: undefined });
      const job = await supervisor.start(request);
      if (!params.background || signal?.aborted) {
        await streamOutput(job, ctx.mode === "tui" ? options.autoBackgroundMs : Infinity, signal, onUpdate);
        const status = job.status();
        if (!status.running) return finalResult(job, params.timeout).finally(() => job.releaseOutput());
        if (status.shellExitedAfterMs !== undefined) {
          // The result comes first, while the job's memory still holds the whole output.
          const result = await finalResult(job, params.timeout);
          markShown(job, status);
          await moveToBackground(job);
          return withLeftovers(result, job.status(), ctx);
        }
      }
      await moveToBackground(job);
      return backgroundResult(job, options.tailBytes, ctx);
    },
  });
}

/** Streams the job's output until the command ends or `limitMs` has passed. An abort kills it. */
async function streamOutput(
  job: Job,
  limitMs: number,
  signal: AbortSignal | undefined,
  onUpdate: ((update: BashResult) => void) | undefined,
): Promise<void> {
  let shownBytes = 0;
  const ticker = setInterval(() => {
    const { totalBytes } = job.tail(0);
    if (totalBytes > shownBytes) onUpdate?.(progress(job));
    shownBytes = totalBytes;
  }, PROGRESS_INTERVAL_MS);
  await waitAtMost(job.resultReady(), limitMs, signal);
  clearInterval(ticker);
  if (signal?.aborted) {
    job.abort();
    await job.ended();
  }
}

function backgroundResult(job: Job, tailBytes: number, ctx: ExtensionContext): BashResult {
  const status = job.status();
  const { id = "", durationMs } = status;
  const { text, clipped } = job.tail(tailBytes);
  const collect = `shell_status {"id": "${id}", "wait": SECONDS}`;
  const next = ctx.hasUI
    ? `You will be told when it ends, so do not poll; to block on it, call ${collect}.`
    : `It is stopped when this run ends: collect it in this turn with ${collect}.`;
  const heading = `Running in the background as ${id}. ${next}`;
  return {
    content: [{ type: "text", text: describe(job, tailBytes, status, heading) }],
    details: { jobs: [summary(status)] },
    structuredContent: { output: text, truncated: clipped, job_id: id, wall_time_seconds: seconds(durationMs) },
  };
}

/** Adds to a finished command's result that what it started is now a job. */
function withLeftovers(result: BashResult, status: Status, ctx: ExtensionContext): BashResult {
  const { id = "" } = status;
  const sentences = [`The command left processes running, as background job ${id}.`];
  if (!ctx.hasUI) sentences.push("Unless detached (nohup, or output redirected), they stop when this run ends.");
  else if (!status.onlyDaemonsLeft) sentences.push("You will be told when they end.");
  const note = `[${sentences.join(" ")} ${logLine(status)}]`;
  return {
    ...result,
    content: result.content.map((part) =>
      part.type === "text" ? { ...part, text: paragraphs(part.text, note) } : part,
    ),
    details: { ...result.details, jobs: [summary(status)] },
    structuredContent: { ...(result.structuredContent as object), job_id: id },
  };
}
