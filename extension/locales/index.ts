import type { Locale } from "../../tools/settings/schema.js";
import { en, type Messages } from "./en.ts";
import { zhCN } from "./zh-CN.ts";

export type { Locale, Messages };

/** What people read of the search entry. What the model reads is always English. */
export const messagesFor = (locale: Locale): Messages => ({ en, "zh-CN": zhCN })[locale];
