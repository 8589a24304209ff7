/** @import { InspectResult, Page, SearchOptions } from "../index.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Call } from "./fields.js" */
/** @import { Invocation, Reply, Tool } from "./tool.js" */
import { budgetFor, budgetNotes } from "./budget.js";
import { ambiguous } from "./errors.js";
import { ALL_FIELDS, FIELDS, IMPLIED_FLAGS } from "./fields.js";
import { arrayOf, boolean, enumOf, number, objectOf, string } from "./json-schema.js";
import { omit } from "./objects.js";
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
    files: arrayOf(objectOf({ path: string }, { count: number, line: number, symbol })),
    matches: arrayOf(objectOf({ index: number, path: string, line: number, text: string })),
    cursor: string,
    hasMore: boolean,
    spillPath: string,
    inspections: arrayOf(inspection),
  },
);

/** @param {string} casing */
const describe = (casing) =>
  `Search file contents by regex (${casing}), best first: each match names its function, and likely bodies are included. ` +
  "If you don't know the name, send about (plain words) instead of pattern for ranked places. " +
  "Ignored files are left out unless noIgnore. " +
  "also: more patterns the file must match. changed: HEAD or main keeps to files changed since; alone, lists changed symbols. " +
  "Broad results give exact totals and a cursor: send it alone for more, with path or glob for those files, " +
  "or with matchIndices (the {#N}) for their functions. " +
  'mode inspect reads without a search: pattern "Class.method" gives its definition, ' +
  'path "a.ts:12" or targets the enclosing function, a file its outline, a directory its tree.';

/**
 * The full tool. Under the name `grep` it has the defaults that models expect of that name.
 * @param {"signal_grep" | "grep"} name
 * @param {Engine} engine
 * @returns {Tool}
 */
export function searchTool(name, engine) {
  const asGrep = name === "grep";
  const maxLimit = asGrep ? engine.settings.grepMaxMatches : undefined;
  const defaults = asGrep ? { smartCase: false, maxLimit, spill: true } : {};
  return {
    name,
    description: describe(asGrep ? "case-sensitive" : "smart case"),
    summary: "Search code and read the symbol around a match",
    parameters,
    outputSchema,
    rules: { fields: ALL_FIELDS, implied: { ...IMPLIED_FLAGS, smartCase: !asGrep } },
    maxLimit,
    run: (call, invocation) => dispatch({ engine, defaults }, call, invocation),
  };
}

/** @typedef {{ engine: Engine, defaults: Partial<SearchOptions> }} Searcher */

/**
 * An error here recommends an inspection only after trying it, so that the model is never sent from one error to the next.
 * @param {Searcher} searcher
 * @param {Call} call
 * @param {Invocation} invocation
 * @returns {Promise<Reply>}
 */
async function dispatch(searcher, call, invocation) {
  const { engine, defaults } = searcher;
  const routed = route(call);
  switch (routed.to) {
    case "search": {
      const notes = ignoredNote(routed.unused, " beside a pattern");
      return search(engine, { ...routed.options, ...defaults }, withNotes(invocation, notes));
    }
    case "locate": {
      const notes = ignoredNote(routed.unused, " beside about");
      const result = await engine.locate(routed.options, withNotes(invocation, notes));
      return { text: result.text, structured: { ...result, complete: false }, source: { kind: "locate", result } };
    }
    case "cursor": {
      const notes = ignoredNote(routed.unused, " (a cursor keeps the options of its search)");
      return pageReply(await engine.cursor(routed.options, withNotes(invocation, notes)));
    }
    case "inspect": {
      const notes = ignoredNote(routed.unused, " when inspecting");
      return inspectReply(await engine.inspect(routed.options, withNotes(invocation, notes)));
    }
    case "listOrInspect": {
      const { listing, inspection } = routed;
      const tried = await engine.inspect(inspection, invocation).catch(() => undefined);
      if (tried?.inspections.some(({ status }) => status !== "error")) {
        throw ambiguous("This call both lists matches and inspects.", listing, { mode: "inspect", ...inspection });
      }
      const dropped = Object.keys(omit(inspection, Object.keys(listing)));
      return dispatch(searcher, listing, withNotes(invocation, ignoredNote(dropped, " (nothing there to inspect)")));
    }
    case "pathAlone":
      return answerPathAlone(engine, routed.path, call, invocation);
  }
}

/**
 * `src/a.ts:12` asks for that line. Any other path may be a search that lacks its pattern.
 * @param {Engine} engine
 * @param {string} path
 * @param {Call} call
 * @param {Invocation} invocation
 */
async function answerPathAlone(engine, path, call, invocation) {
  const { encoding, ...rest } = omit(call, ["path", "pattern", "mode"]);
  const notes = ignoredNote(Object.keys(rest), " when inspecting");
  const result = await engine.inspect({ path, encoding }, withNotes(invocation, notes));
  if (result.inspections[0]?.line !== undefined) return inspectReply(result);
  throw ambiguous("There is no pattern.", { pattern: "…", ...omit(call, ["pattern"]) }, { mode: "inspect", path });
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

/**
 * @param {InspectResult} result
 * @returns {Reply}
 */
const inspectReply = (result) => ({ text: result.text, structured: result, source: { kind: "inspect", result } });
