import type { TextSize } from "../../index.js";

/** Running totals of the search text that the model received, beside what Pi's own `grep` would have printed. */
export class MetricsWindow {
  searches = 0;
  pages = 0;
  readonly ours: TextSize = { characters: 0, bytes: 0 };
  readonly baseline: TextSize = { characters: 0, bytes: 0 };

  addSearch(text: string, baseline: TextSize): void {
    this.searches += 1;
    add(this.ours, sizeOf(text));
    add(this.baseline, baseline);
  }

  addPage(text: string): void {
    this.pages += 1;
    add(this.ours, sizeOf(text));
  }
}

const sizeOf = (text: string): TextSize => ({ characters: text.length, bytes: Buffer.byteLength(text) });

function add(total: TextSize, size: TextSize): void {
  total.characters += size.characters;
  total.bytes += size.bytes;
}

// A reload evaluates this module again, and an open window must outlive that.
const shared = globalThis as { signalGrepMetrics?: MetricsWindow };

/** The open window, if metrics are on. */
export const metricsWindow = (): MetricsWindow | undefined => shared.signalGrepMetrics;

export function openMetrics(): void {
  shared.signalGrepMetrics = new MetricsWindow();
}

export function closeMetrics(): void {
  shared.signalGrepMetrics = undefined;
}
