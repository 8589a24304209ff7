import { stripVTControlCharacters } from "node:util";
import type { ExtensionUIContext, MessageRenderer, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import { printable, printableLines } from "../printable.ts";
import type { DeliveryDetails } from "./delivery.ts";
import type { Messages } from "./messages.ts";
import { type Summary, signalName, summary } from "./report.ts";
import type { Status } from "./supervisor.ts";

const WIDGET_KEY = "shell-bg";
const WIDGET_JOBS = 5;

/** One job for people: `bg-1  running  1:05  make`. */
export function jobLine(job: Summary, words: Messages): string {
  return printable([job.id, stateOf(job, words), clock(job.durationMs), job.command].join("  "));
}

/** The running jobs above the editor; nothing when there are none. */
export class JobWidget {
  readonly #ui: ExtensionUIContext;
  readonly #words: Messages;
  #shown = "";

  constructor(ui: ExtensionUIContext, words: Messages) {
    this.#ui = ui;
    this.#words = words;
  }

  show(running: Status[]): void {
    const lines = running.slice(0, WIDGET_JOBS).map((status) => `● ${jobLine(summary(status), this.#words)}`);
    if (running.length > WIDGET_JOBS) lines.push(this.#words.more(running.length - WIDGET_JOBS));
    if (lines.join("\n") === this.#shown) return;
    this.#shown = lines.join("\n");
    const draw = (_tui: unknown, theme: Theme) => clipped(lines.map((line) => theme.fg("muted", line)));
    this.#ui.setWidget(WIDGET_KEY, lines.length > 0 ? draw : undefined);
  }
}

/** A line for each job; expanded, what the model was told. Pi's default would render output as Markdown. */
export function deliveryView(words: Messages): MessageRenderer<DeliveryDetails> {
  return ({ content, details }, { expanded }, theme) => {
    if (expanded || !Array.isArray(details?.jobs)) {
      const lines = printableLines(stripVTControlCharacters(String(content)));
      return new Text(lines.map((line) => theme.fg("toolOutput", line)).join("\n"), 1, 0);
    }
    const succeeded = (job: Summary) => job.exitCode === 0 && !job.stoppedBy;
    return clipped(details.jobs.map((job) => theme.fg(succeeded(job) ? "success" : "error", jobLine(job, words))));
  };
}

const clipped = (lines: string[]): Component => ({
  render: (width) => lines.map((line) => truncateToWidth(` ${line}`, width, "…")),
  invalidate() {},
});

function stateOf({ running, stoppedBy, signal, exitCode }: Summary, { state }: Messages): string {
  if (running) return exitCode ? state.runningAfter(exitCode) : state.running;
  if (stoppedBy) return stoppedBy === "timeout" ? state.timedOut : state.stopped;
  if (signal !== undefined) return state.signalled(signalName(signal));
  return exitCode === undefined ? state.unknown : state.exited(exitCode);
}

function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
