import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { reasonOf } from "../../tools/errors.js";
import type { Addon } from "../addon.ts";
import type { Messages } from "../locales/index.ts";
import { notify } from "../notices.ts";
import type { Settings } from "../settings.ts";
import type { Toolset } from "../toolset.ts";

/** The extension as it was loaded. A changed setting takes effect through a reload, which makes a new one. */
export interface LoadedExtension {
  pi: ExtensionAPI;
  addon: Addon;
  settings: Settings;
  tools: Toolset;
  words: Messages;
}

type Action = (ctx: ExtensionCommandContext) => void | Promise<void>;

const ACTIONS = ["on", "off", "status"] as const;

/** Registers `/name on|off|status`. What an action throws is shown to the user. */
export function registerSwitch(
  { pi, words }: LoadedExtension,
  name: string,
  description: string,
  actions: Record<(typeof ACTIONS)[number], Action>,
): void {
  pi.registerCommand(name, {
    description,
    getArgumentCompletions: (prefix) =>
      ACTIONS.filter((action) => action.startsWith(prefix) && action !== prefix).map((value) => ({
        value,
        label: value,
      })),
    async handler(argument, ctx) {
      const action = ACTIONS.find((action) => action === (argument.trim().toLowerCase() || "status"));
      if (!action) return notify(ctx, words.commands.usage(name), "warning");
      try {
        await actions[action](ctx);
      } catch (error) {
        notify(ctx, reasonOf(error), "error");
      }
    },
  });
}
