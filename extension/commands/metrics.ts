import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { reasonOf } from "../../tools/errors.js";
import { metricsReport, showMetrics } from "../metrics/report.ts";
import { closeMetrics, metricsWindow, openMetrics } from "../metrics/window.ts";
import { notify } from "../notices.ts";
import { saveSettings } from "../settings.ts";
import { type LoadedExtension, registerSwitch } from "./define.ts";
import { switchTo } from "./tools.ts";

export function registerMetricsCommand(loaded: LoadedExtension): void {
  const { pi, settings, tools, words } = loaded;
  const report = (heading: string) => {
    const window = metricsWindow();
    return window ? `${heading} ${metricsReport(window, words)}` : words.metrics.off;
  };

  registerSwitch(loaded, "signal-grep-metrics", words.commands.describe.metrics, {
    async on(ctx) {
      const overrides = settings.overrideBuiltinGrep && !settings.diet && !tools.rivalFor("grep");
      if (overrides) start(loaded, ctx);
      else await switchTo("grep", loaded, ctx, { startMetricsOnNextLoad: true });
    },
    off(ctx) {
      notify(ctx, report(words.metrics.stopped));
      closeMetrics();
      showMetrics(ctx, words);
    },
    status: (ctx) => notify(ctx, report(words.metrics.running)),
  });

  pi.on("session_start", (_event, ctx) => {
    if (!settings.startMetricsOnNextLoad) return showMetrics(ctx, words);
    start(loaded, ctx);
    try {
      saveSettings({ startMetricsOnNextLoad: false });
    } catch (error) {
      notify(ctx, reasonOf(error), "warning");
    }
  });

  pi.on("tool_execution_end", (_event, ctx) => {
    if (metricsWindow()) showMetrics(ctx, words);
  });
}

function start({ addon, words }: LoadedExtension, ctx: ExtensionContext): void {
  // A page of an earlier search would count on our side with nothing on Pi's.
  addon.clear();
  openMetrics();
  showMetrics(ctx, words);
  notify(ctx, words.metrics.started);
}
