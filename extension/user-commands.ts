// Whether one of the user's `!` commands may be running. Pi says when one starts, and records it once it has ended.
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";

interface UserCommand {
  command: string;
  startedAt: number;
}

// A command outlives /reload.
const shared = globalThis as { signalGrepUserCommands?: Set<UserCommand> };
shared.signalGrepUserCommands ??= new Set();
const unrecorded = shared.signalGrepUserCommands;

export function trackUserCommands(pi: ExtensionAPI): void {
  pi.on("user_bash", ({ command }) => {
    unrecorded.add({ command, startedAt: Date.now() });
  });
  // Its record will not be in the next conversation.
  pi.on("session_shutdown", (_event, ctx) => forgetEnded(ctx));
}

export function userCommandMayRun(ctx: ExtensionContext): boolean {
  forgetEnded(ctx);
  return unrecorded.size > 0;
}

function forgetEnded(ctx: ExtensionContext): void {
  for (const started of unrecorded) {
    if (ctx.sessionManager.getEntries().some((entry) => isRecordOf(started, entry))) unrecorded.delete(started);
  }
}

const isRecordOf = ({ command, startedAt }: UserCommand, entry: SessionEntry): boolean =>
  entry.type === "message" &&
  entry.message.role === "bashExecution" &&
  entry.message.command === command &&
  entry.message.timestamp >= startedAt;
