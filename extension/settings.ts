// The settings file as Pi's users have it: in Pi's agent directory, with warnings in their language.
import { join } from "node:path";
import { type ExtensionCommandContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { readSettings, writeSettings } from "../tools/index.js";
import type { Settings } from "../tools/settings/schema.js";
import { notify } from "./notices.ts";

export type { Settings };

/** New values for the settings that commands change. */
export type Switches = Partial<
  Record<"overrideBuiltinGrep" | "diet" | "startMetricsOnNextLoad" | "shellBg.enabled", boolean>
>;

export const settingsPath = (): string => join(getAgentDir(), "signal-grep.json");

export const loadSettings = (file = settingsPath()) => readSettings(file);

export const saveSettings = (changes: Switches, file = settingsPath()) => writeSettings(file, changes);

export async function saveAndReload(ctx: ExtensionCommandContext, changes: Switches, message: string): Promise<void> {
  // Pi refuses to reload during a reply.
  await ctx.waitForIdle();
  saveSettings(changes);
  // The reload wipes earlier notices and retires `ctx`, but the screen stays the same.
  const { ui, hasUI } = ctx;
  await ctx.reload();
  notify({ ui, hasUI }, message);
}
