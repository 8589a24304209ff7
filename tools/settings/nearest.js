// Finds the setting that a misspelt or misplaced key was meant to be.
/** @import { Section } from "./schema.js" */
import { isSetting, schema } from "./schema.js";

const LEAST_SIMILARITY = 0.4;

/**
 * The path of the setting or section, at any depth, whose name is most like `key`, if any is like it.
 * @param {string} key
 */
export function nearestKey(key) {
  const name = key.slice(key.lastIndexOf(".") + 1);
  const ranked = pathsIn(schema)
    .map((path) => ({ path, score: similarity(name, path.at(-1) ?? "") }))
    .sort((a, b) => b.score - a.score);
  return ranked.find(({ score }) => score >= LEAST_SIMILARITY)?.path;
}

/**
 * @param {Section} section
 * @returns {string[][]}
 */
function pathsIn(section) {
  return Object.entries(section).flatMap(([key, entry]) => {
    const below = isSetting(entry) ? [] : pathsIn(entry);
    return [[key], ...below.map((path) => [key, ...path])];
  });
}

/**
 * Dice's coefficient, from 0 to 1. Unlike an edit distance, it also finds `timeoutMs` for `timeout`.
 * @param {string} a
 * @param {string} b
 */
function similarity(a, b) {
  const first = bigramsOf(a);
  const second = bigramsOf(b);
  const shared = [...first].filter((bigram) => second.has(bigram));
  return (2 * shared.length) / (first.size + second.size);
}

/** @param {string} name */
function bigramsOf(name) {
  const padded = ` ${name.toLowerCase().replace(/[-_]/g, "")} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, start) => padded.slice(start, start + 2)));
}
