/** A small seeded generator (mulberry32). `SEED` and `ROUNDS` in the environment turn a test into a long run. */
export function seeded(seed) {
  let state = seed + 1_000_003 * Number(process.env.SEED ?? 0);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return {
    below,
    chance: (probability) => next() < probability,
    pick: (items) => items[below(items.length)],
    some: (limit, make) => Array.from({ length: below(limit + 1) }, make),
  };
}

export const rounds = (usual) => usual * Number(process.env.ROUNDS ?? 1);
