import type { Mode, Target } from "../../index.js";

/** All that a model may ask for. Roots and caps are absent on purpose: they come from the user's settings. */
export interface Call {
  pattern?: string;
  path?: string;
  paths?: string[];
  glob?: string[];
  exclude?: string[];
  type?: string[];
  literal?: boolean;
  word?: boolean;
  multiline?: boolean;
  ignoreCase?: boolean;
  hidden?: boolean;
  noIgnore?: boolean;
  context?: number;
  limit?: number;
  mode?: Mode | "inspect";
  cursor?: string;
  line?: number;
  matchIndex?: number;
  matchIndices?: number[];
  targets?: Target[];
}

export type Field = keyof Call;

/** The fields that decide which lines a search finds and how many it shows. */
export const SEARCH_FIELDS = [
  "pattern",
  "path",
  "paths",
  "glob",
  "exclude",
  "type",
  "literal",
  "word",
  "multiline",
  "ignoreCase",
  "hidden",
  "noIgnore",
  "context",
  "limit",
] as const satisfies Field[];

/** The fields that say what to inspect. */
export const TARGET_FIELDS = ["line", "matchIndex", "matchIndices", "targets"] as const satisfies Field[];

export const ALL_FIELDS = [...SEARCH_FIELDS, "mode", "cursor", ...TARGET_FIELDS] as const;

/** Those of `fields` that are set. */
export function pick<T extends object, K extends keyof T>(source: T, fields: readonly K[]): Pick<T, K> {
  const entries = fields.map((field) => [field, source[field]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function omit<T extends object>(source: T, fields: readonly string[]): Partial<T> {
  return Object.fromEntries(Object.entries(source).filter(([field]) => !fields.includes(field))) as Partial<T>;
}

/** A call that cannot be run as it is. The message shows the calls that it may have meant. */
export const ambiguous = (problem: string, ...corrected: object[]): Error =>
  new Error(`${problem} Send ${corrected.map((call) => JSON.stringify(call)).join(" or ")}.`);
