import { en, type Messages } from "./en.ts";
import { zhCN } from "./zh-CN.ts";

export type { Messages };

export const LOCALES = ["en", "zh-CN"] as const;
export type Locale = (typeof LOCALES)[number];

/** Everything that people read. What the model reads is always English. */
export const messagesFor = (locale: Locale): Messages => ({ en, "zh-CN": zhCN })[locale];
