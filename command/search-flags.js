// The flags of a search, and the library's options that they stand for. Names and defaults are ripgrep's.
/** @import { SearchOptions } from "../index.js" */
/** @import { CommandLine, Flag } from "./flags.js" */

const MAX_CONTEXT = 200;

/** @satisfies {Record<string, Flag>} */
export const FILE_FLAGS = {
  glob: { short: "g", value: "GLOB", help: "Only these files or, with !GLOB, not these (repeatable)" },
  type: { short: "t", value: "TYPE", help: "Only this type of file, such as ts or py (repeatable)" },
  unrestricted: { short: "u", help: "Search ignored files too; with -uu, hidden ones too" },
  "no-ignore": {},
  hidden: { short: ".", help: "Search hidden files too" },
};

/** @satisfies {Record<string, Flag>} */
export const SEARCH_FLAGS = {
  regexp: { short: "e", value: "PATTERN", help: "A pattern, even -x or a subcommand's name (repeatable)" },
  also: { value: "PATTERN", help: "Only files that match this too (repeatable)" },
  "fixed-strings": { short: "F", help: "The pattern is plain text" },
  literal: { help: "The same as -F" },
  "word-regexp": { short: "w", help: "Whole words only" },
  multiline: { short: "U", help: "A match may span lines" },
  "ignore-case": { short: "i", help: "Ignore case" },
  "case-sensitive": { short: "s", help: "Match case (the default)" },
  "smart-case": { short: "S", help: "Ignore case unless the pattern has a capital" },
  ...FILE_FLAGS,
  changed: { value: "REVISION", fallback: "HEAD", help: "Only what changed since it; with no pattern, list that" },
  encoding: { short: "E", value: "NAME", help: "Read files as gbk, shift_jis, windows-1252 and so on" },
  "after-context": { short: "A", value: "N", help: "Lines after each match" },
  "before-context": { short: "B", value: "N", help: "Lines before each match" },
  context: { short: "C", value: "N", help: "Lines before and after" },
  limit: { value: "N", help: "List the best N matches" },
  all: { help: "Print every matching line, as path:line:text" },
  "files-with-matches": { short: "l", help: "Print every file that matches" },
  count: { short: "c", help: "Print each file's number of matching lines" },
  json: { help: "Print every matching line, as a line of JSON" },
  quiet: { short: "q", help: "Print nothing, and only set the exit status" },
  "line-number": { short: "n", help: "Number piped lines; a file's lines always are" },
  "with-filename": { short: "H", help: "Print the path even if only one file is named" },
  null: { short: "0", help: "End each path with NUL, for xargs -0" },
  color: { value: "WHEN", help: "auto (the default), always or never" },
};

/** @typedef {CommandLine<keyof typeof SEARCH_FLAGS>} SearchLine */

/**
 * @param {SearchLine} line
 * @returns {{ patterns: string[], paths: string[] }}
 */
export function operandsOf(line) {
  if (line.has("regexp")) return { patterns: line.all("regexp"), paths: line.operands };
  return { patterns: line.operands.slice(0, 1), paths: line.operands.slice(1) };
}

/**
 * @param {SearchLine} line
 * @returns {SearchOptions}
 */
export function searchOptions(line) {
  const casing = line.lastOf("ignore-case", "case-sensitive", "smart-case");
  const context = line.number("context", 0, MAX_CONTEXT);
  return {
    ...patternOptions(line),
    changed: line.value("changed"),
    word: line.has("word-regexp"),
    multiline: line.has("multiline"),
    ignoreCase: casing && casing !== "smart-case" ? casing === "ignore-case" : undefined,
    smartCase: casing === "smart-case",
    ...fileOptions(line),
    encoding: line.value("encoding"),
    before: line.number("before-context", 0, MAX_CONTEXT) ?? context,
    after: line.number("after-context", 0, MAX_CONTEXT) ?? context,
  };
}

/**
 * Which files are read.
 * @param {Pick<CommandLine<keyof typeof FILE_FLAGS>, "all" | "has">} line
 */
export function fileOptions(line) {
  const unrestricted = line.all("unrestricted").length;
  if (unrestricted > 2) throw new Error("A binary file is searched only if it is named. Use -uu for all the others.");
  const globs = line.all("glob");
  return {
    glob: globs.filter((glob) => !glob.startsWith("!")),
    exclude: globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
    type: line.all("type"),
    noIgnore: unrestricted > 0 || line.has("no-ignore"),
    hidden: unrestricted > 1 || line.has("hidden"),
  };
}

/**
 * The library takes one pattern, and no empty one, which to grep matches every line.
 * @param {SearchLine} line
 */
function patternOptions(line) {
  const { patterns } = operandsOf(line);
  const literal = isLiteral(line);
  if (patterns.length <= 1 && patterns[0] !== "") return { pattern: patterns[0], also: line.all("also"), literal };
  const branches = asRegexes(line, patterns).map((regex) => `(?:${regex})`);
  return { pattern: branches.join("|"), also: asRegexes(line, line.all("also")) };
}

/** @param {SearchLine} line */
const isLiteral = (line) => line.has("fixed-strings") || line.has("literal");

/**
 * @param {SearchLine} line
 * @param {string[]} patterns
 */
export const asRegexes = (line, patterns) =>
  isLiteral(line) ? patterns.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")) : patterns;
