const TOKENS = { unknown: 2000, full: 2000, tight: 1000, critical: 500 };

/** @typedef {{ percent: number | null }} ContextUsage How much of the model's context is in use. */

/**
 * @typedef {object} Budget
 * @property {keyof typeof TOKENS} budgetTier
 * @property {number | null} contextRemainderPercent
 * @property {number} resultTokenBudget
 */

/**
 * How much an `auto` search may list before it summarises.
 * @param {ContextUsage | undefined} usage
 * @returns {Budget}
 */
export function budgetFor(usage) {
  const used = usage?.percent ?? null;
  const free = used === null ? null : Math.max(0, 100 - used);
  const tier = tierOf(free);
  return {
    budgetTier: tier,
    contextRemainderPercent: free === null ? null : Math.round(free * 10) / 10,
    resultTokenBudget: TOKENS[tier],
  };
}

/** @param {number | null} free */
function tierOf(free) {
  if (free === null) return "unknown";
  if (free > 40) return "full";
  return free >= 12 ? "tight" : "critical";
}

/** @param {Budget} budget */
export function budgetNotes({ budgetTier, contextRemainderPercent, resultTokenBudget }) {
  if (resultTokenBudget === TOKENS.full) return [];
  return [
    `Context is ${budgetTier} (${contextRemainderPercent}% free): results are held to ${resultTokenBudget} tokens.`,
  ];
}
