// The JSON shapes in which models send a value, and the one shape that the library takes.
/** @import { Target } from "../index.js" */
import * as json from "./json-schema.js";
import { isRecord } from "./objects.js";

/**
 * @template T
 * @typedef {object} Shape
 * @property {json.JsonSchema} schema What the model is told to send.
 * @property {string} expected The same in words, for an error.
 * @property {(value: unknown) => T | undefined} read Gives nothing if the value has no reading in this shape.
 */

/**
 * Whether this is what models put in a field that they mean to leave out.
 * @param {unknown} value
 * @returns {boolean}
 */
export function isBlank(value) {
  if (Array.isArray(value)) return value.every(isBlank);
  return value === undefined || value === null || value === "" || value === "[]";
}

/**
 * @param {unknown} value
 * @returns {unknown}
 */
export function parsedOrSame(value) {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** @type {Shape<string>} */
export const text = {
  schema: json.string,
  expected: "a string",
  read(value) {
    const single = Array.isArray(value) && value.length === 1 ? value[0] : value;
    return ["string", "number", "boolean"].includes(typeof single) ? String(single) : undefined;
  },
};

const FLAGS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

/** @type {Shape<boolean>} */
export const flag = {
  schema: json.boolean,
  expected: "true or false",
  read: (value) => FLAGS.get(text.read(value)?.trim().toLowerCase() ?? ""),
};

/**
 * A git revision, or a flag for the default one.
 * @type {Shape<string | boolean>}
 */
export const revision = {
  schema: json.string,
  expected: 'a git revision, such as "HEAD" or "main"',
  read: (value) => flag.read(value) ?? text.read(value)?.trim(),
};

/** @type {Shape<number>} */
export const number = {
  schema: json.number,
  expected: "a number",
  read(value) {
    // Pages print a match's number as {#7}.
    const digits = text.read(value)?.replace(/^\{?#|\}$/g, "");
    return digits?.trim() && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
  },
};

/** @type {Shape<Target>} */
const target = {
  schema: json.objectOf({ path: json.string }, { line: json.number, endLine: json.number }),
  expected: '{"path":"src/a.ts","line":1}',
  read(value) {
    // The library finds the lines in a place such as `a.ts:12`.
    const fields = typeof value === "string" ? { path: value } : value;
    if (!isRecord(fields)) return undefined;
    const path = text.read(fields.path);
    const [line, endLine] = [fields.line, fields.endLine].map((each) => (isBlank(each) ? 0 : number.read(each)));
    if (path === undefined || line === undefined || endLine === undefined) return undefined;
    // Lines count from 1, so 0 is a model filling in every field.
    return { path, ...(line === 0 ? {} : { line }), ...(endLine === 0 ? {} : { endLine }) };
  },
};

/**
 * One of a few words, in any case.
 * @template {string} const T
 * @param {T[]} choices
 * @param {Record<string, NoInfer<T>>} [synonyms] Other tools' words, in lower case, each with ours.
 * @returns {Shape<T>}
 */
export function oneOf(choices, synonyms = {}) {
  const meanings = new Map(Object.entries(synonyms));
  for (const choice of choices) meanings.set(choice.toLowerCase(), choice);
  return {
    schema: json.enumOf(choices),
    expected: `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`,
    read: (value) => meanings.get(text.read(value)?.toLowerCase() ?? ""),
  };
}

/**
 * One item or several.
 * @template T
 * @param {Shape<T>} item
 * @param {(value: unknown) => unknown} unpack Finds the items in a string.
 * @returns {Shape<T[]>}
 */
function listOf(item, unpack) {
  return {
    schema: json.arrayOf(item.schema),
    expected: `a list, each item ${item.expected}`,
    read(value) {
      const sent = [value].flat().flatMap(unpack);
      const items = sent.filter((each) => !isBlank(each)).map(item.read);
      return items.every((each) => each !== undefined) ? items : undefined;
    },
  };
}

/**
 * Only quoted items make a JSON list here: `[12]` is a glob or a path. No path or name holds a control character, so a
 * lone backslash, as in `["src\test.ts"]`, stands for itself.
 * @param {unknown} value
 */
function quotedList(value) {
  if (typeof value !== "string" || !/^\s*\[\s*"/.test(value)) return value;
  const list = parsedOrSame(value.replace(/\\(["\\/]|u[\da-fA-F]{4})?/g, (all, escaped) => (escaped ? all : "\\\\")));
  return Array.isArray(list) ? list : value;
}

export const texts = listOf(text, quotedList);

export const numbers = listOf(number, (value) => (typeof value === "string" ? value.split(/[\s,[\]]+/) : value));

export const targets = listOf(target, parsedOrSame);
