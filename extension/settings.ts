// The settings file as Pi's users have it: in Pi's agent directory, with warnings in their language.
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { readSettings, writeSettings } from "../tools/index.js";
import type { Settings } from "../tools/settings/schema.js";

export type { Settings };

/** New values for the settings that commands change. */
export type Switches = Partial<
  Record<"overrideBuiltinGrep" | "diet" | "startMetricsOnNextLoad" | "shellBg.enabled", boolean>
>;

export const settingsPath = (): string => join(getAgentDir(), "signal-grep.json");

export const loadSettings = (file = settingsPath()) => readSettings(file);

export const saveSettings = (changes: Switches, file = settingsPath()) => writeSettings(file, changes);
