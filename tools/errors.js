/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * The error for a call that cannot be run as it is. Its message shows the calls that may have been meant.
 * @param {string} problem
 * @param {object[]} corrected
 */
export function ambiguous(problem, ...corrected) {
  const calls = corrected.map((call) => JSON.stringify(call));
  return new Error(`${problem} Send ${calls.join(" or ")}.`);
}
