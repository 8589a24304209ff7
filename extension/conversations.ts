// The conversations that are open in this process: several, when it runs subagents or embeds Pi.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

// Pi gives each entry, and each reload, its own copy of this module.
const shared = globalThis as { signalGrepConversations?: Map<string, ExtensionContext | "reloading"> };
shared.signalGrepConversations ??= new Map();
const open = shared.signalGrepConversations;

/** A program that embeds Pi need not call `bindExtensions`, and then its first prompt is the only sign of a start. */
export function onConversationStart(pi: ExtensionAPI, handler: (ctx: ExtensionContext) => void): void {
  let started = false;
  pi.on("session_start", (_event, ctx) => {
    started = true;
    handler(ctx);
  });
  pi.on("before_agent_start", (_event, ctx) => {
    if (!started) handler(ctx);
    started = true;
  });
}

/**
 * Counts this conversation as open from its start to its shutdown, and across a reload. Either entry may be loaded
 * alone, so each calls this, before it registers a handler that asks `openConversations`.
 */
export function trackConversation(pi: ExtensionAPI): void {
  onConversationStart(pi, (ctx) => {
    open.set(ctx.sessionManager.getSessionId(), ctx);
  });
  pi.on("session_shutdown", ({ reason }, ctx) => {
    const id = ctx.sessionManager.getSessionId();
    if (reason === "reload") open.set(id, "reloading");
    else open.delete(id);
  });
}

export function openConversations(): number {
  for (const [id, ctx] of open) if (ctx !== "reloading" && isDisposed(ctx)) open.delete(id);
  return open.size;
}

/** A program that embeds Pi can dispose of a conversation with no shutdown event, and then `ctx` throws. */
function isDisposed(ctx: ExtensionContext): boolean {
  try {
    ctx.isIdle();
    return false;
  } catch {
    return true;
  }
}
