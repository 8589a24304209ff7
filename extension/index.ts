// The search entry: tools, their views and the commands. Behaviour and the model's text come from the addon.
import { type ExtensionAPI, VERSION } from "@earendil-works/pi-coding-agent";
import { Engine } from "../tools/index.js";
import { type Addon, loadAddon } from "./addon.ts";
import { registerHealthCommands } from "./commands/health.ts";
import { registerMetricsCommand } from "./commands/metrics.ts";
import { registerToolCommands } from "./commands/tools.ts";
import { openConversations, trackConversation } from "./conversations.ts";
import { OLDEST_PI, piIsSupported } from "./host.ts";
import { messagesFor } from "./locales/index.ts";
import { metricsWindow } from "./metrics/window.ts";
import { warnAtStart } from "./notices.ts";
import { keepFieldsOptional } from "./optional-fields.ts";
import { dropShellRule } from "./prompt.ts";
import { loadSettings } from "./settings.ts";
import { Toolset } from "./toolset.ts";
import { renderersFor } from "./views/index.ts";

export default function signalGrep(pi: ExtensionAPI): void {
  const { settings, warnings } = loadSettings();
  const words = messagesFor(settings.locale);
  warnAtStart(pi, piIsSupported() ? warnings : [words.oldPi(VERSION, OLDEST_PI), ...warnings]);

  const addon = loadAddon(pi, settings.locale);
  if (!addon) return;

  const engine = new Engine(addon, settings.fsSearch, { meter: metricsWindow });
  const tools = new Toolset(pi, engine, settings, words);
  tools.offer();
  dropShellRule(pi);
  keepFieldsOptional(pi, (name) => tools.owns(name));
  if (piIsSupported())
    pi.registerToolRenderer((name, next) => (tools.draws(name) ? renderersFor(name, words) : next()));

  const loaded = { pi, addon, settings, tools, words };
  registerHealthCommands(loaded);
  registerToolCommands(loaded);
  registerMetricsCommand(loaded);
  cleanUpAtShutdown(pi, addon);
}

/** Drops snapshots and spill files once no conversation can name them. All conversations share the addon. */
function cleanUpAtShutdown(pi: ExtensionAPI, addon: Addon): void {
  trackConversation(pi);
  // A program that embeds Pi may end with no shutdown event.
  if (!process.listeners("exit").includes(addon.removeSpills)) process.on("exit", addon.removeSpills);
  pi.on("session_shutdown", () => {
    if (openConversations() > 0) return;
    addon.clear();
    addon.removeSpills();
  });
}
