import type { SymbolRange } from "../../index.js";
import type { Messages } from "../locales/index.ts";
import type { InspectView, LocateView } from "./details.ts";
import { type Body, pathSpans, type Row, type Span, span, strong, widthOf, wrapped } from "./row.ts";

type Entry = InspectView["entries"][number];

const MARKS = { returned: span("success", "✓"), deferred: span("warning", "…"), error: span("error", "✗") };

export function inspectBody({ entries }: InspectView, width: number, words: Messages["view"]): Body {
  const outline = entries[0]?.outline;
  return {
    rows: entries.flatMap((entry) => entryRows(entry, width, words)),
    more: outline ? outline.total - outline.first.length : 0,
  };
}

export function locateBody(
  { places, listed, filesSearched }: LocateView,
  width: number,
  words: Messages["view"],
): Body {
  if (listed === 0) return { rows: [[span("muted", words.noMatches(filesSearched))]], more: 0 };
  const rows = places.flatMap(({ path, line, symbol }, place) => {
    const rank = span("dim", String(place + 1));
    return symbol
      ? symbolRows(rank, symbol, path, width)
      : [[rank, span("dim", " "), ...placeSpans(path, `:${line}`, width - 2)]];
  });
  return { rows: [[strong("text", words.ranked(listed, filesSearched))], ...rows], more: listed - places.length };
}

function entryRows(entry: Entry, width: number, words: Messages["view"]): Row[] {
  const { status, structure, path, line, endLine, symbol, omitted, outline } = entry;
  const mark = MARKS[status];
  const remarks = [
    status === "deferred" && words.deferred,
    structure !== "found" && structure !== "linesAsked" && words.structure[structure],
    status === "returned" && omitted > 0 && words.omitted(omitted),
  ].filter((remark) => typeof remark === "string");
  const heading = symbol
    ? symbolRows(mark, symbol, path, width)
    : [
        [
          mark,
          span("dim", " "),
          ...placeSpans(path, line ? `:${linesOf({ startLine: line, endLine: endLine ?? line })}` : "", width - 2),
        ],
      ];
  return [
    ...heading,
    ...remarks
      .flatMap((remark) => wrapped(status === "returned" ? "muted" : mark.color, remark, width - 2))
      .map(indented),
    ...outlineRows(outline?.first ?? []).map(indented),
  ];
}

/** A symbol and where it is: on one row if there is room. */
export function symbolRows(mark: Span, symbol: SymbolRange, path: string, width: number): Row[] {
  const title = [mark, span("dim", " "), ...nameSpans(symbol)];
  const place = indented(placeSpans(path, `:${linesOf(symbol)}`, width - 2));
  const together = [...title, ...place];
  return widthOf(together.map(({ text }) => text).join("")) <= width ? [together] : [title, place];
}

function outlineRows(symbols: SymbolRange[]): Row[] {
  const column = Math.max(...symbols.map((symbol) => linesOf(symbol).length));
  return symbols.map((symbol) => [span("dim", `${linesOf(symbol).padStart(column)} `), ...nameSpans(symbol)]);
}

const linesOf = ({ startLine, endLine }: Pick<SymbolRange, "startLine" | "endLine">): string =>
  startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;

const nameSpans = ({ kind, name, qualifiedName }: SymbolRange): Row => [
  span("syntaxKeyword", `${kind} `),
  strong("text", qualifiedName ?? name),
];

const placeSpans = (path: string, lines: string, width: number): Row => [
  ...pathSpans(path, width - lines.length),
  span("dim", lines),
];

const indented = (row: Row): Row => [span("dim", "  "), ...row];
