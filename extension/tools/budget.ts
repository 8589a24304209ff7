import type { ContextUsage } from "@earendil-works/pi-coding-agent";

const TOKENS = { unknown: 2000, full: 2000, tight: 1000, critical: 500 };

export interface Budget {
  budgetTier: keyof typeof TOKENS;
  contextRemainderPercent: number | null;
  resultTokenBudget: number;
}

/** How much an `auto` search may list before it summarises, given how full the model's context is. */
export function budgetFor(usage: ContextUsage | undefined): Budget {
  const used = usage?.percent ?? null;
  const free = used === null ? null : Math.max(0, 100 - used);
  const tier = tierOf(free);
  return {
    budgetTier: tier,
    contextRemainderPercent: free === null ? null : Math.round(free * 10) / 10,
    resultTokenBudget: TOKENS[tier],
  };
}

function tierOf(free: number | null): Budget["budgetTier"] {
  if (free === null) return "unknown";
  if (free > 40) return "full";
  return free >= 12 ? "tight" : "critical";
}

export function budgetNotes({ budgetTier, contextRemainderPercent, resultTokenBudget }: Budget): string[] {
  if (resultTokenBudget === TOKENS.full) return [];
  return [
    `Context is ${budgetTier} (${contextRemainderPercent}% free): results are held to ${resultTokenBudget} tokens.`,
  ];
}
