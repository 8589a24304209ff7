// One tool stands for four of the library's functions. This decides which of them a call asks for.
/** @import { CursorOptions, InspectOptions, LocateOptions, SearchOptions } from "../index.js" */
/** @import { Call } from "./fields.js" */
import { ambiguous } from "./errors.js";
import { FIELDS, fieldsOf } from "./fields.js";
import { omit, pick } from "./objects.js";

/**
 * The function, the fields that it takes, and the names of the rest. The last two leave the choice open, because only
 * the files can tell which reading works.
 * @typedef {{ to: "search", options: SearchOptions, unused: string[] }
 *   | { to: "locate", options: LocateOptions, unused: string[] }
 *   | { to: "cursor", options: CursorOptions, unused: string[] }
 *   | { to: "inspect", options: InspectOptions, unused: string[] }
 *   | { to: "listOrInspect", listing: Call, inspection: InspectOptions }
 *   | { to: "pathAlone", path: string }} Route
 */

const SEARCH_FIELDS = fieldsOf("search");
const CURSOR_FIELDS = fieldsOf("cursor");
const LOCATE_FIELDS = fieldsOf("locate");
const INSPECT_FIELDS = fieldsOf("inspect");

/** The fields that only an inspection takes, so that any of them asks for one. */
const TARGET_FIELDS = INSPECT_FIELDS.filter((field) => FIELDS[field].calls.length === 1);

/** @param {Call} call */
const hasTarget = (call) => TARGET_FIELDS.some((field) => field in call);

/**
 * @param {Call} sent
 * @returns {Route}
 */
export function route(sent) {
  const call = withoutFiller(sent);
  const { mode, cursor, pattern, about } = call;
  if (about && !pattern && !cursor && !hasTarget(call)) {
    const unused = Object.keys(omit(call, [...LOCATE_FIELDS, "mode", "pattern"]));
    return { to: "locate", options: { ...pick(call, LOCATE_FIELDS), about }, unused };
  }
  if (mode === "inspect" || hasTarget(call)) return inspection(call);
  if (cursor !== undefined) {
    const options = { ...pick(call, CURSOR_FIELDS), cursor, mode, pattern: pattern || undefined };
    return { to: "cursor", options, unused: Object.keys(omit(call, CURSOR_FIELDS)) };
  }
  if (!pattern && call.path !== undefined && !call.glob && !call.changed) return { to: "pathAlone", path: call.path };
  const options = { ...pick(call, SEARCH_FIELDS), pattern: pattern ?? "", mode };
  return { to: "search", options, unused: about ? ["about"] : [] };
}

/**
 * Some models fill in every field, with 0 for a number that they do not mean. Lines and matches count from 1.
 * A 0 that is all that the call asks for stays, so that the library can say what is wrong with it.
 * @param {Call} call
 * @returns {Call}
 */
function withoutFiller(call) {
  const targets = TARGET_FIELDS.filter((field) => field in call);
  const zeros = targets.filter((field) => call[field] === 0);
  return !call.pattern && !call.about && targets.length === 1 ? call : omit(call, zeros);
}

/**
 * @param {Call} sent
 * @returns {Route}
 */
function inspection(sent) {
  const call = withoutPaths(sent);
  const options = pick(call, INSPECT_FIELDS);
  if (!call.cursor && (call.matchIndex !== undefined || call.matchIndices)) {
    const numbers = pick(call, ["matchIndex", "matchIndices"]);
    throw ambiguous("A match number needs the cursor of the search that gave it.", { cursor: "…", ...numbers });
  }
  const searches = Boolean(call.pattern) && !call.cursor;
  const pages = call.cursor !== undefined && (call.mode === "summary" || call.mode === "matches");
  if (pages || (searches && call.mode !== "inspect")) {
    return { to: "listOrInspect", listing: omit(call, TARGET_FIELDS), inspection: options };
  }
  if (searches && !hasTarget(call)) {
    const unused = Object.keys(omit(call, [...INSPECT_FIELDS, "mode", "pattern"]));
    return { to: "inspect", options: { ...options, symbol: call.pattern }, unused };
  }
  // A pattern beside a cursor only repeats that cursor's search.
  const understood = searches ? ["mode"] : ["mode", "pattern"];
  return { to: "inspect", options, unused: Object.keys(omit(call, [...INSPECT_FIELDS, ...understood])) };
}

/**
 * An inspection takes one path, or targets.
 * @param {Call} call
 * @returns {Call}
 */
function withoutPaths(call) {
  const { paths, ...rest } = call;
  if (!paths || call.path) return call;
  if (paths.length === 1) return { ...rest, path: paths[0] };
  const hasOtherSubject = call.pattern || call.cursor || hasTarget(call);
  return hasOtherSubject ? call : { ...rest, targets: paths.map((path) => ({ path })) };
}
