/** @import { Page, SearchOptions } from "../index.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Invocation, Reply, Tool } from "./tool.js" */
import { budgetFor, budgetNotes } from "./budget.js";
import { ALL_FIELDS, FIELDS } from "./fields.js";
import { arrayOf, boolean, enumOf, number, objectOf, string } from "./json-schema.js";
import { route } from "./route.js";
import { ignoredNote, withNotes } from "./tool.js";

const offered = ALL_FIELDS.filter((field) => FIELDS[field].inSchema);
const parameters = objectOf({}, Object.fromEntries(offered.map((field) => [field, FIELDS[field].shape.schema])));

const symbol = objectOf({ name: string, kind: string, startLine: number, endLine: number });
const inspection = objectOf({ status: string, path: string }, { line: number, symbol, outline: arrayOf(symbol) });

const outputSchema = objectOf(
  { text: string, complete: boolean },
  {
    mode: enumOf(["summary", "matches"]),
    totalMatches: number,
    totalFiles: number,
    files: arrayOf(objectOf({ path: string, count: number })),
    matches: arrayOf(objectOf({ index: number, path: string, line: number, text: string })),
    cursor: string,
    hasMore: boolean,
    spillPath: string,
    inspections: arrayOf(inspection),
  },
);

/** @param {string} casing */
const describe = (casing) =>
  `Search file contents by regex (${casing}). Ignored files are left out unless noIgnore. ` +
  "Gives every match if few, else exact totals by file and a cursor. " +
  "Send cursor alone for more, with path(s) for those files, " +
  "or with matchIndex/matchIndices (the {#N}, up to 5) to read the enclosing function or class. " +
  "path+line or targets reads the same without a search; mode inspect with only path outlines a file.";

/**
 * The full tool. Under the name `grep` it has the defaults that models expect of that name.
 * @param {"signal_grep" | "grep"} name
 * @param {Engine} engine
 * @returns {Tool}
 */
export function searchTool(name, engine) {
  const asGrep = name === "grep";
  const defaults = asGrep ? { smartCase: false, maxLimit: engine.settings.grepMaxMatches, spill: true } : {};
  return {
    name,
    description: describe(asGrep ? "case-sensitive" : "smart case"),
    summary: "Search code and read the symbol around a match",
    parameters,
    outputSchema,
    rules: { fields: ALL_FIELDS },

    async run(call, invocation) {
      const { to, options, unused } = route(call);
      if (to === "search") return search(engine, { ...options, ...defaults }, invocation);
      if (to === "cursor") {
        const notes = ignoredNote(unused, " (a cursor keeps the options of its search)");
        return pageReply(await engine.cursor(options, withNotes(invocation, notes)));
      }
      const result = await engine.inspect(options, withNotes(invocation, ignoredNote(unused, " when inspecting")));
      return { text: result.text, structured: result, source: { kind: "inspect", result } };
    },
  };
}

/**
 * A search that leaves its size to us is fitted to the room in the model's context.
 * @param {Engine} engine
 * @param {SearchOptions} options
 * @param {Invocation} invocation
 * @returns {Promise<Reply>}
 */
async function search(engine, options, invocation) {
  const leavesSizeOpen = (options.mode ?? "auto") === "auto" && options.limit === undefined;
  if (!leavesSizeOpen) return pageReply(await engine.search(options, invocation));

  const budget = budgetFor(invocation.contextUsage?.());
  const budgeted = { ...options, tokenBudget: budget.resultTokenBudget };
  const page = await engine.search(budgeted, withNotes(invocation, budgetNotes(budget)));
  return { ...pageReply(page), details: budget };
}

/**
 * @param {Page} page
 * @returns {Reply}
 */
const pageReply = (page) => ({ text: page.text, structured: page, source: { kind: "page", result: page } });
