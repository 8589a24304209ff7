import type { Theme, ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { Messages } from "../locales/index.ts";
import { callRow } from "./call.ts";
import type { GlobView, View } from "./details.ts";
import { pageBody } from "./page.ts";
import { type Body, paint, pathSpans, type Row, span, strong, wrapped } from "./row.ts";
import { inspectBody } from "./symbols.ts";

/** Rows of a collapsed result that has only text to show. */
const TEXT_ROWS = 10;

export function renderersFor(tool: string, { view: words }: Messages): ToolRenderers {
  return {
    renderCall: (sent, theme) => component(theme, () => [callRow(tool, sent, words)]),

    renderResult({ content, details }, { expanded }, theme, { isError, keyText }) {
      const view: View | undefined = details?.view;
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
      return component(theme, (width) => {
        if (view?.kind === "progress") return [[span("muted", words.progress(view.filesSearched, view.matches))]];
        const textRows = () =>
          text.split(/\r?\n/).flatMap((line) => wrapped(isError ? "error" : "toolOutput", line, width));
        if (expanded) return textRows();

        const hint = (more: number): Row => [span("dim", words.expand(more, keyText("app.tools.expand")))];
        const body = view && bodyOf(view, width, words);
        if (body) return [...body.rows, hint(body.more)];
        const rows = textRows();
        return rows.length > TEXT_ROWS ? [...rows.slice(0, TEXT_ROWS), hint(rows.length - TEXT_ROWS)] : rows;
      });
    },
  };
}

/** Nothing for details that cannot be drawn: they may come from another version, or another tool of this name. */
function bodyOf(view: View, width: number, words: Messages["view"]): Body | undefined {
  try {
    if (view.kind === "page") return pageBody(view, width, words);
    if (view.kind === "inspect") return inspectBody(view, width, words);
    return view.kind === "glob" ? globBody(view, width, words) : undefined;
  } catch {
    return undefined;
  }
}

function globBody({ totalFiles, listed, newest }: GlobView, width: number, words: Messages["view"]): Body {
  const share = listed < totalFiles ? ` · ${words.listed(listed, false)}` : "";
  const headline = [strong("text", words.files(totalFiles)), span("warning", share)];
  return { rows: [headline, ...newest.map((path) => pathSpans(path, width))], more: listed - newest.length };
}

/** Pi asks for every component's lines on every frame, so they are kept until the width or the theme changes. */
function component(theme: Theme, rowsAt: (width: number) => Row[]): Component {
  let drawn: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (drawn?.width !== width) drawn = { width, lines: rowsAt(width).map((row) => paint(row, width, theme)) };
      return drawn.lines;
    },
    invalidate() {
      drawn = undefined;
    },
  };
}
