import type { CursorOptions, InspectOptions, SearchOptions } from "../../index.js";
import { ambiguous, type Call, omit, pick, SEARCH_FIELDS, TARGET_FIELDS } from "./call.ts";

/** The addon function that a call asks for, with the fields that it takes and the names of the rest. */
export type Route = { unused: string[] } & (
  | { to: "search"; options: SearchOptions }
  | { to: "cursor"; options: CursorOptions }
  | { to: "inspect"; options: InspectOptions }
);

export function route(sent: Call): Route {
  const call = withoutFiller(sent);
  const { mode, cursor, pattern } = call;
  if (mode === "inspect" || TARGET_FIELDS.some((field) => field in call)) return inspection(call);
  if (cursor !== undefined) {
    const options = {
      ...pick(call, ["path", "paths", "limit", "context"]),
      cursor,
      mode,
      pattern: pattern || undefined,
    };
    return { to: "cursor", options, unused: Object.keys(omit(call, Object.keys(options))) };
  }
  if (pattern === undefined && call.path !== undefined && !call.glob) {
    const outline = { mode: "inspect", path: call.path };
    throw ambiguous("There is no pattern.", { pattern: "…", ...call }, outline);
  }
  return { to: "search", options: { ...pick(call, SEARCH_FIELDS), pattern: pattern ?? "", mode }, unused: [] };
}

/** Some models fill in every field, with 0 for a number that they do not mean. Lines and matches count from 1. */
function withoutFiller(call: Call): Call {
  const zeros = TARGET_FIELDS.filter((field) => call[field] === 0);
  const onlyTarget = !call.pattern && zeros.length === 1 && Object.keys(pick(call, TARGET_FIELDS)).length === 1;
  return onlyTarget ? call : omit(call, zeros);
}

function inspection(sent: Call): Route {
  const call = sent.paths?.length === 1 && !sent.path ? { ...omit(sent, ["paths"]), path: sent.paths[0] } : sent;
  const options = pick(call, ["path", "cursor", ...TARGET_FIELDS]);
  const listing = omit(call, TARGET_FIELDS);
  if (!call.cursor && (call.matchIndex !== undefined || call.matchIndices)) {
    const numbers = pick(call, ["matchIndex", "matchIndices"]);
    throw ambiguous("A match number needs the cursor of the search that gave it.", { cursor: "…", ...numbers });
  }
  const searches = call.pattern && !call.cursor;
  if (call.mode !== "inspect" && (searches || (call.mode ?? "auto") !== "auto")) {
    throw ambiguous("This call both lists matches and inspects.", listing, { mode: "inspect", ...options });
  }
  if (call.mode === "inspect" && searches && Object.keys(options).length === 0) {
    throw ambiguous("To inspect a match, search first and then send its cursor and number.", omit(call, ["mode"]));
  }
  const unused = Object.keys(omit(call, [...Object.keys(options), "mode", ...(searches ? [] : ["pattern"])]));
  return { to: "inspect", options, unused };
}
