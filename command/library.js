// The library as the command uses it: once, for a person, who may name any path and stops a long call with Ctrl-C.
import { createRequire } from "node:module";
import { parse, resolve } from "node:path";
import { Engine } from "../tools/engine.js";
import { defaultSettings } from "../tools/settings/schema.js";

const require = createRequire(import.meta.url);

/** @returns {typeof import("../index.js")} */
export const library = () => require("../index.cjs");

/** @returns {string} */
export const version = () => require("../package.json").version;

/** @param {string[]} paths As they were typed. */
export const unconfined = (paths) => ({
  extraRoots: [...new Set([".", ...paths].map((path) => parse(resolve(path)).root))],
  cache: /** @type {const} */ ("off"),
  timeoutMs: 2 ** 31 - 1,
});

/**
 * The settings file is not read, so that a script gives the same result for everyone.
 * @param {string[]} paths
 */
export const engineFor = (paths) =>
  new Engine(library(), { ...defaultSettings().fsSearch, confine: "cwd", ...unconfined(paths) });

export const invocation = () => ({ cwd: process.cwd(), notes: [] });
