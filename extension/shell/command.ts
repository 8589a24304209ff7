import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { reasonOf } from "../../tools/errors.js";
import { notify } from "../notices.ts";
import { saveAndReload } from "../settings.ts";
import type { Messages } from "./messages.ts";
import { summary } from "./report.ts";
import { existingSupervisor, findJob, type ShellSettings, statuses } from "./supervisor.ts";
import { jobLine } from "./views.ts";

/** `conflict` says why the tools cannot be registered, if they cannot. */
export function registerCommand(
  pi: ExtensionAPI,
  settings: ShellSettings,
  words: Messages,
  conflict: () => string | undefined,
): void {
  function list(ctx: ExtensionCommandContext): void {
    const jobs = statuses(existingSupervisor()).map((status) => jobLine(summary(status), words));
    const state = settings.enabled ? (conflict() ?? words.isOn) : words.isOff;
    notify(ctx, [state, ...(jobs.length > 0 ? jobs : [words.noJobs])].join("\n"));
  }

  async function kill(id: string, ctx: ExtensionCommandContext): Promise<void> {
    const job = findJob(existingSupervisor(), id);
    if (!job) return notify(ctx, words.noSuchJob(id), "error");
    await job.kill(settings.killGraceMs);
    const status = job.status();
    const line = jobLine(summary(status), words);
    notify(ctx, status.survivors ? `${line}\n${words.survivors}` : line, status.survivors ? "warning" : "info");
  }

  async function turn(enabled: boolean, ctx: ExtensionCommandContext): Promise<void> {
    if (!ctx.isIdle()) return notify(ctx, words.busy, "error");
    const refusal = enabled ? conflict() : undefined;
    if (refusal) return notify(ctx, refusal, "error");
    const message = enabled ? words.isOn : words.isOff;
    await saveAndReload(ctx, { "shellBg.enabled": enabled }, message).catch((error) =>
      notify(ctx, reasonOf(error), "error"),
    );
  }

  pi.registerCommand("shell-bg", {
    description: words.description,
    getArgumentCompletions(prefix) {
      const running = statuses(existingSupervisor()).filter((status) => status.running);
      const choices = ["list", ...running.map(({ id }) => `kill ${id}`), "on", "off"];
      // A complete argument gets no menu, so that Enter submits it.
      const open = choices.includes(prefix) ? [] : choices.filter((choice) => choice.startsWith(prefix));
      return open.map((value) => ({ value, label: value }));
    },
    async handler(args, ctx) {
      const [action, id, ...extra] = args.trim().split(/\s+/);
      if (action === "kill" && id && extra.length === 0) return kill(id, ctx);
      if (!id && (action === "on" || action === "off")) return turn(action === "on", ctx);
      if (!id && (action === "list" || !action)) return list(ctx);
      notify(ctx, words.usage, "error");
    },
  });
}
