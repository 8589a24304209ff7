import { Type } from "typebox";
import type { Page, SearchOptions } from "../../index.js";
import { ALL_FIELDS } from "../arguments/call.ts";
import { route } from "../arguments/route.ts";
import { inspectView, pageView } from "../views/details.ts";
import { budgetFor, budgetNotes } from "./budget.ts";
import { type Invocation, ignoredNote, type Outcome, type SearchTool } from "./define.ts";
import type { Engine } from "./engine.ts";
import { boolean, listOf, number, objectOf, string, strings } from "./schemas.ts";

const parameters = objectOf(
  {},
  {
    pattern: string,
    path: string,
    paths: strings,
    glob: strings,
    exclude: strings,
    type: strings,
    literal: boolean,
    ignoreCase: boolean,
    hidden: boolean,
    noIgnore: boolean,
    context: number,
    limit: number,
    mode: Type.String({ enum: ["auto", "summary", "matches", "inspect"] }),
    cursor: string,
    line: number,
    matchIndex: number,
    matchIndices: Type.Array(number),
    targets: listOf({ path: string, line: number }, { endLine: number }),
  },
);

const symbol = objectOf({ name: string, kind: string, startLine: number, endLine: number });

const outputSchema = objectOf(
  { text: string, complete: boolean },
  {
    mode: Type.String({ enum: ["summary", "matches"] }),
    totalMatches: number,
    totalFiles: number,
    files: listOf({ path: string, count: number }),
    matches: listOf({ index: number, path: string, line: number, text: string }),
    cursor: string,
    hasMore: boolean,
    spillPath: string,
    inspections: listOf({ status: string, path: string }, { line: number, symbol, outline: Type.Array(symbol) }),
  },
);

const describe = (casing: string) =>
  `Search file contents by regex (${casing}). Ignored files are left out unless noIgnore. ` +
  "Gives every match if few, else exact totals by file and a cursor. " +
  "Send cursor alone for more, with path(s) for those files, " +
  "or with matchIndex/matchIndices (the {#N}, up to 5) to read the enclosing function or class. " +
  "path+line or targets reads the same without a search; mode inspect with only path outlines a file.";

const ANCHORS_GUIDELINE =
  "Search results have no hashline anchors: before an edit, get them from pi-hashline-edit-pro's own read or grep";

/** `signal_grep`, or the same tool under the name and with the defaults of Pi's `grep`. */
export function searchTool(name: "signal_grep" | "grep", engine: Engine, editsNeedAnchors: boolean): SearchTool {
  const overrides = name === "grep";
  const defaults = overrides ? { smartCase: false, maxLimit: engine.settings.grepMaxMatches, spill: true } : {};
  return {
    name,
    description: describe(overrides ? "case-sensitive" : "smart case"),
    promptSnippet: "Search code and read the symbol around a match",
    promptGuidelines: [
      `Prefer the ${name} tool to rg or grep in the shell`,
      ...(editsNeedAnchors ? [ANCHORS_GUIDELINE] : []),
    ],
    parameters,
    outputSchema,
    dialect: { fields: ALL_FIELDS },

    async run(invocation) {
      const { to, options, unused } = route(invocation.call);
      if (to === "search") return search(engine, { ...options, ...defaults }, invocation);
      if (to === "cursor") {
        const notes = ignoredNote(unused, " (a cursor keeps the options of its search)");
        return pageOutcome(await engine.cursor(options, withNotes(invocation, notes)));
      }
      const result = await engine.inspect(options, withNotes(invocation, ignoredNote(unused, " when inspecting")));
      return { text: result.text, details: { view: inspectView(result) }, structured: result };
    },
  };
}

async function search(engine: Engine, options: SearchOptions, invocation: Invocation): Promise<Outcome> {
  const choosesItsSize = (options.mode ?? "auto") === "auto" && options.limit === undefined;
  if (!choosesItsSize) return pageOutcome(await engine.search(options, invocation));

  const budget = budgetFor(invocation.ctx.getContextUsage());
  const budgeted = { ...options, tokenBudget: budget.resultTokenBudget };
  return pageOutcome(await engine.search(budgeted, withNotes(invocation, budgetNotes(budget))), budget);
}

const pageOutcome = (page: Page, details = {}): Outcome => ({
  text: page.text,
  details: { ...details, view: pageView(page) },
  structured: page,
});

const withNotes = (invocation: Invocation, notes: string[]): Invocation => ({
  ...invocation,
  notes: [...invocation.notes, ...notes],
});
