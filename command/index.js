// The `signal-grep` command. It reads flags and prints; the tools and the library do the rest.
/** @import { Command, Flag } from "./flags.js" */
import { reasonOf } from "../tools/errors.js";
import { CommandLine, describeFlags } from "./flags.js";
import { version } from "./library.js";
import { complain, print } from "./output.js";
import { search } from "./search.js";
import { FAILED, FOUND } from "./status.js";
import { SUBCOMMANDS } from "./subcommands.js";

/** @type {Record<string, Flag>} */
const COMMON_FLAGS = { help: { short: "h", help: "Show this" }, version: { short: "V", help: "Show the version" } };

/**
 * @param {string[]} args
 * @returns {Promise<number>} The exit status.
 */
export async function main(args) {
  const subcommand = SUBCOMMANDS.get(args[0] ?? "");
  /** @type {Command} */
  const command = subcommand ?? search;
  process.stdout.on("error", endOnWriteError);
  try {
    const flags = { ...command.flags, ...COMMON_FLAGS };
    const line = new CommandLine(subcommand ? args.slice(1) : args, flags);
    if (line.has("help")) await print(`${command.usage}\n\nFlags:\n${describeFlags(flags)}\n`);
    else if (line.has("version")) await print(`signal-grep ${version()}\n`);
    else return await command.run(line);
    return FOUND;
  } catch (error) {
    complain(reasonOf(error));
    return FAILED;
  }
}

/**
 * A reader such as `head` closes the pipe when it has enough, which is no failure.
 * @param {NodeJS.ErrnoException} error
 */
function endOnWriteError(error) {
  if (error.code === "EPIPE") process.exit(FOUND);
  complain(`Could not write the output: ${error.message}`);
  process.exit(FAILED);
}
