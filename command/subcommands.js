/** @import { InspectOptions, InspectResult } from "../index.js" */
/** @import { Command } from "./flags.js" */
import { existsSync } from "node:fs";
import { commandFor } from "./flags.js";
import { engineFor, invocation, library, unconfined, version } from "./library.js";
import { complain, Painter, print } from "./output.js";
import { FILE_FLAGS, fileOptions, SEARCH_FLAGS } from "./search-flags.js";
import { FAILED, FOUND, NOT_FOUND } from "./status.js";

const MAX_FILES = 10_000_000;

const color = SEARCH_FLAGS.color;

/** @type {Command} */
const inspect = {
  usage: `Usage: signal-grep inspect [FLAGS] PLACE|NAME…

Prints the function or type around a line, the definition of a name, a file's outline or a directory's tree.

Examples:
  signal-grep inspect src/config.ts:42
  signal-grep inspect src/config.ts:40-90
  signal-grep inspect HashMap.resize --in java/util
  signal-grep inspect src`,
  flags: { in: { value: "PATH", help: "Where to look for a name" }, encoding: SEARCH_FLAGS.encoding, color },
  async run(line) {
    if (line.operands.length === 0) throw misuse("inspect", "needs a place, such as src/a.ts:12, or a name");
    const painter = new Painter(line.value("color"));
    const encoding = line.value("encoding");
    const command = commandFor(["inspect", ...line.flagsWithout("in")]);
    const engine = engineFor([...line.operands, ...line.all("in")]);
    /** @param {InspectOptions} subject */
    const ask = (subject) => engine.inspect({ ...subject, encoding, command }, invocation());

    const results = [];
    const places = line.operands.filter((operand) => !NAME.test(operand) || existsSync(operand));
    for (const name of line.operands.filter((operand) => !places.includes(operand))) {
      const named = await ask({ symbol: name, path: line.value("in") });
      // `config.ts` reads as a name too, and the library finds a file by the end of its path.
      const asFile = statusOf([named]) === NOT_FOUND && (await ask({ path: name }).catch(() => undefined));
      results.push(asFile || named);
    }
    if (places.length > 0) results.push(await ask({ targets: places.map((path) => ({ path })) }));
    for (const { text, inspections } of results) await print(painter.reply(text, { files: inspections }));
    return statusOf(results);
  },
};

/** Such as `resize`, `HashMap.resize`, `Stack::push` or `Array#map`. */
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*((\.|::|#)[\p{L}_$~][\p{L}\p{N}_$]*)*[?!]?$/u;

/** @param {InspectResult[]} results */
function statusOf(results) {
  const failures = results.flatMap(({ inspections }) => inspections).filter(({ status }) => status === "error");
  if (failures.some(({ structure }) => structure !== "notFound")) return FAILED;
  return failures.length > 0 ? NOT_FOUND : FOUND;
}

/** @type {Command} */
const locate = {
  usage: `Usage: signal-grep locate [FLAGS] WORDS…

Ranks the places that plain words are most likely about. These are guesses, not exact matches.

Examples:
  signal-grep locate where retries are throttled
  signal-grep locate -t ts --in src --limit 3 'How is the session stored?'`,
  flags: {
    in: { value: "PATH", help: "Where to look (repeatable)" },
    ...FILE_FLAGS,
    limit: { value: "N", help: "Show the best N files" },
    color,
  },
  async run(line) {
    if (line.operands.length === 0) throw misuse("locate", "needs a few words");
    const painter = new Painter(line.value("color"));
    const paths = line.all("in");
    const options = { about: line.operands.join(" "), paths, limit: line.number("limit", 1, 50), ...fileOptions(line) };
    const result = await engineFor(paths).locate(options, invocation());
    await print(painter.reply(result.text, result));
    return result.files.length > 0 ? FOUND : NOT_FOUND;
  },
};

/** @type {Command} */
const glob = {
  usage: `Usage: signal-grep glob [FLAGS] GLOB [PATH]

Lists every file whose name matches, oldest first. Hidden files are included.

Examples:
  signal-grep glob '*.test.ts'
  signal-grep glob -u 'dist/**/*.js' ../other`,
  flags: { "no-ignore": { short: "u", help: "List ignored files too" }, null: SEARCH_FLAGS.null, color },
  async run(line) {
    const [pattern, path, ...extra] = line.operands;
    if (pattern === undefined || extra.length > 0)
      throw misuse("glob", "takes one glob, in quotes, and one path at most");
    const painter = new Painter(line.value("color"), "scripts");
    const options = { pattern, path, noIgnore: line.has("no-ignore"), limit: MAX_FILES };
    const { paths, text, totalFiles, unread } = await library().glob({ ...options, ...unconfined(line.operands) });
    if (paths.length < totalFiles) throw new Error(`${totalFiles} files match, which is too many. Narrow the glob.`);
    if (paths.length === 0) complain(text);
    else if (unread) complain(`Could not read ${unread.join(", ")}.`);
    await print(paths.map((each) => painter.paint(each, "path") + (line.has("null") ? "\0" : "\n")).join(""));
    if (unread) return FAILED;
    return paths.length > 0 ? FOUND : NOT_FOUND;
  },
};

/** @type {Command} */
const mcp = {
  usage: `Usage: signal-grep mcp [FLAGS]

Serves the search to an agent, over the Model Context Protocol on standard input and output.
The workspace is --root, or else the client's, or else the working directory.

Examples:
  claude mcp add signal-grep -- signal-grep mcp
  codex mcp add signal-grep -- signal-grep mcp --root ~/app --root ~/library`,
  flags: {
    root: { value: "DIRECTORY", help: "A directory to search (repeatable)" },
    settings: { value: "FILE", help: "The settings, in place of Pi's signal-grep.json" },
  },
  async run(line) {
    if (line.operands.length > 0) throw misuse("mcp", "takes only flags, such as --root DIRECTORY");
    // Loading the SDK takes longer than most searches.
    const { serve } = await import("../mcp/index.js");
    serve(library(), { version: version(), roots: line.all("root"), settingsFile: line.value("settings") });
    return FOUND;
  },
};

/** @type {Map<string, Command>} */
export const SUBCOMMANDS = new Map(Object.entries({ inspect, locate, glob, mcp }));

/**
 * @param {string} name
 * @param {string} problem
 */
const misuse = (name, problem) => new Error(`${name} ${problem}. To search for the word: ${commandFor(["-e", name])}`);
