import { LOCALES, type Messages } from "../locales/index.ts";

export interface Field<T = unknown> {
  fallback: T;
  accepts(value: unknown): boolean;
  expected(words: Messages["settings"]["expected"]): string;
}

export interface Section {
  [key: string]: Field | Section;
}

export const isField = (entry: Field | Section): entry is Field => "fallback" in entry;

const flag = (): Field<boolean> => ({
  fallback: false,
  accepts: (value) => typeof value === "boolean",
  expected: (words) => words.flag,
});

const oneOf = <const T extends string>(fallback: T, choices: readonly T[]): Field<T> => ({
  fallback,
  accepts: (value) => choices.includes(value as T),
  expected: (words) => words.oneOf(choices),
});

/** The default ceiling is the longest delay that a timer takes. */
const whole = (fallback: number, least: number, most = 2 ** 31 - 1): Field<number> => ({
  fallback,
  accepts: (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
  expected: (words) => words.whole(least, most),
});

const paths = (): Field<string[]> => ({
  fallback: [],
  accepts: (value) => Array.isArray(value) && value.every((path) => typeof path === "string" && path !== ""),
  expected: (words) => words.paths,
});

const MIB = 2 ** 20;
const TIB = 2 ** 40;

export const schema = {
  overrideBuiltinGrep: flag(),
  diet: flag(),
  startMetricsOnNextLoad: flag(),
  locale: oneOf("en", LOCALES),
  fsSearch: {
    noIgnore: flag(),
    extraRoots: paths(),
    cache: oneOf("verify", ["off", "verify", "watch"]),
    cacheMaxBytes: whole(256 * MIB, 0, TIB),
    globMaxResults: whole(100, 1, 50_000),
    grepMaxMatches: whole(250, 1, 50_000),
    grepMaxLineBytes: whole(2000, 1),
    rawOutputMaxBytes: whole(20 * MIB, 1),
    timeoutMs: whole(30_000, 1),
    graceMs: whole(3000, 0),
  },
  shellBg: {
    enabled: flag(),
    autoBackgroundMs: whole(30_000, 1),
    tailBytes: whole(8192, 1),
    killGraceMs: whole(3000, 0),
    logMaxBytes: whole(64 * MIB, 1024, TIB),
  },
} satisfies Section;

type Values<S> = { [K in keyof S]: S[K] extends Field<infer T> ? T : Values<S[K]> };

export type Settings = Values<typeof schema>;

export function defaultOf(entry: Field | Section): unknown {
  if (isField(entry)) return entry.fallback;
  return Object.fromEntries(Object.entries(entry).map(([key, child]) => [key, defaultOf(child)]));
}
