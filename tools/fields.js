// All that a model may ask for. To offer a library option as a parameter, add a row to `FIELDS` under the option's name:
// the schema, the aliases, the routing, the `Call` type and the call's label all follow from it.
// Roots and caps are absent on purpose, as they come from the user's settings.
/** @import { Shape } from "./shapes.js" */
import { flag, number, numbers, oneOf, revision, targets, text, texts } from "./shapes.js";

/** @typedef {"search" | "cursor" | "inspect" | "locate"} LibraryCall */

/**
 * @typedef {object} FieldTraits
 * @property {string[]} [aliases] The names that models have learnt from other search tools.
 * @property {string[]} [opposites] Names for the negation of a flag.
 * @property {boolean} [inSchema] False for a field that is understood, but not worth its place in every prompt.
 * @property {unknown} [neutral] A value that gives way when the field also arrives under another name.
 * @property {(a: number, b: number) => number} [combine] Settles two numbers that arrive under two names.
 * @property {{ least: number, most: number }} [range] The whole numbers that it takes.
 * @property {(item: unknown) => string} [label] How a host shows people the value, or each item of a list.
 */

const modes = oneOf(["auto", "summary", "matches", "inspect"], {
  content: "matches",
  files_with_matches: "summary",
  count: "summary",
});

const oneSide = { combine: Math.max, range: { least: 0, most: 200 } };

export const FIELDS = {
  pattern: field(text, ["search", "cursor"], { aliases: ["query"], neutral: "" }),
  about: field(text, ["locate"], { aliases: ["question"] }),
  also: field(texts, ["search"], { label: (pattern) => `also:${pattern}` }),
  changed: field(revision, ["search"], { label: (since) => (since === true ? "changed" : `changed:${since}`) }),
  path: field(text, ["search", "cursor", "inspect", "locate"], { aliases: ["file", "file_path", "dir", "directory"] }),
  paths: field(texts, ["search", "cursor", "locate"], { label: String }),
  glob: field(texts, ["search", "cursor", "locate"], { aliases: ["include", "globs", "-g"], label: String }),
  exclude: field(texts, ["search", "cursor", "locate"], { label: (glob) => `!${glob}` }),
  type: field(texts, ["search", "cursor", "locate"], { aliases: ["types", "-t"], label: (name) => `type:${name}` }),
  literal: field(flag, ["search"], { aliases: ["fixedStrings", "-F"], label: () => "literal" }),
  word: field(flag, ["search"], { aliases: ["-w"], label: () => "word" }),
  multiline: field(flag, ["search"], { aliases: ["-U"], label: () => "multiline" }),
  ignoreCase: field(flag, ["search"], {
    aliases: ["caseInsensitive", "-i"],
    opposites: ["caseSensitive"],
    label: () => "ignoreCase",
  }),
  hidden: field(flag, ["search", "locate"]),
  noIgnore: field(flag, ["search", "locate"], { label: () => "noIgnore" }),
  encoding: field(text, ["search", "inspect"], { inSchema: false, label: String }),
  context: field(number, ["search", "cursor"], {
    aliases: ["-C", "contextLines"],
    combine: Math.max,
    range: { least: 0, most: 20 },
  }),
  before: field(number, ["search", "cursor"], { aliases: ["-B", "beforeContext"], ...oneSide }),
  after: field(number, ["search", "cursor"], { aliases: ["-A", "afterContext"], ...oneSide }),
  order: field(oneOf(["best", "count"]), ["search"], { inSchema: false }),
  limit: field(number, ["search", "cursor", "locate"], {
    aliases: ["head_limit", "maxMatches", "maxResults"],
    neutral: 0,
    range: { least: 1, most: 100 },
  }),
  mode: field(modes, ["search", "cursor"], { aliases: ["output_mode"], neutral: "auto" }),
  cursor: field(text, ["cursor", "inspect"]),
  line: field(number, ["inspect"]),
  matchIndex: field(number, ["inspect"]),
  matchIndices: field(numbers, ["inspect"]),
  targets: field(targets, ["inspect"]),
  symbol: field(texts, ["inspect"], { aliases: ["symbols"], inSchema: false }),
};

/** Flags of other tools that, when on, ask for what a content search always does. */
export const IMPLIED_FLAGS = Object.fromEntries(
  [
    ["-n", "lineNumber", "lineNumbers", "showLineNumbers"],
    ["-H", "withFilename"],
    ["-r", "recursive"],
    ["-E", "-P", "regex", "isRegex", "isRegexp", "useRegex", "extendedRegexp", "pcre2"],
  ]
    .flat()
    .map((name) => [name, true]),
);

/** Options of other tools that would change the answer, each with what to do instead. */
export const UNSUPPORTED = [
  { names: ["-v", "invert", "invertMatch"], instead: "For lines that lack X, search for ^(?!.*X)" },
  { names: ["-L", "filesWithoutMatch"], instead: "List the files that do match, and compare" },
  { names: ["-x", "lineRegexp"], instead: "Put ^ and $ around the pattern" },
  { names: ["offset", "skip", "page"], instead: "Continue with a result's cursor or its spill file" },
  { names: ["maxDepth", "depth"], instead: "Narrow with a glob such as src/*" },
];

/**
 * @template T
 * @template {LibraryCall} C
 * @param {Shape<T>} shape
 * @param {C[]} calls The library's functions that take the field.
 * @param {FieldTraits} [traits]
 */
function field(shape, calls, traits = {}) {
  return { shape, calls, inSchema: true, ...traits };
}

/** @typedef {keyof typeof FIELDS} Field */

/**
 * A call after repair: our names, and one shape for each value.
 * @typedef {{ [F in Field]?: ReturnType<(typeof FIELDS)[F]["shape"]["read"]> }} Call
 */

/**
 * @template {LibraryCall} C
 * @typedef {{ [F in Field]: C extends (typeof FIELDS)[F]["calls"][number] ? F : never }[Field]} FieldOf
 */

export const ALL_FIELDS = /** @type {Field[]} */ (Object.keys(FIELDS));

/**
 * The fields that one of the library's functions takes.
 * @template {LibraryCall} C
 * @param {C} libraryCall
 */
export function fieldsOf(libraryCall) {
  const taken = ALL_FIELDS.filter((name) => FIELDS[name].calls.some((each) => each === libraryCall));
  return /** @type {FieldOf<C>[]} */ (taken);
}

/**
 * What a host shows of a call's scope and flags.
 * @param {Call} call
 */
export function labelsOf(call) {
  return ALL_FIELDS.flatMap((name) => {
    const { label } = FIELDS[name];
    const value = call[name];
    return label && value ? [value].flat().map((item) => label(item)) : [];
  });
}
