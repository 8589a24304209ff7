// Which job logs a conversation's tools may read.
import { dirname, normalize } from "node:path";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { jobLogRoot } from "./log-root.ts";
import type { Summary } from "./report.ts";
import { existingSupervisor } from "./supervisor.ts";

/**
 * The conversation's own job directories, and the logs of other conversations that it has been told about.
 * This touches no file, and a path may have been removed since.
 */
export function conversationLogs(conversationId: string): string[] {
  return existingSupervisor()?.readableLogs(conversationId) ?? [];
}

/** The job logs that a conversation's history names. After a fork, they lie in the parent's directory. */
export function logsNamedIn(entries: SessionEntry[]): string[] {
  const root = jobLogRoot();
  return entries.flatMap((entry) => {
    const { fullOutputPath, jobs } = detailsOf(entry) ?? {};
    const paths = [fullOutputPath, ...(Array.isArray(jobs) ? jobs.map((job) => job?.logPath) : [])];
    return paths.filter((path): path is string => typeof path === "string" && isLogUnder(root, path));
  });
}

/** Any extension may have written these, so their shape is not to be relied on. */
type LogDetails = { fullOutputPath?: unknown; jobs?: (Summary | null)[] } | undefined;

function detailsOf(entry: SessionEntry): LogDetails {
  if (entry.type === "custom_message") return entry.details as LogDetails;
  if (entry.type === "message" && entry.message.role === "toolResult") return entry.message.details as LogDetails;
  return undefined;
}

const isLogUnder = (root: string, path: string): boolean =>
  path.endsWith(".log") && dirname(dirname(normalize(path))) === root;
