import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { onConversationStart } from "./conversations.ts";
import { printableLines } from "./printable.ts";

/** Tells the user. Without a UI it goes to standard error, as standard output is Pi's. */
export function notify(
  ctx: Pick<ExtensionContext, "ui" | "hasUI">,
  message: string,
  level: "info" | "warning" | "error" = "info",
): void {
  const text = printableLines(message).join("\n");
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else console.error(text);
}

// Pi gives each entry its own copy of this module, so what has been said is kept where both see it.
const shared = globalThis as { signalGrepWarned?: Set<string> };

/** Shows each warning when a conversation starts: once, even if both of the package's entries ask. */
export function warnAtStart(pi: ExtensionAPI, warnings: string[]): void {
  onConversationStart(pi, (ctx) => {
    shared.signalGrepWarned ??= new Set();
    for (const warning of warnings) {
      if (!shared.signalGrepWarned.has(warning)) notify(ctx, warning, "warning");
      shared.signalGrepWarned.add(warning);
    }
  });
  pi.on("session_shutdown", () => shared.signalGrepWarned?.clear());
}

/** Labels and values in two aligned columns. */
export function table(rows: [label: string, value: string][]): string {
  const width = Math.max(...rows.map(([label]) => visibleWidth(label)));
  return rows.map(([label, value]) => `  ${label}${" ".repeat(width - visibleWidth(label))}  ${value}`).join("\n");
}
