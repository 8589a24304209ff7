/** @import { CursorOptions, GlobOptions, InspectOptions, LocateOptions, Page, SearchOptions, TextSize } from "../index.js" */
/** @import { FileOptions } from "./roots/index.js" */
/** @import { Settings } from "./settings/schema.js" */
/** @import { Invocation } from "./tool.js" */

import { projectRoots, staysInside } from "./roots/index.js";

/** @typedef {Pick<typeof import("../index.js"), "search" | "cursor" | "inspect" | "locate" | "glob" | "prepare">} Library */

/**
 * Counts the text that the model receives.
 * @typedef {object} Meter
 * @property {(text: string, baseline: TextSize) => void} addSearch
 * @property {(text: string) => void} addPage
 */

/**
 * @typedef {object} EngineHost
 * @property {() => Meter | undefined} [meter] Asked as each call starts, because metrics go on and off.
 */

/** The library as the tools see it. The user's roots and caps are set here, over whatever a tool passes. */
export class Engine {
  #library;
  #host;

  /**
   * @param {Library} library
   * @param {Settings["fsSearch"]} settings
   * @param {EngineHost} [host]
   */
  constructor(library, settings, host = {}) {
    this.#library = library;
    this.#host = host;
    /** @readonly */
    this.settings = settings;
  }

  /**
   * @param {SearchOptions} options
   * @param {Invocation} invocation
   * @returns {Promise<Page>}
   */
  async search(options, invocation) {
    const { noIgnore, order, rawOutputMaxBytes, grepMaxLineBytes } = this.settings;
    const caps = { maxKeptBytes: rawOutputMaxBytes, maxLineBytes: grepMaxLineBytes };
    const meter = this.#host.meter?.();
    const { baseline, ...page } = await this.#library.search(
      { noIgnore, order, ...options, ...caps, ...this.#scope(options, invocation), baseline: meter !== undefined },
      invocation.signal,
      invocation.onProgress,
    );
    if (meter && baseline) meter.addSearch(page.text, baseline);
    return page;
  }

  /**
   * @param {CursorOptions} options
   * @param {Invocation} invocation
   */
  async cursor(options, { notes, signal }) {
    const meter = this.#host.meter?.();
    const page = await this.#library.cursor({ ...options, notes }, signal);
    meter?.addPage(page.text);
    return page;
  }

  /**
   * @param {InspectOptions} options
   * @param {Invocation} invocation
   */
  inspect(options, invocation) {
    return this.#library.inspect({ ...options, ...this.#scope(options, invocation) }, invocation.signal);
  }

  /**
   * @param {LocateOptions} options
   * @param {Invocation} invocation
   */
  locate(options, invocation) {
    const { noIgnore } = this.settings;
    return this.#library.locate({ noIgnore, ...options, ...this.#scope(options, invocation) }, invocation.signal);
  }

  /**
   * @param {GlobOptions} options
   * @param {Invocation} invocation
   */
  glob(options, invocation) {
    const scope = this.#scope({ path: options.path, glob: options.pattern }, invocation);
    return this.#library.glob({ ...options, limit: this.settings.globMaxResults, ...scope }, invocation.signal);
  }

  /**
   * @param {string} name
   * @param {string} cwd
   * @param {AbortSignal} signal
   */
  prepare(name, cwd, signal) {
    const { noIgnore, cache, cacheMaxBytes } = this.settings;
    return this.#library.prepare({ name, cwd, noIgnore, cache, cacheMaxBytes }, signal);
  }

  /**
   * The options that every call but `cursor` takes.
   * @param {FileOptions} named
   * @param {Invocation} invocation
   */
  #scope(named, invocation) {
    const { timeoutMs, graceMs, cache, cacheMaxBytes } = this.settings;
    const { cwd, notes, prepared } = invocation;
    const extraRoots = this.#roots(named, invocation);
    const extraRootsHint = "fsSearch.extraRoots in signal-grep.json";
    return { cwd, extraRoots, extraRootsHint, timeoutMs, graceMs, cache, cacheMaxBytes, prepared, assist: true, notes };
  }

  /**
   * @param {FileOptions} named
   * @param {Invocation} invocation
   */
  #roots(named, { cwd, ownFiles, namedFiles }) {
    const { confine, extraRoots } = this.settings;
    if (staysInside(cwd, named)) return extraRoots;
    const always = [...extraRoots, ...(ownFiles?.() ?? [])];
    return confine === "cwd" ? always : [...always, ...projectRoots(cwd, namedFiles?.() ?? [])];
  }
}
