// The commands that choose the content-search tool.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { notify } from "../notices.ts";
import { type Switches, saveAndReload } from "../settings.ts";
import { type LoadedExtension, registerSwitch } from "./define.ts";

const CHOICES = {
  grep: { command: "signal-grep-override", setting: "overrideBuiltinGrep", excludes: "diet" },
  rg: { command: "signal-grep-diet", setting: "diet", excludes: "overrideBuiltinGrep" },
} as const;

/** Makes `tool` the content-search tool. Throws, having changed nothing, if its name is taken. */
export function switchTo(
  tool: "grep" | "rg",
  loaded: LoadedExtension,
  ctx: ExtensionCommandContext,
  also: Switches = {},
) {
  const rival = loaded.tools.rivalFor(tool);
  if (rival) throw new Error(loaded.words.commands.refused(tool, rival));
  const { setting, excludes } = CHOICES[tool];
  return saveAndReload(
    ctx,
    { [setting]: true, [excludes]: false, ...also },
    loaded.words.commands.switched(tool, true),
  );
}

export function registerToolCommands(loaded: LoadedExtension): void {
  const { settings, tools, words } = loaded;
  for (const tool of ["grep", "rg"] as const) {
    const { command, setting } = CHOICES[tool];
    registerSwitch(loaded, command, words.commands.describe[tool], {
      on: (ctx) => switchTo(tool, loaded, ctx),
      off: (ctx) => saveAndReload(ctx, { [setting]: false }, words.commands.switched(tool, false)),
      status: (ctx) => notify(ctx, words.commands.status(setting, settings[setting], tools.active())),
    });
  }
}
