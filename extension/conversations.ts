// The conversations that are open in this process: several, when it runs subagents or embeds Pi.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

// Pi gives each entry, and each reload, its own copy of this module.
const shared = globalThis as { signalGrepConversations?: Set<string> };
shared.signalGrepConversations ??= new Set();
const open = shared.signalGrepConversations;

/**
 * Counts this conversation as open from its start to its shutdown, and across a reload. Either entry may be loaded
 * alone, so each calls this, before it registers a handler that asks `anyConversationIsOpen`.
 */
export function trackConversation(pi: ExtensionAPI): void {
  pi.on("session_start", (_event, ctx) => {
    open.add(ctx.sessionManager.getSessionId());
  });
  pi.on("session_shutdown", ({ reason }, ctx) => {
    if (reason !== "reload") open.delete(ctx.sessionManager.getSessionId());
  });
}

export const anyConversationIsOpen = (): boolean => open.size > 0;
