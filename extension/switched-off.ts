// Which of our tools the user has switched off, kept with the conversation. Pi's own record cannot say: a tool is also
// absent from it when the settings chose another one, or before Signal Grep was installed.
import { isDeepStrictEqual } from "node:util";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const ENTRY_TYPE = "signal-grep-tools-off";

/** The names, at the current point of the conversation. */
export function switchedOff(ctx: ExtensionContext): string[] {
  const entry = ctx.sessionManager
    .getBranch()
    .findLast((each) => each.type === "custom" && each.customType === ENTRY_TYPE);
  return entry?.type === "custom" && Array.isArray(entry.data) ? entry.data : [];
}

/** Writes only a change, so most conversations hold no such entry. */
export function recordSwitchedOff(pi: ExtensionAPI, ctx: ExtensionContext, names: string[]): void {
  if (!isDeepStrictEqual(names, switchedOff(ctx))) pi.appendEntry(ENTRY_TYPE, names);
}
