/** @import { Call } from "./fields.js" */
import { ALL_FIELDS, FIELDS } from "./fields.js";

/**
 * Brings each number into its field's range, with a note for the model on each that changes. A number that is too
 * small is dropped, because other tools read -1 as "no limit" and the nearest value would mean the opposite.
 * @param {Call} call
 * @param {number} [maxLimit] The tool's own ceiling for `limit`.
 * @returns {{ call: Call, notes: string[] }}
 */
export function withinRanges(call, maxLimit) {
  /** @type {Record<string, unknown>} */
  const fitted = { ...call };
  const notes = [];
  for (const field of ALL_FIELDS) {
    const { range } = FIELDS[field];
    const sent = call[field];
    if (!range || typeof sent !== "number") continue;
    const most = field === "limit" ? (maxLimit ?? range.most) : range.most;
    const used = Math.min(Math.floor(sent), most);
    if (used < range.least) {
      delete fitted[field];
      notes.push(`Ignored ${field} ${sent}: it takes ${range.least} to ${most}.`);
    } else if (used !== sent) {
      fitted[field] = used;
      notes.push(`Read ${field} ${sent} as ${used}: it takes ${range.least} to ${most}.`);
    }
  }
  return { call: fitted, notes };
}
