import type { ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { Messages } from "../locales/index.ts";
import { callRow } from "./call.ts";
import type { GlobView, View } from "./details.ts";
import { pageBody } from "./page.ts";
import { type Body, paint, pathSpans, type Row, span, strong, wrapped } from "./row.ts";
import { inspectBody, locateBody } from "./symbols.ts";

/** Rows of a collapsed result that has only text to show. */
const TEXT_ROWS = 10;

export function renderersFor(tool: string, { view: words }: Messages): ToolRenderers {
  return {
    renderCall: (sent, theme) => component((width) => [paint(callRow(tool, sent, words), width, theme)]),

    renderResult({ content, details }, { expanded }, theme, { isError, keyText }) {
      const view: View | undefined = details?.view;
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
      const expandKey = keyText("app.tools.expand");
      const withHint = ({ rows, more }: Body): Row[] => [...rows, [span("dim", words.expand(more, expandKey))]];

      const textRows = (width: number): Row[] => {
        const rows = text.split(/\r?\n/).flatMap((line) => wrapped(isError ? "error" : "toolOutput", line, width));
        const more = rows.length - TEXT_ROWS;
        return expanded || more <= 0 ? rows : withHint({ rows: rows.slice(0, TEXT_ROWS), more });
      };
      const viewRows = (width: number): Row[] | undefined => {
        if (view?.kind === "progress") return [[span("muted", words.progress(view.filesSearched, view.matches))]];
        const body = view && !expanded ? bodyOf(view, width, words) : undefined;
        return body && withHint(body);
      };

      return component((width) => {
        const painted = (rows: Row[]) => rows.map((row) => paint(row, width, theme));
        try {
          return painted(viewRows(width) ?? textRows(width));
        } catch {
          // Stored details may come from another version or another tool, and Pi exits if drawing throws.
          return painted(textRows(width));
        }
      });
    },
  };
}

function bodyOf(view: View, width: number, words: Messages["view"]): Body | undefined {
  if (view.kind === "page") return pageBody(view, width, words);
  if (view.kind === "inspect") return inspectBody(view, width, words);
  if (view.kind === "locate") return locateBody(view, width, words);
  return view.kind === "glob" ? globBody(view, width, words) : undefined;
}

function globBody({ totalFiles, listed, newest }: GlobView, width: number, words: Messages["view"]): Body {
  const share = listed < totalFiles ? ` · ${words.listed(listed, false)}` : "";
  const headline = [strong("text", words.files(totalFiles)), span("warning", share)];
  return { rows: [headline, ...newest.map((path) => pathSpans(path, width))], more: listed - newest.length };
}

/** Pi asks for every component's lines on every frame, so they are kept until the width or the theme changes. */
function component(linesAt: (width: number) => string[]): Component {
  let drawn: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (drawn?.width !== width) drawn = { width, lines: linesAt(width) };
      return drawn.lines;
    },
    invalidate() {
      drawn = undefined;
    },
  };
}
