// What all the tools share: their form, forgiving arguments, and errors that keep their code.
/** @import { GlobResult, InspectResult, LocateResult, Page, Progress } from "../index.js" */
/** @import { ArgumentRules } from "./arguments.js" */
/** @import { ContextUsage } from "./budget.js" */
/** @import { Call } from "./fields.js" */
/** @import { JsonSchema } from "./json-schema.js" */
import { readArguments } from "./arguments.js";
import { codeOf, reasonOf } from "./errors.js";
import { withinRanges } from "./ranges.js";

/** The highest `limit` of a call with `about`. */
const MAX_PLACES = 50;

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} description
 * @property {string} summary One line, for a host's list of tools.
 * @property {JsonSchema} parameters
 * @property {JsonSchema} outputSchema
 * @property {ArgumentRules} rules
 * @property {number} [maxLimit] The highest `limit`, if it is not that of the field's range.
 * @property {(call: Call) => object} [toParameters] A clean call under the names of `parameters`, where they differ.
 * @property {(call: Call, invocation: Invocation) => Promise<Reply>} run
 */

/**
 * What the host knows about one call.
 * @typedef {object} CallContext
 * @property {string} cwd
 * @property {() => string[]} [ownFiles] What the host has written for this conversation to search, such as job logs.
 * @property {() => string[]} [namedFiles] Other files and directories to which the host has pointed the model.
 * @property {() => ContextUsage | undefined} [contextUsage]
 * @property {string} [prepared] The name of the preparation that the call may rely on.
 * @property {AbortSignal} [signal]
 * @property {(progress: Progress) => void} [onProgress]
 */

/** @typedef {CallContext & { notes: string[] }} Invocation `notes` are lines for the model about its call. */

/**
 * @typedef {{ kind: "page", result: Page }
 *   | { kind: "inspect", result: InspectResult }
 *   | { kind: "locate", result: LocateResult }
 *   | { kind: "glob", result: GlobResult }} LibraryResult
 */

/**
 * @typedef {object} Reply
 * @property {string} text For the model.
 * @property {object} structured What `outputSchema` describes.
 * @property {object} [details] Facts for a host to keep with the conversation.
 * @property {LibraryResult} source For a host that draws its own view.
 */

/** @typedef {{ text: string, code: string }} Failure */

/**
 * Repairs arguments so that they fit `tool.parameters`, for a host that validates them before `runTool`.
 * Throws a message for the model.
 * @param {Tool} tool
 * @param {unknown} sent
 */
export function prepareArguments(tool, sent) {
  const { call, ignored } = readArguments(sent, tool.rules);
  return { ...ignored, ...(tool.toParameters?.(call) ?? call) };
}

/**
 * Runs a call, prepared or as the model sent it. Never rejects.
 * @param {Tool} tool
 * @param {unknown} sent
 * @param {CallContext} context
 * @returns {Promise<Reply | Failure>}
 */
export async function runTool(tool, sent, context) {
  try {
    const { call: asked, ignored } = readArguments(sent, tool.rules);
    const { call, notes } = withinRanges(asked, asked.about && !asked.pattern ? MAX_PLACES : tool.maxLimit);
    return await tool.run(call, { ...context, notes: [...ignoredNote(Object.keys(ignored)), ...notes] });
  } catch (error) {
    return { text: reasonOf(error), code: codeOf(error) };
  }
}

/**
 * @param {string[]} names
 * @param {string} [circumstance]
 */
export const ignoredNote = (names, circumstance = "") =>
  names.length > 0 ? [`Ignored${circumstance}: ${names.join(", ")}.`] : [];

/**
 * @param {Invocation} invocation
 * @param {string[]} notes
 * @returns {Invocation}
 */
export const withNotes = (invocation, notes) => ({ ...invocation, notes: [...invocation.notes, ...notes] });
