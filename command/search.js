// `signal-grep PATTERN [PATH…]`: the reply that a model would get, or a complete listing.
/** @import { Page, Reinterpretation, SearchOptions } from "../index.js" */
/** @import { Command } from "./flags.js" */
/** @import { SEARCH_FLAGS as Flags, SearchLine } from "./search-flags.js" */
import { existsSync } from "node:fs";
import { CommandLine, commandFor } from "./flags.js";
import { pipedInput } from "./input.js";
import { engineFor, invocation } from "./library.js";
import { list, MAX_PATHS, statusAsWritten, statusOf } from "./listing.js";
import { complain, Painter, print } from "./output.js";
import { asRegexes, operandsOf, SEARCH_FLAGS, searchOptions } from "./search-flags.js";
import { FAILED, FOUND } from "./status.js";

const MAX_LIMIT = 50_000;

const usage = `Usage: signal-grep [FLAGS] PATTERN [PATH…]
       signal-grep inspect PLACE|NAME…   read a function, an outline or a directory
       signal-grep locate WORDS…         find code when you do not know its name
       signal-grep glob GLOB [PATH]      find files by name
       signal-grep mcp                   serve the search to an agent

A search gives exact totals and the best places first. --all, -l, -c and --json give
everything, in path order, for the pattern as written. Piped input is searched too.
The exit status is 0 with a match, 1 with none, and 2 after an error.

Examples:
  signal-grep parseConfig
  signal-grep -i -t ts -A 3 'retry|backoff' src
  signal-grep -l0 -w TODO | xargs -0 wc -l
  signal-grep open --also close --changed main
  signal-grep -e inspect
  git log | signal-grep -c Revert
  signal-grep inspect src/config.ts:42`;

/** @type {Command<keyof typeof Flags>} */
export const search = { usage, flags: SEARCH_FLAGS, run };

/** @param {SearchLine} line */
async function run(line) {
  const { patterns, paths } = operandsOf(line);
  if (patterns.length === 0 && !line.has("changed")) throw new Error(`There is no pattern.\n\n${usage}`);
  const options = searchOptions(line);
  const input = line.has("changed") ? undefined : await pipedInput(paths);
  const asked = line.has("quiet") ? "quiet" : line.lastOf("all", "files-with-matches", "count", "json");
  // Piped lines have no better or worse place, and one ranking cannot cover more paths than one search takes.
  const format = asked ?? (input || paths.length > MAX_PATHS ? "all" : undefined);
  if (format && line.has("limit")) throw new Error("--limit cuts only a ranked reply. Pipe this listing to head.");
  if (input) return list({ format: format ?? "all", line, options, paths: [input], isInput: true });

  const missing = paths.filter((path) => !existsSync(path));
  const present = paths.filter((path) => !missing.includes(path));
  // With nothing else to search, a reply repairs the paths or suggests others.
  if (!format && present.length === 0) return reply(line, options, paths);
  for (const path of missing) complain(`${JSON.stringify(path)} does not exist.`);
  if (paths.length > 0 && present.length === 0) return FAILED;
  const status = await (format ? list({ format, line, options, paths: present }) : reply(line, options, present));
  return missing.length === 0 || (format === "quiet" && status === FOUND) ? status : FAILED;
}

/**
 * @param {SearchLine} line
 * @param {SearchOptions} options
 * @param {string[]} paths
 */
async function reply(line, options, paths) {
  const painter = new Painter(line.value("color"));
  const limit = line.number("limit", 1, MAX_LIMIT);
  const wording = { followUps: false, optionHints: { noIgnore: "-u", hidden: "--hidden", ignoreCase: "-i" } };
  const asked = { ...options, ...wording, paths, limit, maxLimit: MAX_LIMIT };
  const page = await engineFor(paths).search(asked, invocation());
  await print(painter.reply(page.text + (await followUp(line, paths, page)), page));
  const mayBeGuess = page.reinterpretation || line.has("glob") || line.has("also") || !paths.every(existsSync);
  return mayBeGuess ? statusAsWritten(options, paths) : statusOf(page, options, paths);
}

/**
 * The command that lists what a reply leaves out. A listing repairs nothing, so it gets the pattern that was really run.
 * @param {SearchLine} line
 * @param {string[]} typedPaths
 * @param {Page} page
 */
async function followUp(line, typedPaths, page) {
  if (page.changes && page.hasMore) return `\nEvery file: ${commandFor(["-l", ...line.flagsWithout("limit")])}`;
  if (page.matches.length === page.totalMatches) return "";
  const paths = typedPaths.every(existsSync) ? typedPaths : page.searchedPaths;
  const flags = page.reinterpretation
    ? repairedFlags(line, page.reinterpretation)
    : [...line.flagsWithout("limit", "regexp"), ...operandsOf(line).patterns.flatMap((pattern) => ["-e", pattern])];
  // A reply may also have repaired one of these, and says so only in its text.
  if (line.has("glob") || line.has("also")) {
    const status = await statusAsWritten(searchOptions(new CommandLine(flags, SEARCH_FLAGS)), paths);
    if (status !== FOUND) return "\nFor every match, correct the request as above and add --all.";
  }
  return `\nEvery match: ${commandFor(["--all", ...flags, ...paths.map((path) => path.replace(/^-/, "./-"))])}`;
}

/**
 * @param {SearchLine} line
 * @param {Reinterpretation} repair
 */
const repairedFlags = (line, { kind, pattern }) => [
  ...line.flagsWithout("limit", "regexp", "also", "fixed-strings", "literal"),
  ...(kind === "ignoreCase" ? ["-i"] : []),
  ...(kind === "multiline" ? ["-U"] : []),
  ...asRegexes(line, line.all("also")).flatMap((regex) => ["--also", regex]),
  "-e",
  pattern,
];
