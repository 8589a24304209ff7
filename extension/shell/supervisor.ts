import type { jobs } from "../../index.js";
import type { Addon } from "../addon.ts";
import { openConversations } from "../conversations.ts";
import type { Settings } from "../settings.ts";

export type Supervisor = jobs.Supervisor;
export type Job = jobs.Job;
export type Status = jobs.Status;
export type ShellSettings = Settings["shellBg"];

// /reload and /new evaluate this module again, and jobs must outlive both.
const shared = globalThis as { signalGrepSupervisor?: Supervisor };

/** The supervisor of this process, if the background shell has ever been on in it. */
export const existingSupervisor = (): Supervisor | undefined => shared.signalGrepSupervisor;

export function ensureSupervisor(addon: Addon): Supervisor {
  if (!shared.signalGrepSupervisor) {
    const supervisor = new addon.jobs.Supervisor();
    // Pi exits without a shutdown event after an uncaught exception or a repeated signal.
    process.once("exit", () => supervisor.killAll());
    shared.signalGrepSupervisor = supervisor;
  }
  return shared.signalGrepSupervisor;
}

/** The last conversation to quit stops every job; any other, only its own. */
export async function quit(supervisor: Supervisor, conversation: string, graceMs: number): Promise<void> {
  await supervisor.quit(graceMs, openConversations() > 0 ? conversation : undefined);
}

/** Ctrl-C ends a headless Pi with neither a shutdown nor an exit event. Returns a function that undoes this. */
export function killOnInterrupt(supervisor: Supervisor): () => void {
  const kill = () => {
    supervisor.killAll();
    // Listening took away the signal's default effect.
    if (process.listenerCount("SIGINT") === 0) process.kill(process.pid, "SIGINT");
  };
  process.prependOnceListener("SIGINT", kill);
  return () => process.off("SIGINT", kill);
}

export const statuses = (supervisor: Supervisor | undefined): Status[] =>
  supervisor?.backgroundJobs().map((job) => job.status()) ?? [];

/** Notes that the conversation has been shown `status`, so that its result is not delivered as well. */
export function markShown(job: Job, status: Status): void {
  if (!status.running) job.markReported();
  else if (status.shellExitedAfterMs !== undefined) job.markShellExitReported();
}

/** Takes `bg-1`, or just `1`. */
export function findJob(supervisor: Supervisor | undefined, id: string): Job | undefined {
  const wanted = id.trim().replace(/^(?=\d)/, "bg-");
  return supervisor?.backgroundJobs().find((job) => job.status().id === wanted);
}

/** The longest delay that a timer takes. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

/** Waits for `promise`, but no longer than `ms` and not past an abort. */
export async function waitAtMost(promise: Promise<unknown>, ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return;
  let giveUp = () => {};
  const limit = new Promise<void>((resolve) => {
    giveUp = () => resolve();
  });
  const timer = ms > MAX_DELAY_MS ? undefined : setTimeout(giveUp, ms);
  signal?.addEventListener("abort", giveUp);
  try {
    await Promise.race([promise, limit]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}
