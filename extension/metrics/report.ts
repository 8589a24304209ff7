import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { TextSize } from "../../index.js";
import type { Messages } from "../locales/index.ts";
import { table } from "../notices.ts";
import { type MetricsWindow, metricsWindow } from "./window.ts";

const tokensOf = ({ characters }: TextSize): number => Math.ceil(characters / 4);

const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function compare({ ours, baseline }: MetricsWindow) {
  const saved = tokensOf(baseline) - tokensOf(ours);
  const percent = tokensOf(baseline) === 0 ? 0 : Math.round((100 * Math.abs(saved)) / tokensOf(baseline));
  return { increased: saved < 0, tokens: Math.abs(saved), percent };
}

/** Draws the three cards in the status line, or removes them if metrics are off. */
export function showMetrics(ctx: ExtensionContext, { metrics: words }: Messages): void {
  if (ctx.mode !== "tui") return;
  const window = metricsWindow();
  const cards = (open: MetricsWindow) => {
    const { theme } = ctx.ui;
    const { increased, tokens, percent } = compare(open);
    return [
      theme.fg("accent", `[Signal ${short.format(tokensOf(open.ours))}]`),
      theme.fg("dim", `[Pi ${short.format(tokensOf(open.baseline))}]`),
      theme.fg(increased ? "error" : "success", `[${increased ? "↑" : "↓"}${short.format(tokens)} ${percent}%]`),
      theme.fg("dim", words.unit),
    ].join(" ");
  };
  ctx.ui.setStatus("signal-grep-metrics", window && cards(window));
}

export function metricsReport(window: MetricsWindow, { metrics: words }: Messages): string {
  const { ours, baseline, searches, pages } = window;
  const { increased, tokens, percent } = compare(window);
  const rows = table([
    ["Signal Grep", words.size(tokensOf(ours), ours.bytes)],
    [words.baseline, words.size(tokensOf(baseline), baseline.bytes)],
    [increased ? words.added : words.saved, words.difference(tokens, percent)],
  ]);
  return [words.counted(searches, pages), rows, words.scope].join("\n");
}
