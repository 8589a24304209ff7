import type { FileCount, Match } from "../../index.js";
import type { Messages } from "../locales/index.ts";
import type { PageView } from "./details.ts";
import { type Body, pathSpans, type Row, span, strong, tail, widthOf, wrapped } from "./row.ts";
import { symbolRows } from "./symbols.ts";

const LONGEST_BAR = 24;

export function pageBody(page: PageView, width: number, words: Messages["view"]): Body {
  const definitions = (page.definitions ?? []).slice(0, 2);
  const rows = [
    headline(page, words),
    ...warningsOf(page, words).flatMap((warning) => wrapped("warning", `! ${warning}`, width)),
    ...definitions.flatMap(({ path, symbol }) => symbolRows(span("success", "◆"), symbol, path, width)),
    ...entries(page, width),
  ];
  return { rows, more: page.listed - page.files.length - page.matches.length };
}

function entries({ mode, changes, files, matches }: PageView, width: number): Row[] {
  if (!changes) return mode === "summary" ? bars(files, width) : listing(matches, width);
  return changes.map(({ path, status }) => [
    span("accent", `${status.charAt(0).toUpperCase()} `),
    ...pathSpans(path, width - 2),
  ]);
}

function headline(page: PageView, words: Messages["view"]): Row {
  if (page.changes) return [strong("text", words.changedFiles(page.totalFiles))];
  if (page.totalMatches === 0) return [span("muted", words.noMatches(page.filesSearched))];
  const total = page.mode === "summary" ? page.totalFiles : page.totalMatches;
  const share = page.listed < total ? ` · ${words.listed(page.listed, page.mode === "summary")}` : "";
  return [strong("text", words.matches(page.totalMatches, page.totalFiles)), span("dim", share)];
}

function warningsOf({ reinterpretation, complete, unreadable, changed }: PageView, words: Messages["view"]): string[] {
  return [
    reinterpretation && words.reinterpreted[reinterpretation.kind](reinterpretation.pattern),
    !complete && words.partial,
    unreadable > 0 && words.unreadable(unreadable),
    changed > 0 && words.changed(changed),
  ].filter((warning) => typeof warning === "string");
}

/** A file a row: its count, a bar in proportion, and its path. */
function bars(files: FileCount[], width: number): Row[] {
  const most = Math.max(...files.map(({ count }) => count));
  const digits = String(most).length;
  const barWidth = Math.min(LONGEST_BAR, Math.floor(width / 5));
  return files.map(({ path, count }) => {
    const filled = Math.max(1, Math.round((barWidth * count) / most));
    return [
      span("text", `${String(count).padStart(digits)} `),
      span("accent", `${"■".repeat(filled).padEnd(barWidth)} `),
      ...pathSpans(path, width - digits - barWidth - 2),
    ];
  });
}

function listing(matches: Match[], width: number): Row[] {
  const digits = Math.max(...matches.map(({ line }) => String(line).length));
  return matches.flatMap((match, place) => {
    const gutter = ` ${String(match.line).padStart(digits)} ${match.changed ? "+" : "│"} `;
    const row = [span("dim", gutter), ...highlighted(match, width - gutter.length)];
    return match.path === matches[place - 1]?.path ? [row] : [pathSpans(match.path, width), row];
  });
}

/** The line without its indent, slid left as far as it takes to show the first occurrence. */
function highlighted({ text, ranges, excerptStart = 0, byteOffsets }: Match, width: number): Row {
  const row: Row = [];
  let done = 0;
  // Byte offsets say nothing about positions in the decoded text.
  for (const { start, end } of byteOffsets ? [] : ranges) {
    const [from, to] = [Math.max(done, start - excerptStart), end - excerptStart];
    if (to <= from) continue;
    row.push(span("toolOutput", text.slice(done, from)), strong("warning", text.slice(from, to)));
    done = to;
  }
  row.push(span("toolOutput", text.slice(done)));

  const [before = "", first = "", ...after] = row.map((part) => part.text);
  const lead = (excerptStart > 0 ? "…" : "") + before.trimStart();
  const spare = width - widthOf(first);
  const room = Math.max(spare - widthOf(after.join("")), Math.ceil(spare / 2), 1);
  return [span("toolOutput", first ? tail(lead, room) : lead), ...row.slice(1)];
}
