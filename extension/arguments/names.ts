// The names that models have learnt from other search tools.
import { ALL_FIELDS, type Field } from "./call.ts";

/** `head_limit`, `headLimit` and `--head-limit` are one name. In a short flag, case matters. */
export const keyOf = (name: string): string =>
  /^-?\w$/.test(name) ? name.slice(-1) : name.replace(/[-_]/g, "").toLowerCase();

const ALIASES: { [F in Field]?: string[] } = {
  pattern: ["query"],
  path: ["file", "file_path", "dir", "directory"],
  glob: ["include", "globs", "-g"],
  type: ["types", "-t"],
  literal: ["fixedStrings", "-F"],
  word: ["-w"],
  multiline: ["-U"],
  ignoreCase: ["caseSensitive", "caseInsensitive", "-i"],
  context: ["-A", "-B", "-C", "afterContext", "beforeContext", "contextLines"],
  limit: ["head_limit", "maxMatches", "maxResults"],
  mode: ["output_mode"],
};

const FIELDS = new Map(
  ALL_FIELDS.flatMap((field) => [field, ...(ALIASES[field] ?? [])].map((name) => [keyOf(name), field] as const)),
);

export const fieldNamed = (name: string): Field | undefined => FIELDS.get(keyOf(name));

/** Whether the name means the opposite of its field. */
export const isNegation = (name: string): boolean => keyOf(name) === keyOf("caseSensitive");

const UNSUPPORTED: [names: string[], instead: string][] = [
  [["-v", "invert", "invertMatch"], "For lines that lack X, search for ^(?!.*X)"],
  [["-L", "filesWithoutMatch"], "List the files that do match, and compare"],
  [["-x", "lineRegexp"], "Put ^ and $ around the pattern"],
  [["offset", "skip", "page"], "Continue with a result's cursor or its spill file"],
  [["maxDepth", "depth"], "Narrow with a glob such as src/*"],
];

/** For an option that would change the answer and that no tool has: what to do instead. */
export const insteadOf = (name: string): string | undefined =>
  UNSUPPORTED.find(([names]) => names.map(keyOf).includes(keyOf(name)))?.[1];
