// Repairs what a model sent into a clean call.
/** @import { Call, Field } from "./fields.js" */
import { ambiguous } from "./errors.js";
import { FIELDS } from "./fields.js";
import { fieldNamed, insteadOf, isNegation, isSameName } from "./names.js";
import { isRecord, omit } from "./objects.js";
import { flag, isBlank, parsedOrSame, texts } from "./shapes.js";

/**
 * How one tool takes arguments.
 * @typedef {object} ArgumentRules
 * @property {readonly Field[]} fields
 * @property {{ [F in Field]?: Field }} [renames] Fields that mean another one in this tool.
 * @property {{ [F in Field]?: string }} [refuses] Fields that it lacks and that would change its answer, each with what
 *   to do instead.
 * @property {Record<string, boolean | string[]>} [implied] Options that it lacks, each with the values that ask for
 *   what it does anyway.
 */

/** @typedef {Record<string, unknown>} Arguments */

/**
 * Throws a message for the model if there is no one reading. Reading a clean call changes nothing.
 * @param {unknown} raw
 * @param {ArgumentRules} rules
 * @returns {{ call: Call, ignored: Arguments }} `ignored` holds what the tool has no use for, as it was sent.
 */
export function readArguments(raw, rules) {
  const sent = parsedOrSame(raw);
  if (!isRecord(sent)) throw ambiguous("The arguments must be an object.", { pattern: "TODO" });

  /** @type {Arguments} */
  const call = {};
  /** @type {Map<Field, string>} */
  const sentAs = new Map();
  /** @type {[string, unknown][]} */
  const ignored = [];
  for (const [name, value] of Object.entries(sent)) {
    const named = fieldNamed(name);
    const field = named && (rules.renames?.[named] ?? named);
    // "[]" is a pattern, and the library explains an empty one.
    const isPattern = field === "pattern" && typeof value === "string";
    if (isBlank(value) && !isPattern) continue;
    if (isImplied(name, value, rules)) continue;
    if (!field || !rules.fields.includes(field)) {
      const instead = field ? rules.refuses?.[field] : insteadOf(name);
      if (instead && flag.read(value) !== false) throw refusal(name, instead);
      if (!instead) ignored.push([name, value]);
      continue;
    }
    const [into, read] = readValue(sent, name, field, rules);
    const merged = merge(into, call[into], read);
    if (merged === undefined) throw disagreement(sent, sentAs.get(into) ?? into, name);
    call[into] = merged;
    sentAs.set(into, name);
  }
  // Other tools read a limit of 0 as no limit.
  return { call: call.limit === 0 ? omit(call, ["limit"]) : call, ignored: Object.fromEntries(ignored) };
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {ArgumentRules} rules
 */
function isImplied(name, value, { implied = {} }) {
  const field = fieldNamed(name);
  const [, values] = Object.entries(implied).find(([option]) => option === field || isSameName(option, name)) ?? [];
  if (typeof values === "boolean") return flag.read(value) === values;
  return values?.some((each) => field && each === FIELDS[field].shape.read(value));
}

/**
 * The value in its field's shape, and the field that takes it: a list moves from `path` to `paths`.
 * @param {Arguments} sent
 * @param {string} name
 * @param {Field} field
 * @param {ArgumentRules} rules
 * @returns {[Field, unknown]}
 */
function readValue(sent, name, field, rules) {
  const value = sent[name];
  if (field === "path") {
    const paths = texts.read(value);
    if (paths?.length === 1) return ["path", paths[0]];
    if (paths && rules.fields.includes("paths")) return ["paths", paths];
  }
  const { shape } = FIELDS[field];
  const read = shape.read(value);
  if (read !== undefined) return [field, isNegation(name) ? !read : read];
  if (field === "matchIndex" && FIELDS.matchIndices.shape.read(value)) {
    return readValue(sent, name, "matchIndices", rules);
  }
  if (Array.isArray(value) && value.length > 1 && value.every((item) => shape.read(item) !== undefined)) {
    const calls = value.slice(0, 2).map((item) => ({ ...sent, [name]: item }));
    throw ambiguous(`${name} takes one value a call.`, ...calls);
  }
  throw new Error(`${name} must be ${shape.expected}, not ${JSON.stringify(value)}.`);
}

/**
 * The value of a field that was sent under two names, or nothing if they disagree.
 * @param {Field} field
 * @param {unknown} earlier
 * @param {unknown} later
 */
function merge(field, earlier, later) {
  const { combine, neutral } = FIELDS[field];
  if (earlier === undefined || earlier === later || earlier === neutral) return later;
  if (later === neutral) return earlier;
  if (Array.isArray(earlier) && Array.isArray(later)) return [...new Set([...earlier, ...later])];
  return combine?.(Number(earlier), Number(later));
}

/**
 * @param {Arguments} sent
 * @param {string} first
 * @param {string} second
 */
const disagreement = (sent, first, second) =>
  ambiguous(`${first} and ${second} disagree.`, omit(sent, [second]), omit(sent, [first]));

/**
 * @param {string} name
 * @param {string} instead
 */
const refusal = (name, instead) =>
  new Error(`${name} is not supported, and ignoring it would change the answer. ${instead}.`);
