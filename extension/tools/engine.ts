import type { CursorOptions, GlobOptions, InspectOptions, Page, SearchOptions } from "../../index.js";
import type { Addon } from "../addon.ts";
import { metricsWindow } from "../metrics/window.ts";
import type { Settings } from "../settings/index.ts";
import { jobLogRoot } from "../shell/log-root.ts";
import type { Invocation } from "./define.ts";

/** The addon as the tools see it. The user's roots and caps are set here, over whatever a tool passes. */
export class Engine {
  readonly #addon: Addon;
  readonly settings: Settings["fsSearch"];

  constructor(addon: Addon, settings: Settings["fsSearch"]) {
    this.#addon = addon;
    this.settings = settings;
  }

  async search(options: SearchOptions, invocation: Invocation): Promise<Page> {
    const { noIgnore, cache, cacheMaxBytes, rawOutputMaxBytes, grepMaxLineBytes } = this.settings;
    const caps = { cache, cacheMaxBytes, maxKeptBytes: rawOutputMaxBytes, maxLineBytes: grepMaxLineBytes };
    const window = metricsWindow();
    const { baseline, ...page } = await this.#addon.search(
      { noIgnore, ...options, ...caps, ...this.#scope(invocation), baseline: window !== undefined },
      invocation.signal,
      invocation.onProgress,
    );
    if (window && baseline) window.addSearch(page.text, baseline);
    return page;
  }

  async cursor(options: CursorOptions, { notes, signal }: Invocation): Promise<Page> {
    const window = metricsWindow();
    const page = await this.#addon.cursor({ ...options, notes }, signal);
    window?.addPage(page.text);
    return page;
  }

  inspect(options: InspectOptions, invocation: Invocation) {
    return this.#addon.inspect({ ...options, ...this.#scope(invocation) }, invocation.signal);
  }

  glob(options: GlobOptions, invocation: Invocation) {
    const { cache, cacheMaxBytes, globMaxResults } = this.settings;
    const caps = { cache, cacheMaxBytes, limit: globMaxResults };
    return this.#addon.glob({ ...options, ...caps, ...this.#scope(invocation) }, invocation.signal);
  }

  #scope({ ctx, notes }: Invocation) {
    const { extraRoots, timeoutMs, graceMs } = this.settings;
    return { cwd: ctx.cwd, extraRoots: [...extraRoots, jobLogRoot()], timeoutMs, graceMs, assist: true, notes };
  }
}
