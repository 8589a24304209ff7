import {
  DEFAULT_MAX_BYTES,
  type ExtensionAPI,
  type ExtensionContext,
  type TurnEndEvent,
  type TurnEndEventResult,
} from "@earendil-works/pi-coding-agent";
import { describe, paragraphs, type Summary, summary } from "./report.ts";
import { type Job, markShown, type Status, type Supervisor } from "./supervisor.ts";

export const MESSAGE_TYPE = "shell-bg";

export interface DeliveryDetails {
  jobs: Summary[];
}

/** A job, and the status that is to be reported. The job may move on meanwhile. */
export interface OwedResult {
  job: Job;
  status: Status;
}

/** The results that this conversation has yet to hear. */
export function owedResults(supervisor: Supervisor, ctx: ExtensionContext): OwedResult[] {
  const current = ctx.sessionManager.getSessionId();
  return supervisor
    .backgroundJobs()
    .map((job) => ({ job, status: job.status() }))
    .filter(({ status }) => status.hasUnreportedResult && status.conversation === current);
}

/**
 * Adds the results to the conversation between two model requests of the run in progress. They are not
 * queued as a steering message, which cannot be taken back if the model collects the job first, and is lost
 * if the user aborts.
 */
export function deliverInRun(
  event: TurnEndEvent,
  owed: OwedResult[],
  tailBytes: number,
): TurnEndEventResult | undefined {
  if (owed.length === 0) return undefined;
  const entries = [...event.entries, { type: "custom_message" as const, ...messageOf(owed, tailBytes) }];
  for (const { job, status } of owed) markShown(job, status);
  return { entries, continue: event.continue || owed.some(needsAnswer) };
}

/** Sends the results while the agent is idle, and starts a turn if `mayWake`. */
export function deliverWhenIdle(pi: ExtensionAPI, owed: OwedResult[], tailBytes: number, mayWake: boolean): void {
  if (owed.length === 0) return;
  pi.sendMessage(messageOf(owed, tailBytes), { deliverAs: "followUp", triggerTurn: mayWake && owed.some(needsAnswer) });
  for (const { job, status } of owed) markShown(job, status);
}

/** A compiler's daemon that exits hours after its build is not worth a turn. */
function needsAnswer({ status }: OwedResult): boolean {
  return !status.onlyDaemonsLeft;
}

function messageOf(owed: OwedResult[], tailBytes: number) {
  // Together they carry no more output than one `bash` result.
  const share = Math.min(tailBytes, Math.floor(DEFAULT_MAX_BYTES / owed.length));
  const reports = owed.map(({ job, status }) => `Background job ${describe(job, share, status)}`);
  const details: DeliveryDetails = { jobs: owed.map(({ status }) => summary(status)) };
  return { customType: MESSAGE_TYPE, content: paragraphs(...reports), display: true, details };
}
