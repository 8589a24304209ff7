/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Those of `keys` that are set.
 * @template {object} T
 * @template {keyof T} K
 * @param {T} source
 * @param {readonly K[]} keys
 * @returns {Pick<T, K>}
 */
export function pick(source, keys) {
  const entries = keys.map((key) => [key, source[key]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * @template {object} T
 * @param {T} source
 * @param {readonly string[]} keys
 */
export function omit(source, keys) {
  const kept = Object.entries(source).filter(([key]) => !keys.includes(key));
  return /** @type {Partial<T>} */ (Object.fromEntries(kept));
}
