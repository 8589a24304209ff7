// Finds the field that a model means by a name.
/** @import { Field } from "./fields.js" */
import { ALL_FIELDS, FIELDS, UNSUPPORTED } from "./fields.js";

/**
 * `head_limit`, `headLimit` and `--head-limit` are one name. In a short flag, case matters.
 * @param {string} name
 */
const keyOf = (name) => (/^-?\w$/.test(name) ? name.slice(-1) : name.replace(/[-_]/g, "").toLowerCase());

/** @type {Map<string, { field: Field, negated: boolean }>} */
const MEANINGS = new Map();
for (const field of ALL_FIELDS) {
  const { aliases = [], opposites = [] } = FIELDS[field];
  for (const name of [field, ...aliases]) MEANINGS.set(keyOf(name), { field, negated: false });
  for (const name of opposites) MEANINGS.set(keyOf(name), { field, negated: true });
}

/** @param {string} name */
export const fieldNamed = (name) => MEANINGS.get(keyOf(name))?.field;

/**
 * Whether the name means the opposite of its field.
 * @param {string} name
 */
export const isNegation = (name) => MEANINGS.get(keyOf(name))?.negated === true;

/**
 * @param {string} name
 * @param {string} other
 */
export const isSameName = (name, other) => keyOf(name) === keyOf(other);

/**
 * For an option that would change the answer and that no tool has: what to do instead.
 * @param {string} name
 */
export const insteadOf = (name) =>
  UNSUPPORTED.find(({ names }) => names.some((other) => isSameName(name, other)))?.instead;
