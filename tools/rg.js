/** @import { Match } from "../index.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Call } from "./fields.js" */
/** @import { Tool } from "./tool.js" */
import { fieldsOf, IMPLIED_FLAGS } from "./fields.js";
import { arrayOf, boolean, number, objectOf, string, strings } from "./json-schema.js";
import { pick } from "./objects.js";

const DEFAULTS = { hidden: false, limit: 50 };

const fields = fieldsOf("search").filter((field) => field !== "mode");

// Each name is an alias of a field, so `fields.js` says what it means.
const parameters = objectOf(
  { query: string },
  {
    paths: strings,
    glob: strings,
    caseSensitive: boolean,
    word: boolean,
    context: number,
    maxMatches: number,
    hidden: boolean,
    fixedStrings: boolean,
  },
);

const outputSchema = objectOf(
  {
    query: string,
    searchedPaths: strings,
    matchCount: number,
    truncated: boolean,
    matches: arrayOf(objectOf({ path: string, line: number, column: number, text: string })),
  },
  { spillPath: string },
);

/**
 * The smallest prompt that still searches: one page of plain lines, and no follow-up calls.
 * @param {Engine} engine
 * @returns {Tool}
 */
export const rgTool = (engine) => ({
  name: "rg",
  description: "Search files for exact text or a regex (smart case); not for semantic or structural search.",
  summary: "Search file contents",
  parameters,
  outputSchema,
  rules: { fields, implied: { ...IMPLIED_FLAGS, mode: ["auto", "matches"], smartCase: true } },
  maxLimit: engine.settings.grepMaxMatches,
  toParameters,

  async run(call, invocation) {
    const { pattern = "", ...asked } = pick(call, fields);
    const maxLimit = engine.settings.grepMaxMatches;
    const page = await engine.search(
      { ...DEFAULTS, ...asked, pattern, mode: "matches", concise: true, spill: true, maxLimit },
      invocation,
    );
    const structured = {
      query: pattern,
      searchedPaths: page.searchedPaths,
      matchCount: page.totalMatches,
      truncated: page.hasMore || !page.complete,
      matches: page.matches.map(withColumn),
      ...pick(page, ["spillPath"]),
    };
    return { text: page.text, structured, details: structured, source: { kind: "page", result: page } };
  },
});

/** @param {Match} match */
const withColumn = ({ path, line, ranges, text }) => ({ path, line, column: (ranges[0]?.start ?? 0) + 1, text });

/** @param {Call} call */
function toParameters({ pattern, path, paths, ignoreCase, literal, limit, ...rest }) {
  const renamed = {
    query: pattern,
    paths: path === undefined ? paths : [path, ...(paths ?? [])],
    caseSensitive: ignoreCase === undefined ? undefined : !ignoreCase,
    fixedStrings: literal,
    maxMatches: limit,
  };
  return { ...pick(renamed, ["query", "paths", "caseSensitive", "fixedStrings", "maxMatches"]), ...rest };
}
