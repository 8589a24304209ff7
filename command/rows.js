// The rows of a complete listing, laid out as ripgrep's.
/** @import { ContextLine, FileCount, Match, SearchOptions } from "../index.js" */
/** @import { SearchLine } from "./search-flags.js" */
import { relative, resolve, sep } from "node:path";
import { ancestors, realPath, stat } from "../tools/roots/paths.js";
import { Painter } from "./output.js";
import { operandsOf } from "./search-flags.js";

/**
 * @typedef {object} Listing
 * @property {"all" | "json" | "files-with-matches" | "count" | "quiet"} format
 * @property {SearchLine} line
 * @property {SearchOptions} options
 * @property {string[]} paths
 * @property {boolean} [isInput] The one path holds the piped input.
 */

/** @typedef {Match | ContextLine} Row */

export class RowWriter {
  #format;
  #painter;
  #showsPath;
  #showsNumber;
  #endsPathWithNul;
  #hasContext;
  /** @type {Row | undefined} */
  #previous;

  /** @param {Listing} listing */
  constructor({ format, line, options, paths, isInput }) {
    const [first, ...others] = isInput ? paths : operandsOf(line).paths;
    this.#format = format;
    this.#painter = new Painter(line.value("color"), "scripts");
    this.#showsPath = line.has("with-filename") || others.length > 0 || !(first && stat(first)?.isFile());
    this.#showsNumber = !isInput || line.has("line-number");
    this.#endsPathWithNul = line.has("null");
    this.#hasContext = Boolean(options.before || options.after);
    /** @readonly */
    this.spell = isInput ? () => "<stdin>" : spellingOf(paths);
  }

  /** @param {FileCount} file */
  file({ path, count }) {
    if (this.#format !== "count") return this.#path(path, "\n");
    return `${this.#showsPath ? this.#path(path, ":") : ""}${count}\n`;
  }

  /** @param {Row} row */
  line(row) {
    const previous = this.#previous;
    const lastLine = previous?.path === row.path ? previous.line : undefined;
    // Two pages may both hold the context that lies between them.
    if (lastLine !== undefined && row.line <= lastLine) return "";
    this.#previous = row;
    if (this.#format === "json") return this.#json(row);

    const gap = this.#hasContext && previous && lastLine !== row.line - 1 ? "--\n" : "";
    const mark = "ranges" in row ? ":" : "-";
    const path = this.#showsPath ? this.#path(row.path, mark) : "";
    const number = this.#showsNumber ? this.#painter.paint(String(row.line), "number") + mark : "";
    const text = "ranges" in row ? this.#painter.highlight(row.text, row) : this.#painter.paint(row.text);
    return `${gap}${path}${number}${text}\n`;
  }

  /**
   * @param {string} path
   * @param {string} ending
   */
  #path(path, ending) {
    return this.#painter.paint(this.spell(path), "path") + (this.#endsPathWithNul ? "\0" : ending);
  }

  /** @param {Row} row */
  #json(row) {
    const place = { path: this.spell(row.path), line: row.line, text: row.text };
    const record =
      "ranges" in row
        ? { type: "match", ...place, ranges: row.ranges, byteOffsets: row.byteOffsets, changed: row.changed }
        : { type: "context", ...place };
    return this.record(record);
  }

  /** @param {object} record */
  record(record) {
    return `${this.#painter.paint(JSON.stringify(record))}\n`;
  }
}

/**
 * The library spells paths from the working directory. Scripts expect each to start as its argument did.
 * @param {string[]} typed
 * @returns {(path: string) => string}
 */
function spellingOf(typed) {
  const starts = typed.map((argument) => ({ argument, places: [resolve(argument), realPath(argument) ?? []].flat() }));
  const named = new Map(starts.flatMap(({ argument, places }) => places.map((place) => [place, argument])));
  let last = { path: "", spelled: "" };
  return (path) => {
    if (path !== last.path) last = { path, spelled: respelled(path, named) };
    return last.spelled;
  };
}

/**
 * @param {string} path
 * @param {Map<string, string>} named Each argument, by the absolute paths that it stands for.
 */
function respelled(path, named) {
  if (named.size === 0) return path;
  const absolute = resolve(path);
  const start = ancestors(absolute).find((place) => named.has(place));
  const argument = start && named.get(start);
  if (!start || !argument) return path;
  const rest = relative(start, absolute).replaceAll(sep, "/");
  return rest === "" || argument.endsWith("/") ? argument + rest : `${argument}/${rest}`;
}
