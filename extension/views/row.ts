// Every character of a view passes through `paint`, which is what keeps it harmless and within the width.
import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { printable } from "../printable.ts";

export interface Span {
  text: string;
  color: ThemeColor;
  bold?: boolean;
}

/** One line, cut at the width. */
export type Row = Span[];

/** A collapsed result, and how many items of its list only the full text shows. */
export interface Body {
  rows: Row[];
  more: number;
}

export const span = (color: ThemeColor, text: string): Span => ({ color, text });
export const strong = (color: ThemeColor, text: string): Span => ({ color, text, bold: true });

export const widthOf = (text: string): number => visibleWidth(printable(text));

export function paint(row: Row, width: number, theme: Theme): string {
  const fits = widthOf(row.map(({ text }) => text).join("")) <= width;
  let room = fits ? Number.POSITIVE_INFINITY : width - 1;
  let line = "";
  for (const { text, color, bold } of row) {
    const shown = fits ? printable(text) : sliceByColumn(printable(text), 0, room, true);
    if (shown) line += theme.fg(color, bold ? theme.bold(shown) : shown);
    room -= widthOf(text);
    if (room <= 0) break;
  }
  return fits ? line : line + theme.fg("dim", "…");
}

/** As many rows as the text needs. */
export const wrapped = (color: ThemeColor, text: string, width: number): Row[] =>
  wrapTextWithAnsi(printable(text), width).map((line) => [span(color, line)]);

/** The end of `text`, where a path has its name and a line has the approach to its match. */
export function tail(text: string, width: number): string {
  const excess = widthOf(text) - width;
  return excess <= 0 ? text : `…${sliceByColumn(printable(text), excess + 1, Math.max(0, width - 1), true)}`;
}

/** A path with its directory subdued. */
export function pathSpans(path: string, width: number): Row {
  const shown = tail(path, width);
  const name = shown.lastIndexOf("/") + 1;
  return [span("muted", shown.slice(0, name)), span("accent", shown.slice(name))];
}
