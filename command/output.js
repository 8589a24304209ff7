// Writes to standard output, in colour if it is wanted. No searched text is let act on a terminal.
/** @import { Match } from "../index.js" */
import { once } from "node:events";

const STYLES = { path: "35", number: "32", match: "1;31" };

/** @param {string} text */
export const inert = (text) => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

/** @param {string} message */
export const complain = (message) => console.error(`signal-grep: ${inert(message)}`);

/** @param {string} text */
export async function print(text) {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export class Painter {
  #isColoured;
  #isInert;

  /**
   * @param {string | undefined} when The value of `--color`.
   * @param {"people" | "scripts"} readers Scripts get names and lines unchanged, unless those go to a terminal.
   */
  constructor(when = "auto", readers = "people") {
    if (!["auto", "always", "never"].includes(when)) {
      throw new Error(`--color takes auto, always or never, not "${when}".`);
    }
    const { isTTY = false } = process.stdout;
    const suitsTerminal = isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
    this.#isColoured = when === "auto" ? suitsTerminal : when === "always";
    this.#isInert = isTTY || readers === "people";
  }

  /**
   * @param {string} text
   * @param {keyof typeof STYLES} [style]
   */
  paint(text, style) {
    const shown = this.#isInert ? inert(text) : text;
    return this.#isColoured && style && shown ? `\x1b[${STYLES[style]}m${shown}\x1b[0m` : shown;
  }

  /**
   * Text with a match's occurrences marked.
   * @param {string} text
   * @param {Pick<Match, "ranges" | "byteOffsets">} match
   * @param {number} [lineStart] Where in `text` the match's line starts, or would if it were whole.
   */
  highlight(text, { ranges, byteOffsets }, lineStart = 0) {
    if (!this.#isColoured || byteOffsets) return this.paint(text);
    let painted = "";
    let done = 0;
    for (const range of ranges) {
      const start = Math.max(done, lineStart + range.start);
      const end = Math.max(start, lineStart + range.end);
      painted += this.paint(text.slice(done, start)) + this.paint(text.slice(start, end), "match");
      done = end;
    }
    return painted + this.paint(text.slice(done));
  }

  /**
   * A reply's text, with its headings, line numbers and matches coloured.
   * @param {string} text
   * @param {{ files?: { path: string }[], matches?: Match[] }} [shown]
   */
  reply(text, { files = [], matches = [] } = {}) {
    const paths = files.map(({ path }) => path);
    const rows = text
      .trimEnd()
      .split("\n")
      .map((row) => {
        const [, number = "", rest = ""] = /^( *\d+)([:-].*)$/s.exec(row) ?? [];
        if (number) return this.paint(number, "number") + this.#numberedRow(Number(number), rest, matches);
        const path = paths.find((each) => row === each || row.startsWith(`${each} `) || row.startsWith(`${each}:`));
        return path ? this.paint(path, "path") + this.paint(row.slice(path.length)) : this.paint(row);
      });
    return `${rows.join("\n")}\n`;
  }

  /**
   * @param {number} line
   * @param {string} row
   * @param {Match[]} matches
   */
  #numberedRow(line, row, matches) {
    const match = matches.find((each) => each.line === line && row.includes(each.text.trim()));
    if (!match) return this.paint(row);
    const indent = match.text.length - match.text.trimStart().length;
    return this.highlight(row, match, row.indexOf(match.text.trim(), 1) - indent - (match.excerptStart ?? 0));
  }
}
