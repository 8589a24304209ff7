// Reads and writes the settings file. The host says where it is.
/** @import { Section, Setting, Settings } from "./schema.js" */
/** @import { SettingsWording } from "./wording.js" */
import { getNodeValue } from "jsonc-parser";
import { reasonOf } from "../errors.js";
import { JsonDocument } from "./document.js";
import { readText, writeText } from "./file.js";
import { nearestKey } from "./nearest.js";
import { defaultOf, defaultSettings, isSetting, LOCALES, schema } from "./schema.js";
import { settingsWording } from "./wording.js";

/** @typedef {{ path: string[], value: unknown }} MissingKey */
/** @typedef {{ path: string[], expected: string, fallback: string }} RejectedValue */

/** Keys such as `$schema` and `//` are meant for editors and readers. */
const ANNOTATION = /^(\$|\/\/|_comment)/;

/**
 * Reads the settings, creating the file or adding its missing keys. Never throws: problems become warnings.
 * @param {string} file
 * @returns {{ settings: Settings, warnings: string[] }}
 */
export function readSettings(file) {
  const { document, words, problem } = open(file);
  if (problem) {
    return { settings: { ...defaultSettings(), locale: localeOf(document) }, warnings: [words.usingDefaults(problem)] };
  }
  const { settings, missing, rejected, unknown } = validate(document, words);
  // Added keys move the lines below them, and a warning must name the line that the user will find.
  const onDisk = addMissing(file, document, missing);
  const warnings = rejected.map(({ path, expected, fallback }) =>
    words.badValue(file, onDisk.lineAt(path), path.join("."), expected, fallback),
  );
  for (const path of unknown) {
    warnings.push(words.unknownKey(file, onDisk.lineAt(path), path.join("."), suggestionFor(path)));
  }
  return { settings, warnings };
}

/**
 * Saves all of `changes` or none. The error's message is for the user, in their language.
 * @param {string} file
 * @param {Record<string, unknown>} changes Values by dotted key, such as `shellBg.enabled`.
 */
export function writeSettings(file, changes) {
  const { document, words, problem } = open(file);
  if (problem) throw new Error(words.notSaved(file, problem));
  try {
    let edited = document;
    for (const [key, value] of Object.entries(changes)) edited = edited.with(key.split("."), value);
    writeText(file, edited.text);
  } catch (error) {
    throw new Error(words.notSaved(file, reasonOf(error)));
  }
}

/**
 * The document's settings, with a default wherever a key is missing or its value is rejected.
 * @param {JsonDocument} document
 * @param {SettingsWording} words
 */
function validate(document, words) {
  /** @type {MissingKey[]} */
  const missing = [];
  /** @type {RejectedValue[]} */
  const rejected = [];
  /** @type {string[][]} */
  const unknown = [];

  /**
   * @param {Setting | Section} entry
   * @param {string[]} path
   * @returns {unknown}
   */
  function read(entry, path) {
    const node = document.find(path);
    if (!node) {
      missing.push({ path, value: defaultOf(entry) });
    } else if (isSetting(entry)) {
      if (entry.accepts(getNodeValue(node))) return getNodeValue(node);
      rejected.push({ path, expected: entry.expected(words.expected), fallback: JSON.stringify(entry.fallback) });
    } else if (node.type === "object") {
      const unused = document.keysAt(path).filter((key) => !Object.hasOwn(entry, key) && !ANNOTATION.test(key));
      unknown.push(...unused.map((key) => [...path, key]));
      return Object.fromEntries(Object.entries(entry).map(([key, child]) => [key, read(child, [...path, key])]));
    } else {
      rejected.push({ path, expected: words.expected.object, fallback: words.defaults });
    }
    return defaultOf(entry);
  }

  const settings = /** @type {Settings} */ (read(schema, []));
  return { settings, missing, rejected, unknown };
}

/**
 * The nearest key. For one that was written with dots, only its nested form shows what to change.
 * @param {string[]} path
 */
function suggestionFor(path) {
  const key = path.at(-1) ?? "";
  const nearest = nearestKey(key);
  if (!nearest || !key.includes(".")) return nearest?.join(".");
  return nearest.reduceRight((inner, name) => `{"${name}": ${inner}}`, "…");
}

/**
 * Adds the keys to the file if it can be written, and gives the file as it then is.
 * @param {string} file
 * @param {JsonDocument} document
 * @param {MissingKey[]} missing
 */
function addMissing(file, document, missing) {
  if (missing.length === 0) return document;
  try {
    let completed = document;
    // Each key goes in at the top of its object, so the last goes in first.
    for (const { path, value } of missing.toReversed()) completed = completed.with(path, value);
    writeText(file, completed.text);
    return completed;
  } catch {
    // A read-only file is a fair choice, and the missing keys have their defaults either way.
    return document;
  }
}

/**
 * The file as it is now. With a `problem`, it must be neither trusted nor written.
 * @param {string} file
 * @returns {{ document: JsonDocument, words: SettingsWording, problem?: string }}
 */
function open(file) {
  try {
    const document = new JsonDocument(readText(file) ?? "\n");
    const words = settingsWording(localeOf(document));
    const { syntaxError } = document;
    return { document, words, problem: syntaxError && words.syntax(file, syntaxError.line, syntaxError.name) };
  } catch (error) {
    const words = settingsWording(schema.locale.fallback);
    return { document: new JsonDocument(""), words, problem: words.unreadable(file, reasonOf(error)) };
  }
}

/**
 * Read even from a broken file, so that the warning about it can be understood.
 * @param {JsonDocument} document
 */
const localeOf = (document) =>
  LOCALES.find((locale) => locale === document.find(["locale"])?.value) ?? schema.locale.fallback;
