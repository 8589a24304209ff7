// Every setting, with its default and the values that it takes. `docs/settings.md` says what each does.

/**
 * How the host words the values that a setting takes.
 * @typedef {object} ExpectedWording
 * @property {string} flag
 * @property {string} object
 * @property {string} paths
 * @property {(choices: readonly string[]) => string} oneOf
 * @property {(least: number, most: number) => string} whole
 */

/**
 * @template [T=unknown]
 * @typedef {object} Setting
 * @property {T} fallback
 * @property {(value: unknown) => boolean} accepts
 * @property {(words: ExpectedWording) => string} expected
 */

/** @typedef {{ [key: string]: Setting | Section }} Section */

/**
 * @param {Setting | Section} entry
 * @returns {entry is Setting}
 */
export const isSetting = (entry) => "fallback" in entry;

/** @returns {Setting<boolean>} */
const flag = () => ({
  fallback: false,
  accepts: (value) => typeof value === "boolean",
  expected: (words) => words.flag,
});

/**
 * @template {string} const T
 * @param {T} fallback
 * @param {readonly T[]} choices
 * @returns {Setting<T>}
 */
const oneOf = (fallback, choices) => ({
  fallback,
  accepts: (value) => choices.some((choice) => choice === value),
  expected: (words) => words.oneOf(choices),
});

/**
 * @param {number} fallback
 * @param {number} least
 * @param {number} [most] By default, the longest delay that a timer takes.
 * @returns {Setting<number>}
 */
const whole = (fallback, least, most = 2 ** 31 - 1) => ({
  fallback,
  accepts: (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
  expected: (words) => words.whole(least, most),
});

/** @returns {Setting<string[]>} */
const paths = () => ({
  fallback: [],
  accepts: (value) => Array.isArray(value) && value.every((path) => typeof path === "string" && path !== ""),
  expected: (words) => words.paths,
});

const MIB = 2 ** 20;
const TIB = 2 ** 40;

export const LOCALES = /** @type {const} */ (["en", "zh-CN"]);

/** @satisfies {Section} */
export const schema = {
  overrideBuiltinGrep: flag(),
  diet: flag(),
  startMetricsOnNextLoad: flag(),
  locale: oneOf("en", LOCALES),
  fsSearch: {
    noIgnore: flag(),
    order: oneOf("best", ["best", "count"]),
    confine: oneOf("project", ["project", "cwd"]),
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
};

/**
 * @template S
 * @typedef {{ [K in keyof S]: S[K] extends Setting<infer T> ? T : ValuesOf<S[K]> }} ValuesOf
 */

/** @typedef {ValuesOf<typeof schema>} Settings */
/** @typedef {Settings["locale"]} Locale */

/**
 * @param {Setting | Section} entry
 * @returns {unknown}
 */
export function defaultOf(entry) {
  if (isSetting(entry)) return entry.fallback;
  return Object.fromEntries(Object.entries(entry).map(([key, child]) => [key, defaultOf(child)]));
}

export const defaultSettings = () => /** @type {Settings} */ (defaultOf(schema));
