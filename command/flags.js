// Reads a command line. Node's parser splits it, and the checks are ours, so that the messages are too.
import { parseArgs } from "node:util";
import { insteadOf } from "../tools/names.js";

/**
 * @typedef {object} Flag
 * @property {string} [short]
 * @property {string} [value] What the help calls its value. A flag without one is a switch.
 * @property {string} [fallback] Its value if it comes last, or before another flag.
 * @property {string} [help] Without it, the flag is accepted but not listed.
 */

/** @typedef {{ name: string, value: string, words: string[] }} Given `words` give the same flag again. */

/**
 * @template {string} [Name=string]
 * @typedef {object} Command
 * @property {string} usage The help, up to the flags.
 * @property {Record<Name, Flag>} flags
 * @property {(line: CommandLine<Name>) => Promise<number>} run Gives the exit status.
 */

/** Habits from grep that `tools/` has no advice for, or none that suits a shell. */
const ADVICE = new Map([
  ["-r", "Directories are always searched: leave it out"],
  ["-R", "Directories are always searched: leave it out"],
  ["-P", "Lookaround and backreferences need no flag"],
  ["--include", "Use -g GLOB"],
  ["--exclude", "Use -g '!GLOB'"],
  ["--files", "Use signal-grep glob '*'"],
]);

/** @template {string} Name */
export class CommandLine {
  /** @type {Given[]} */
  #given = [];
  /** @type {string[]} */
  operands = [];

  /**
   * @param {string[]} args
   * @param {Record<Name, Flag>} flags
   */
  constructor(args, flags) {
    /** @type {Map<string, Flag>} */
    const known = new Map(Object.entries(flags));
    const options = Object.fromEntries([...known].map(([name, flag]) => [name, parserOption(flag)]));
    for (const token of tokensOf(args, options, known)) {
      if (token.kind === "positional") this.operands.push(token.value);
      if (token.kind !== "option") continue;
      const { name, rawName, value } = token;
      const flag = known.get(name);
      if (!flag) throw unknownFlag(rawName);
      if (flag.value && value === undefined) throw new Error(`${rawName} needs a value: ${rawName} ${flag.value}.`);
      if (!flag.value && value !== undefined) throw new Error(`${rawName} takes no value.`);
      this.#given.push({ name, value: value ?? "", words: value === undefined ? [rawName] : [rawName, value] });
    }
  }

  /** @param {Name} name */
  has = (name) => this.all(name).length > 0;

  /** @param {Name} name */
  all = (name) => this.#given.filter((flag) => flag.name === name).map(({ value }) => value);

  /** @param {Name} name */
  value = (name) => this.all(name).at(-1);

  /**
   * Of flags that override each other, the one that was given last.
   * @template {Name} N
   * @param {N[]} names
   */
  lastOf(...names) {
    const last = this.#given.findLast((flag) => names.some((name) => name === flag.name));
    return names.find((name) => name === last?.name);
  }

  /**
   * @param {Name} name
   * @param {number} least
   * @param {number} most
   */
  number(name, least, most) {
    const value = this.value(name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new Error(`--${name} takes a number from ${least} to ${most}, not "${value}".`);
  }

  /**
   * The flags as they could be typed again, less some.
   * @param {Name[]} names
   */
  flagsWithout = (...names) =>
    this.#given.filter((flag) => !names.some((name) => name === flag.name)).flatMap(({ words }) => words);
}

/**
 * The parser knows no optional values, so each one that is left out is written in, and the line is read again.
 * @param {string[]} args
 * @param {Record<string, ReturnType<typeof parserOption>>} options
 * @param {Map<string, Flag>} flags
 */
function tokensOf(args, options, flags) {
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option" || token.inlineValue) continue;
    const fallback = flags.get(token.name)?.fallback;
    const isLeftOut = token.value === undefined || token.value.startsWith("-");
    if (fallback && isLeftOut) return tokensOf(args.with(token.index, `--${token.name}=${fallback}`), options, flags);
  }
  return tokens;
}

/**
 * @param {Flag} flag
 * @returns {{ type: "string" | "boolean", short?: string }}
 */
const parserOption = ({ short, value }) => ({ type: value ? "string" : "boolean", ...(short && { short }) });

/** @param {string} written */
function unknownFlag(written) {
  const advice =
    ADVICE.get(written) ?? insteadOf(written) ?? "To search for text that starts with a dash, put -e before it";
  return new Error(`There is no flag ${written}. ${advice}. signal-grep --help lists the flags.`);
}

/** @param {Record<string, Flag>} flags */
export function describeFlags(flags) {
  const rows = Object.entries(flags).flatMap(([name, { short, value, help }]) => {
    const spelling = `${short ? `-${short},` : "   "} --${name} ${value ?? ""}`;
    return help ? `  ${spelling.padEnd(27)}${help}` : [];
  });
  return rows.join("\n");
}

/**
 * A command that a POSIX shell reads back as exactly these arguments.
 * @param {string[]} args
 */
export const commandFor = (args) => ["signal-grep", ...args.map(quoted)].join(" ");

/** @param {string} word */
const quoted = (word) => (/^[\w./:@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
