import { DEFAULT_MAX_BYTES, type ExtensionAPI, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { describe, paragraphs, type Summary, summary } from "./report.ts";
import type { Job, Supervisor } from "./supervisor.ts";

export const MESSAGE_TYPE = "shell-bg";

export interface DeliveryDetails {
  jobs: Summary[];
}

/** The ended jobs whose results this conversation is still owed. */
export function owedJobs(supervisor: Supervisor, ctx: ExtensionContext): Job[] {
  const current = ctx.sessionManager.getSessionId();
  return supervisor.backgroundJobs().filter((job) => {
    const { running, reported, conversation } = job.status();
    return !running && !reported && conversation === current;
  });
}

/**
 * Sends the jobs' results as one message. Call it only while the agent is idle: a message queued behind a
 * running turn cannot be taken back if the model then collects the job, and is lost if the user aborts.
 */
export function deliver(pi: ExtensionAPI, jobs: Job[], tailBytes: number, triggerTurn: boolean): void {
  if (jobs.length === 0) return;
  // Together they carry no more output than one `bash` result.
  const share = Math.min(tailBytes, Math.floor(DEFAULT_MAX_BYTES / jobs.length));
  const reports = jobs.map((job) => `Background job ${describe(job, share, job.status())}`);
  const details: DeliveryDetails = { jobs: jobs.map((job) => summary(job.status())) };
  pi.sendMessage(
    { customType: MESSAGE_TYPE, content: paragraphs(...reports), display: true, details },
    { deliverAs: "followUp", triggerTurn },
  );
  for (const job of jobs) job.markReported();
}
