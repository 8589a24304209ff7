// The outputs that scripts rely on: complete, in path order, and for the request as it was written.
/** @import { FileCount, Page, SearchOptions } from "../index.js" */
/** @import { Listing, Row } from "./rows.js" */
import { library, unconfined } from "./library.js";
import { complain, print } from "./output.js";
import { RowWriter } from "./rows.js";
import { FAILED, FOUND, NOT_FOUND } from "./status.js";

/** As many as one search takes. */
export const MAX_PATHS = 256;

/** A listing is held in memory before it is printed. One that is larger than this fails. */
const MAX_LINES = 10_000_000;
const MAX_BYTES = 128 * 2 ** 20;

/**
 * @param {SearchOptions} options
 * @param {string[]} paths
 */
const searchAsWritten = (options, paths) => library().search({ ...options, ...unconfined(paths), paths, raw: true });

/**
 * The exit status for the request with no repairs, since a guess is not a match.
 * @param {SearchOptions} options
 * @param {string[]} paths
 */
export async function statusAsWritten(options, paths) {
  const page = await searchAsWritten({ ...options, stopAfter: 1 }, paths).catch(() => undefined);
  return page ? statusOf(page, options, paths) : FAILED;
}

/**
 * @param {Page} page
 * @param {SearchOptions} options
 * @param {string[]} paths
 */
export function statusOf(page, options, paths) {
  if (page.unread || selectedNothing(page, options, paths)) return FAILED;
  return page.totalFiles > 0 ? FOUND : NOT_FOUND;
}

/**
 * ripgrep takes this for a mistake, unless a path was named.
 * @param {Page} page
 * @param {SearchOptions} options
 * @param {string[]} paths
 */
const selectedNothing = ({ filesSearched, skipped }, { changed }, paths) =>
  !changed && paths.length + filesSearched + skipped.binary === 0;

/**
 * @param {Listing} listing
 * @returns {Promise<number>} The exit status.
 */
export async function list(listing) {
  const { format, options } = listing;
  // Each batch is sorted on its own.
  const paths = [...new Set(listing.paths)].sort();
  const writer = new RowWriter(listing);
  const printPages = printerFor(listing);
  let hasMatch = false;
  let hasGap = false;
  for (let start = 0; start === 0 || start < paths.length; start += MAX_PATHS) {
    const page = await searchAsWritten({ ...options, ...retentionFor(format) }, paths.slice(start, start + MAX_PATHS));
    hasMatch ||= page.totalFiles > 0;
    if (format === "quiet" && hasMatch) return FOUND;
    const problems = [...unreadIn(page), ...(await printPages(page, writer))];
    if (selectedNothing(page, options, paths))
      problems.push("No file was searched. Check -g and -t, or add -u or --hidden.");
    for (const problem of problems) complain(problem);
    hasGap ||= problems.length > 0;
    if (page.notUtf8)
      complain(`Not UTF-8, which may hide matches: ${page.notUtf8.map(writer.spell).join(", ")}. See -E.`);
  }
  if (hasGap) return FAILED;
  return hasMatch ? FOUND : NOT_FOUND;
}

/** @param {Listing} listing */
function printerFor({ format, options }) {
  if (format === "files-with-matches" || format === "quiet") return printFiles;
  if (options.pattern !== undefined) return format === "count" ? printFiles : printLines;
  if (format === "json") return printChanges;
  throw new Error("Without a pattern, --changed has no lines to list or count. Use -l or --json.");
}

/**
 * @param {Listing["format"]} format
 * @returns {Partial<SearchOptions>}
 */
function retentionFor(format) {
  if (format === "quiet") return { stopAfter: 1 };
  if (format === "all" || format === "json") return { maxKeptLines: MAX_LINES, maxKeptBytes: MAX_BYTES };
  // Counts need no lines, but the number of files that are kept follows from that of lines.
  return { mode: "summary", maxKeptLines: MAX_LINES, maxKeptBytes: 1 };
}

/** @param {Page} page */
function unreadIn({ unread = [], skipped }) {
  const others = skipped.unreadable + skipped.tooLarge - unread.length;
  return unread.length > 0 ? [`Could not search ${unread.join(", ")}${others > 0 ? ` and ${others} more` : ""}.`] : [];
}

/** @param {Page} first */
async function* pagesFrom(first) {
  let page = first;
  yield page;
  while (page.hasMore && page.cursor) {
    page = await library().cursor({ cursor: page.cursor, mode: page.mode });
    yield page;
  }
}

/**
 * @param {Page} first
 * @param {RowWriter} writer
 * @returns {Promise<string[]>} What is missing from the output.
 */
async function printFiles(first, writer) {
  /** @type {FileCount[]} */
  const files = [];
  for await (const page of pagesFrom(first)) files.push(...page.files);
  if (files.length < first.totalFiles) throw tooLarge(`${first.totalFiles} files`);
  files.sort((a, b) => (a.path < b.path ? -1 : 1));
  await print(files.map((file) => writer.file(file)).join(""));
  return [];
}

/**
 * @param {Page} first
 * @param {RowWriter} writer
 * @returns {Promise<string[]>} What is missing from the output.
 */
async function printLines(first, writer) {
  if (!first.complete) throw tooLarge(`${first.totalMatches} lines`);
  let lacksContext = false;
  for await (const page of pagesFrom(first)) {
    lacksContext ||= page.sourceUnverifiedFileCount > 0;
    await print(
      rowsOf(page)
        .map((row) => writer.line(row))
        .join(""),
    );
  }
  return lacksContext ? ["Some context is missing, because a file changed or could not be read again."] : [];
}

/**
 * @param {Page} page
 * @param {RowWriter} writer
 * @returns {Promise<string[]>} What is missing from the output.
 */
async function printChanges({ changes = [], totalFiles }, writer) {
  if (changes.length < totalFiles) throw tooLarge(`${totalFiles} files`);
  await print(changes.map((change) => writer.record({ type: "change", ...change })).join(""));
  return [];
}

/**
 * A page's matches with its context among them.
 * @param {Page} page
 * @returns {Row[]}
 */
function rowsOf({ files, matches, context = [] }) {
  const places = new Map(files.map(({ path }, place) => [path, place]));
  /** @param {Row} row */
  const placeOf = (row) => places.get(row.path) ?? 0;
  return [...matches, ...context].sort((a, b) => placeOf(a) - placeOf(b) || a.line - b.line);
}

/** @param {string} size */
const tooLarge = (size) =>
  new Error(`${size} match, which is too much to hold in memory. Search fewer paths at a time.`);
