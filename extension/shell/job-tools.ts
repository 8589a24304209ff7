import { defineTool, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { describe, headline, type Summary, summary } from "./report.ts";
import {
  findJob,
  type Job,
  markShown,
  type ShellSettings,
  type Supervisor,
  statuses,
  waitAtMost,
} from "./supervisor.ts";

const jobId = Type.String({ description: "Job id, such as bg-1" });

export function statusTool(supervisor: Supervisor, { tailBytes }: ShellSettings) {
  return defineTool({
    name: "shell_status",
    label: "shell_status",
    description: "State, exit code, latest output and log path of a background job. With no id, lists all jobs.",
    promptSnippet: "Check or wait for background shell jobs",
    annotations: { readOnlyHint: true },
    parameters: Type.Object({
      id: Type.Optional(jobId),
      wait: Type.Optional(
        Type.Number({ minimum: 0, description: "Block up to this many seconds until it ends (with no id, any job)" }),
      ),
    }),
    async execute(_id, { id, wait }, signal, _onUpdate, ctx) {
      const job = id ? requireJob(supervisor, id) : undefined;
      const running = (job ? [job] : supervisor.backgroundJobs()).filter((job) => job.status().running);
      if (wait && running.length > 0) {
        const conversation = ctx.sessionManager.getSessionId();
        // A shell's exit is reported only to its own conversation, so it would end another's every wait.
        const results = running.map((job) =>
          job.status().conversation === conversation ? job.resultReady() : job.ended(),
        );
        await waitAtMost(Promise.race(results), wait * 1000, signal);
      }
      if (job) return collect(supervisor, job, tailBytes, ctx);
      const all = statuses(supervisor);
      return reply(all.map(headline).join("\n") || "No background jobs.", all.map(summary));
    },
  });
}

export function killTool(supervisor: Supervisor, { tailBytes, killGraceMs }: ShellSettings) {
  return defineTool({
    name: "shell_kill",
    label: "shell_kill",
    description: "Stop a background job and every process that it started. Returns once they are gone.",
    promptSnippet: "Stop a background shell job",
    annotations: { destructiveHint: true, idempotentHint: true },
    parameters: Type.Object({ id: jobId }),
    async execute(_id, { id }, signal, _onUpdate, ctx) {
      const job = requireJob(supervisor, id);
      await waitAtMost(job.kill(killGraceMs), Infinity, signal);
      return collect(supervisor, job, tailBytes, ctx);
    },
  });
}

function requireJob(supervisor: Supervisor, id: string): Job {
  const job = findJob(supervisor, id);
  if (job) return job;
  const known = statuses(supervisor).map((status) => status.id);
  throw new Error(`No job ${id}. ${known.length > 0 ? `Jobs: ${known.join(", ")}.` : "There are no background jobs."}`);
}

/** A result that its own conversation has read is not delivered to it again. */
function collect(supervisor: Supervisor, job: Job, tailBytes: number, ctx: ExtensionContext) {
  const status = job.status();
  const conversation = ctx.sessionManager.getSessionId();
  if (status.conversation === conversation) markShown(job, status);
  if (status.logPath) supervisor.allowReading(conversation, status.logPath);
  return reply(describe(job, tailBytes, status), [summary(status)]);
}

const reply = (text: string, jobs: Summary[]) => ({
  content: [{ type: "text" as const, text }],
  details: { jobs },
});
