// What a result keeps for the terminal. Pi stores it with the conversation, so it holds only what is drawn.
import type { GlobResult, Inspection, InspectResult, LocateResult, Page, Progress } from "../../index.js";
import { pick } from "../../tools/objects.js";
import type { LibraryResult } from "../../tools/tool.js";

/** Rows of a list in the collapsed view. */
const ROWS = 8;

export type View = PageView | InspectView | LocateView | GlobView | ({ kind: "progress" } & Progress);

export interface Details {
  view: View;
  [field: string]: unknown;
}

export type PageView = ReturnType<typeof pageView>;
export type InspectView = ReturnType<typeof inspectView>;
export type LocateView = ReturnType<typeof locateView>;
export type GlobView = ReturnType<typeof globView>;

export function viewOf({ kind, result }: LibraryResult): View {
  if (kind === "page") return pageView(result);
  if (kind === "locate") return locateView(result);
  return kind === "inspect" ? inspectView(result) : globView(result);
}

function pageView(page: Page) {
  const summary = page.mode === "summary";
  return {
    kind: "page" as const,
    ...pick(page, [
      "mode",
      "totalMatches",
      "totalFiles",
      "filesSearched",
      "complete",
      "reinterpretation",
      "definitions",
    ]),
    /** Files in a summary, matches otherwise. */
    listed: summary ? page.files.length : page.matches.length,
    files: summary ? page.files.slice(0, ROWS) : [],
    changes: page.changes?.slice(0, ROWS).map((file) => pick(file, ["path", "status"])),
    matches: summary ? [] : page.matches.slice(0, ROWS),
    unreadable: page.skipped.unreadable + page.skipped.tooLarge,
    changed: page.sourceUnverifiedFileCount,
  };
}

const inspectView = ({ inspections }: InspectResult) => ({
  kind: "inspect" as const,
  entries: inspections.map(entryOf),
});

const entryOf = ({ status, structure, path, line, symbol, range, outline }: Inspection) => ({
  status,
  structure,
  path,
  line,
  symbol,
  endLine: structure === "linesAsked" ? range?.endLine : undefined,
  omitted: range ? range.omittedBefore + range.omittedAfter : 0,
  outline: outline && { first: outline.slice(0, ROWS), total: outline.length },
});

const locateView = ({ files, filesSearched }: LocateResult) => ({
  kind: "locate" as const,
  filesSearched,
  listed: files.length,
  places: files.slice(0, ROWS).map((place) => pick(place, ["path", "line", "symbol"])),
});

const globView = ({ paths, totalFiles }: GlobResult) => ({
  kind: "glob" as const,
  totalFiles,
  listed: paths.length,
  newest: paths.slice(-ROWS),
});
