import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { getNodeValue } from "jsonc-parser";
import { LOCALES, type Locale, type Messages, messagesFor } from "../locales/index.ts";
import { reasonOf } from "../notices.ts";
import { JsonDocument } from "./document.ts";
import { readText, writeText } from "./file.ts";
import { defaultOf, type Field, isField, type Section, type Settings, schema } from "./schema.ts";

export type { Settings };

/** The settings that commands change. */
export type Switch = "overrideBuiltinGrep" | "diet" | "startMetricsOnNextLoad" | "shellBg.enabled";

export const settingsPath = (): string => join(getAgentDir(), "signal-grep.json");

/** Reads the settings, creating the file or adding its missing keys. Never throws: problems become warnings. */
export function loadSettings(file = settingsPath()): { settings: Settings; warnings: string[] } {
  const { document, words, problem } = open(file);
  if (problem) {
    const settings = { ...(defaultOf(schema) as Settings), locale: localeOf(document) };
    return { settings, warnings: [words.usingDefaults(problem)] };
  }

  const missing: Addition[] = [];
  const rejected: { path: string[]; expected: string; fallback: string }[] = [];
  const read = (entry: Field | Section, path: string[]): unknown => {
    const node = document.find(path);
    if (!node) {
      missing.push([path, defaultOf(entry)]);
    } else if (isField(entry)) {
      if (entry.accepts(getNodeValue(node))) return getNodeValue(node);
      rejected.push({ path, expected: entry.expected(words.expected), fallback: JSON.stringify(entry.fallback) });
    } else if (node.type === "object") {
      return Object.fromEntries(Object.entries(entry).map(([key, child]) => [key, read(child, [...path, key])]));
    } else {
      rejected.push({ path, expected: words.expected.object, fallback: words.defaults });
    }
    return defaultOf(entry);
  };
  const settings = read(schema, []) as Settings;

  // Added keys move the lines below them, and a warning must name the line that the user will find.
  const onDisk = complete(file, document, missing);
  const warnings = rejected.map(({ path, expected, fallback }) =>
    words.badValue(file, onDisk.lineAt(path), path.join("."), expected, fallback),
  );
  return { settings, warnings };
}

type Addition = [path: string[], value: unknown];

/** Adds the missing keys to the file if it can be written, and gives the file as it then is. */
function complete(file: string, document: JsonDocument, missing: Addition[]): JsonDocument {
  try {
    const completed = missing.reduceRight((edited, [path, value]) => edited.with(path, value), document);
    if (missing.length > 0) writeText(file, completed.text);
    return completed;
  } catch {
    // A read-only file is a fair choice, and the missing keys have their defaults either way.
    return document;
  }
}

/** Saves all of `changes` or none. The error's message is for the user, in their language. */
export function saveSettings(changes: Partial<Record<Switch, boolean>>, file = settingsPath()): void {
  const { document, words, problem } = open(file);
  try {
    if (problem) throw new Error(problem);
    const edited = Object.entries(changes).reduce((edited, [key, on]) => edited.with(key.split("."), on), document);
    writeText(file, edited.text);
  } catch (error) {
    throw new Error(words.notSaved(file, reasonOf(error)));
  }
}

/** The file as it is now. With a `problem`, it must be neither trusted nor written. */
function open(file: string): { document: JsonDocument; words: Messages["settings"]; problem?: string } {
  try {
    const document = new JsonDocument(readText(file) ?? "\n");
    const words = messagesFor(localeOf(document)).settings;
    return { document, words, problem: document.fault && words.syntax(file, document.fault.line, document.fault.name) };
  } catch (error) {
    const words = messagesFor(schema.locale.fallback).settings;
    return { document: new JsonDocument(""), words, problem: words.unreadable(file, reasonOf(error)) };
  }
}

/** Read even from a broken file, so that the warning about it can be understood. */
const localeOf = (document: JsonDocument): Locale =>
  LOCALES.find((locale) => locale === document.find(["locale"])?.value) ?? schema.locale.fallback;
