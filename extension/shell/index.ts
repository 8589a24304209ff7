// The background shell: the package's second Pi extension. `docs/shell.md` is its manual.
import { type ExtensionAPI, SettingsManager } from "@earendil-works/pi-coding-agent";
import { reasonOf } from "../../tools/errors.js";
import { loadAddon } from "../addon.ts";
import { trackConversation } from "../conversations.ts";
import { notify, warnAtStart } from "../notices.ts";
import { loadSettings } from "../settings.ts";
import { bashTool } from "./bash.ts";
import { registerCommand } from "./command.ts";
import { MESSAGE_TYPE } from "./delivery.ts";
import { killTool, statusTool } from "./job-tools.ts";
import { jobLogRoot } from "./log-root.ts";
import { shellMessages } from "./messages.ts";
import { Monitor } from "./monitor.ts";
import { logsNamedIn } from "./readable-logs.ts";
import {
  ensureSupervisor,
  existingSupervisor,
  killOnInterrupt,
  quit,
  type ShellSettings,
  type Supervisor,
} from "./supervisor.ts";
import { deliveryView } from "./views.ts";

const TOOL_NAMES = ["bash", "shell_status", "shell_kill"];

export default function backgroundShell(pi: ExtensionAPI): void {
  const { settings: all, warnings } = loadSettings();
  const settings = all.shellBg;
  const words = shellMessages(all.locale);
  let monitor: Monitor | undefined;
  let stopListening: (() => void) | undefined;
  let registered = false;

  const conflict = () => {
    const foreign = pi.getAllTools().filter(({ sourceInfo }) => !registered && sourceInfo.source !== "builtin");
    const taken = foreign.find(({ name }) => TOOL_NAMES.includes(name));
    return taken && words.toolTaken(taken.name, taken.sourceInfo.path);
  };
  warnAtStart(pi, warnings);
  registerCommand(pi, settings, words, conflict);
  pi.registerMessageRenderer(MESSAGE_TYPE, deliveryView(words));

  // Jobs started before `/shell-bg off` are still shown, delivered and stopped.
  const addon = settings.enabled ? loadAddon(pi, all.locale) : undefined;
  const supervisor = addon ? ensureSupervisor(addon) : existingSupervisor();
  if (!supervisor) return;

  trackConversation(pi);
  pi.on("session_start", async (_event, ctx) => {
    const conversation = ctx.sessionManager.getSessionId();
    if (ctx.mode !== "tui") stopListening ??= killOnInterrupt(supervisor);
    await supervisor
      .recover(jobLogRoot(), conversation, ctx.cwd, settings.tailBytes)
      .catch((error) => notify(ctx, words.notRecovered(reasonOf(error)), "warning"));
    for (const log of logsNamedIn(ctx.sessionManager.getEntries())) supervisor.allowReading(conversation, log);
    monitor?.close();
    monitor = new Monitor(pi, ctx, supervisor, settings, words);
    monitor.watch();
  });

  // This event follows every extension's session_start, so a sandbox that replaces `bash` there is seen
  // and left in place.
  pi.on("resources_discover", (_event, ctx) => {
    if (!settings.enabled || registered) return;
    const refusal = conflict();
    if (refusal) return notify(ctx, refusal, "warning");
    registerTools(pi, supervisor, settings, () => monitor?.watch());
    registered = true;
  });

  pi.on("agent_settled", ({ aborted }) => monitor?.agentSettled(aborted));

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    const conversation = ctx.sessionManager.getSessionId();
    monitor?.close();
    if (reason === "quit") await quit(supervisor, conversation, settings.killGraceMs);
    stopListening?.();
  });
}

function registerTools(pi: ExtensionAPI, supervisor: Supervisor, settings: ShellSettings, onBackground: () => void) {
  const piSettings = SettingsManager.inMemory(pi.getSettings());
  const shell = { shellPath: piSettings.getShellPath(), commandPrefix: piSettings.getShellCommandPrefix() };
  // A user who has switched `bash` off gets none of the three.
  const defaultActive = pi.getActiveTools().includes("bash");
  pi.registerTool({ ...bashTool(supervisor, { ...settings, ...shell, onBackground }), defaultActive });
  pi.registerTool({ ...statusTool(supervisor, settings), defaultActive });
  pi.registerTool({ ...killTool(supervisor, settings), defaultActive });
}
