/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * The library's code for an error. The tools' own errors have none, and are all about the request.
 * @param {unknown} error
 */
export const codeOf = (error) =>
  error instanceof Error && "code" in error ? String(error.code) : "SEARCH_INVALID_REQUEST";

/**
 * The error for a call that cannot be run as it is. Its message shows the calls that may have been meant.
 * @param {string} problem
 * @param {object[]} corrected
 */
export function ambiguous(problem, ...corrected) {
  const calls = corrected.map((call) => JSON.stringify(call));
  return new Error(`${problem} Send ${calls.join(" or ")}.`);
}
