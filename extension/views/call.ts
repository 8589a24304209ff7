import type { Target } from "../../index.js";
import { readArguments } from "../../tools/arguments.js";
import { ALL_FIELDS, type Call, labelsOf } from "../../tools/fields.js";
import type { Messages } from "../locales/index.ts";
import { type Row, span, strong } from "./row.ts";

/** The tool's name and what it was asked. The arguments may still be arriving, or be wrong. */
export function callRow(tool: string, sent: unknown, words: Messages["view"]): Row {
  const title = strong("toolTitle", tool);
  try {
    const { call } = readArguments(sent, { fields: ALL_FIELDS });
    const scope = scopeOf(call).map((part) => `  ${part}`);
    return [title, span("accent", ` ${subjectOf(call, words)}`), span("muted", scope.join(""))];
  } catch {
    return [title, span("muted", ` ${JSON.stringify(sent) ?? ""}`)];
  }
}

function subjectOf(call: Call, words: Messages["view"]): string {
  const { pattern, about, cursor, mode, line, matchIndex, matchIndices, targets, symbol } = call;
  const numbers = matchIndices ?? (matchIndex ? [matchIndex] : []);
  const inspected = [
    ...numbers.map((number) => `#${number}`),
    ...(targets ?? []).map(placeOf),
    ...(symbol ?? (mode === "inspect" && pattern && !cursor ? [pattern] : [])),
  ];
  if (about && !pattern && !cursor && !line && inspected.length === 0) return `${words.about} ${about}`;
  if (mode === "inspect" || line || inspected.length > 0) return [words.inspect, ...inspected].join(" ");
  return cursor ? words.more : (pattern ?? "");
}

const placeOf = ({ path, line, endLine }: Target): string =>
  `${path}${line ? `:${line}` : ""}${endLine ? `-${endLine}` : ""}`;

function scopeOf(call: Call): string[] {
  const { path, line } = call;
  if (!path) return labelsOf(call);
  return [line ? `${path}:${line}` : path, ...labelsOf(call)];
}
