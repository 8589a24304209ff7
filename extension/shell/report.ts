// What the model reads about background jobs.
import { constants } from "node:os";
import { truncateLine } from "@earendil-works/pi-coding-agent";
import type { Job, Status } from "./supervisor.ts";

const COMMAND_CHARACTERS = 200;

export const seconds = (ms: number): number => Math.round(ms / 100) / 10;

export const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n\n");

export const signalName = (signal: number): string =>
  Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? `signal ${signal}`;

/** What is stored with the conversation, for views and other extensions. */
export type Summary = ReturnType<typeof summary>;

export function summary({ id, command, running, durationMs, exitCode, signal, stoppedBy, logPath }: Status) {
  const oneLine = truncateLine(command.trim().split(/\r?\n/).join(" ⏎ "), COMMAND_CHARACTERS).text;
  return { id, command: oneLine, running, durationMs, exitCode, signal, stoppedBy, logPath };
}

/** One line: the id, the state, the duration and the command. */
export function headline(status: Status): string {
  const { id, running, durationMs, command } = summary(status);
  return `${id} ${state(status)} ${running ? "for" : "after"} ${seconds(durationMs)}s: ${command}`;
}

/** A heading, the log's path and the latest output. */
export function describe(job: Job, tailBytes: number, status: Status, heading = headline(status)): string {
  const { text, clipped } = job.tail(tailBytes);
  const output = text ? `${clipped ? "Latest output" : "Output"}:\n${text}` : "(no output)";
  return [heading, shellLine(status), logLine(status), ...caveats(status), output].filter(Boolean).join("\n");
}

/** What makes a result less than it seems. */
export function caveats({ outputCut, survivors }: Status): string[] {
  const notes = [];
  if (outputCut)
    notes.push("[A process left running was still printing. Its later output is lost: redirect it to a file.]");
  if (survivors) notes.push("[Some of the command's processes may still be running: they could not be killed.]");
  return notes;
}

/** For a job that outlived its shell. The system tells only a parent how a process ended. */
function shellLine(status: Status): string | undefined {
  if (status.shellExitedAfterMs === undefined) return undefined;
  const ended = `The command itself ended after ${seconds(status.shellExitedAfterMs)}s (${shellExit(status) ?? "status unknown"})`;
  if (status.running) return `${ended}; processes that it started are still running.`;
  return `${ended}; the exit codes of the processes that outlived it are unknown.`;
}

function shellExit({ exitCode, signal }: Status): string | undefined {
  if (signal !== undefined) return signalName(signal);
  return exitCode === undefined ? undefined : `exit code ${exitCode}`;
}

function state(status: Status): string {
  const { running, stoppedBy, leftRunning, shellExitedAfterMs } = status;
  if (running) return "running";
  if (leftRunning) return "left running when Pi quit";
  const how = shellExit(status);
  if (!stoppedBy) return `finished (${how || "status unknown"})`;
  const why = { timeout: "timed out", abort: "aborted", kill: "killed", quit: "stopped when Pi quit" }[stoppedBy];
  // A shell that had already exited says nothing of how the stop went.
  return how && shellExitedAfterMs === undefined ? `${why} (${how})` : why;
}

export function logLine({ logPath, logError, logHasGap }: Status): string {
  if (!logPath) return `No log could be saved: ${logError}`;
  if (logError) return `Log (incomplete: ${logError}): ${logPath}`;
  return `Log${logHasGap ? " (middle omitted)" : ""}: ${logPath}`;
}
