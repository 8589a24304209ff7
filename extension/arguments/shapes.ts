// The JSON shapes in which models send a value, and the one shape that the addon takes.
import type { Target } from "../../index.js";
import type { Call, Field } from "./call.ts";

export interface Shape<T> {
  expected: string;
  /** Nothing if the value has no reading in this shape. */
  read(value: unknown): T | undefined;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** What models put in a field that they mean to leave out. */
export const isBlank = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  value === "" ||
  value === "[]" ||
  (Array.isArray(value) && value.every(isBlank));

export function parsedOrSame(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const sole = (value: unknown): unknown => (Array.isArray(value) && value.length === 1 ? value[0] : value);

export const text: Shape<string> = {
  expected: "a string",
  read: (value) => (["string", "number", "boolean"].includes(typeof sole(value)) ? String(sole(value)) : undefined),
};

const FLAGS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export const flag: Shape<boolean> = {
  expected: "true or false",
  read: (value) => FLAGS.get(String(text.read(value)).trim().toLowerCase()),
};

const number: Shape<number> = {
  expected: "a number",
  read(value) {
    // Pages print a match's number as {#7}.
    const digits = text.read(value)?.replace(/^\{?#|\}$/g, "");
    return digits?.trim() && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
  },
};

const PLACE = /^(?<path>.+):(?<line>\d+)(-(?<endLine>\d+))?$/;

const target: Shape<Target> = {
  expected: '{"path":"src/a.ts","line":1}',
  read(value) {
    const fields = typeof value === "string" ? PLACE.exec(value)?.groups : value;
    if (!isRecord(fields)) return undefined;
    const [path, line] = [text.read(fields.path), number.read(fields.line)];
    if (path === undefined || line === undefined) return undefined;
    const endLine = isBlank(fields.endLine) ? 0 : number.read(fields.endLine);
    if (endLine === undefined) return undefined;
    // Lines count from 1, so 0 is a model filling in every field.
    return endLine === 0 ? { path, line } : { path, line, endLine };
  },
};

const MODES = new Map<unknown, Call["mode"]>([
  ["auto", "auto"],
  ["summary", "summary"],
  ["matches", "matches"],
  ["inspect", "inspect"],
  // The values of other tools' `output_mode`.
  ["content", "matches"],
  ["files_with_matches", "summary"],
  ["count", "summary"],
]);

const mode: Shape<Call["mode"]> = {
  expected: "auto, summary, matches or inspect",
  read: (value) => MODES.get(text.read(value)?.toLowerCase()),
};

/** One item or several. `unpack` finds the items in a string. */
function listOf<T>(item: Shape<T>, unpack = parsedOrSame): Shape<T[]> {
  return {
    expected: `a list, each item ${item.expected}`,
    read(value) {
      const items = [value].flat().flatMap(unpack);
      const read = items.filter((each) => !isBlank(each)).map(item.read);
      return read.includes(undefined) ? undefined : (read as T[]);
    },
  };
}

// Only quoted items make a JSON list here: `[12]` is a glob or a path.
export const texts = listOf(text, (value) => (/^\s*\[\s*"/.test(String(value)) ? parsedOrSame(value) : value));

const numbers = listOf(number, (value) => (typeof value === "string" ? value.split(/[\s,[\]]+/) : value));

export const SHAPES: { [F in Field]-?: Shape<Call[F]> } = {
  pattern: text,
  path: text,
  paths: texts,
  glob: texts,
  exclude: texts,
  type: texts,
  literal: flag,
  word: flag,
  multiline: flag,
  ignoreCase: flag,
  hidden: flag,
  noIgnore: flag,
  context: number,
  limit: number,
  mode,
  cursor: text,
  line: number,
  matchIndex: number,
  matchIndices: numbers,
  targets: listOf(target),
};
