// A foreground command's result, in the form of Pi's own `bash`. Pi builds it from a stream of every byte;
// here only the ends and the totals leave Rust. The tests compare the two.
import { unlink } from "node:fs/promises";
import {
  type AgentToolResult,
  type BashToolDetails,
  DEFAULT_MAX_BYTES,
  DEFAULT_MAX_LINES,
  formatSize,
  type TruncationResult,
  truncateTail,
} from "@earendil-works/pi-coding-agent";
import { caveats, paragraphs, type Summary, seconds } from "./report.ts";
import type { Job, Status } from "./supervisor.ts";

export type BashResult = AgentToolResult<(BashToolDetails & { jobs?: Summary[] }) | undefined>;

/** Once it has more output than this, Pi drops the start, and with it the rest of the line that it cut. */
const RETAINED_BYTES = 4 * DEFAULT_MAX_BYTES;
const SIGNAL_EXIT_BASE = 128;

export function progress(job: Job): BashResult {
  const { truncation } = shownOutput(job);
  return {
    content: [{ type: "text", text: truncation.content }],
    details: truncation.truncated ? { truncation, ...logDetails(job.status()) } : undefined,
  };
}

/** Throws for a timeout or an abort, as Pi does. */
export async function finalResult(job: Job, timeout: number | undefined): Promise<BashResult> {
  const { truncation, lastLineBytes } = shownOutput(job);
  if (truncation.truncated) await job.startLog();
  const status = job.status();
  // The result names no broken log, so it would only keep a full disk full.
  if (status.logError && status.logPath) await unlink(status.logPath).catch(() => {});
  const details = truncation.truncated ? { truncation, ...logDetails(status) } : undefined;
  const notice = details && `[${shownRange(truncation, lastLineBytes)}. ${whereTheRestIs(status)}]`;
  const text = (ifEmpty: string, outcome?: string) =>
    paragraphs(truncation.content || ifEmpty, notice, ...caveats(status), outcome);
  if (status.stoppedBy) {
    const outcome = status.stoppedBy === "timeout" ? `Command timed out after ${timeout} seconds` : "Command aborted";
    throw new Error(text("", outcome));
  }

  const code = exitCode(status);
  const whole = job.bothEnds();
  const { fullOutputPath, fullOutputError } = whole.clipped ? logDetails(status) : {};
  return {
    content: [{ type: "text", text: text("(no output)", code === 0 ? undefined : `Command exited with code ${code}`) }],
    details,
    structuredContent: {
      output: whole.text,
      truncated: whole.clipped,
      ...(fullOutputPath && { full_output_path: fullOutputPath }),
      ...(fullOutputError && { full_output_error: fullOutputError }),
      exit_code: code,
      wall_time_seconds: seconds(status.durationMs),
    },
    ...(code !== 0 && { isError: true }),
  };
}

function shownOutput(job: Job): { truncation: TruncationResult; lastLineBytes: number } {
  const { text, totalBytes, totalLines, lastLineBytes } = job.tail(RETAINED_BYTES);
  const tail = truncateTail(totalBytes > RETAINED_BYTES ? withoutCutLine(text) : text);
  const truncated = totalLines > DEFAULT_MAX_LINES || totalBytes > DEFAULT_MAX_BYTES;
  const truncatedBy = truncated ? (tail.truncatedBy ?? "bytes") : null;
  return { truncation: { ...tail, truncated, truncatedBy, totalLines, totalBytes }, lastLineBytes };
}

/** The cut line stays if nothing else would be shown. */
function withoutCutLine(text: string): string {
  const retained = Buffer.from(text).subarray(-RETAINED_BYTES);
  const wholeLines = retained.subarray(retained.indexOf("\n") + 1).toString();
  return wholeLines.trim() ? wholeLines : text;
}

function shownRange(truncation: TruncationResult, lastLineBytes: number): string {
  const { totalLines, outputLines, outputBytes, maxBytes } = truncation;
  const first = totalLines - outputLines + 1;
  if (truncation.lastLinePartial) {
    return `Showing last ${formatSize(outputBytes)} of line ${first} (line is ${formatSize(lastLineBytes)})`;
  }
  const limit = truncation.truncatedBy === "bytes" ? ` (${formatSize(maxBytes)} limit)` : "";
  return `Showing lines ${first}-${totalLines} of ${totalLines}${limit}`;
}

function whereTheRestIs({ logPath, logError, logHasGap }: Status): string {
  if (logError) return `Could not save the full output: ${logError}`;
  return `${logHasGap ? "Start and end of the output" : "Full output"}: ${logPath}`;
}

const logDetails = ({ logPath, logError }: Status): BashToolDetails =>
  logError ? { fullOutputError: logError } : { fullOutputPath: logPath };

const exitCode = (status: Status): number =>
  status.exitCode ?? (status.signal === undefined ? 1 : SIGNAL_EXIT_BASE + status.signal);
