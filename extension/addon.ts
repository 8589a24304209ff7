import { createRequire } from "node:module";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { reasonOf } from "../tools/errors.js";
import { type Locale, messagesFor } from "./locales/index.ts";
import { warnAtStart } from "./notices.ts";

export type Addon = typeof import("../index.js");

/** The native addon. If it cannot be loaded, Pi starts without it and the user is told once. */
export function loadAddon(pi: ExtensionAPI, locale: Locale): Addon | undefined {
  try {
    return createRequire(import.meta.url)("../index.cjs");
  } catch (error) {
    const [reason = ""] = reasonOf(error).split("\nRequire stack:");
    warnAtStart(pi, [messagesFor(locale).addonFailed(reason)]);
    return undefined;
  }
}
