import { type Call, pick, SEARCH_FIELDS } from "../arguments/call.ts";
import { pageView } from "../views/details.ts";
import type { SearchTool } from "./define.ts";
import type { Engine } from "./engine.ts";
import { boolean, listOf, number, objectOf, string, strings } from "./schemas.ts";

const DEFAULTS = { hidden: false, limit: 50 };

/** The smallest prompt that still searches: one page of plain lines, and no follow-up calls. */
export const rgTool = (engine: Engine): SearchTool => ({
  name: "rg",
  description: "Search files for exact text or a regex (smart case); not for semantic or structural search.",
  promptSnippet: "Search file contents",
  parameters: objectOf(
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
  ),
  outputSchema: objectOf(
    {
      query: string,
      searchedPaths: strings,
      matchCount: number,
      truncated: boolean,
      matches: listOf({ path: string, line: number, column: number, text: string }),
    },
    { spillPath: string },
  ),
  dialect: { fields: SEARCH_FIELDS },
  spell,

  async run(invocation) {
    const { pattern = "", ...asked } = pick(invocation.call, SEARCH_FIELDS);
    const listing = { mode: "matches", concise: true, spill: true, maxLimit: engine.settings.grepMaxMatches } as const;
    const page = await engine.search({ ...DEFAULTS, ...asked, pattern, ...listing }, invocation);
    const structured = {
      query: pattern,
      searchedPaths: page.searchedPaths,
      matchCount: page.totalMatches,
      truncated: page.hasMore || !page.complete,
      matches: page.matches.map(({ path, line, ranges, text }) => ({
        path,
        line,
        column: (ranges[0]?.start ?? 0) + 1,
        text,
      })),
      ...pick(page, ["spillPath"]),
    };
    return { text: page.text, details: { ...structured, view: pageView(page) }, structured };
  },
});

function spell({ pattern, path, paths, ignoreCase, literal, limit, ...rest }: Call): object {
  const renamed = {
    query: pattern,
    paths: path === undefined ? paths : [path, ...(paths ?? [])],
    caseSensitive: ignoreCase === undefined ? undefined : !ignoreCase,
    fixedStrings: literal,
    maxMatches: limit,
  };
  return { ...pick(renamed, ["query", "paths", "caseSensitive", "fixedStrings", "maxMatches"]), ...rest };
}
