import { ambiguous, type Call, type Field, omit } from "./call.ts";
import { fieldNamed, insteadOf, isNegation } from "./names.ts";
import { flag, isBlank, isRecord, parsedOrSame, SHAPES, texts } from "./shapes.ts";

/** How one tool takes arguments. */
export interface Dialect {
  fields: readonly Field[];
  /** Fields that mean another one in this tool. */
  renames?: { [F in Field]?: Field };
  /** Fields that it lacks and that would change its answer, each with what to do instead. */
  refuses?: { [F in Field]?: string };
}

export interface Reading {
  call: Call;
  /** What the tool has no use for, as it was sent. */
  ignored: Record<string, unknown>;
}

type Sent = Record<string, unknown>;

/** Turns what a model sent into a clean call, or throws a message for the model. Reading a clean call changes nothing. */
export function readArguments(raw: unknown, dialect: Dialect): Reading {
  const sent = parsedOrSame(raw);
  if (!isRecord(sent)) throw ambiguous("The arguments must be an object.", { pattern: "TODO" });

  const call: Sent = {};
  const senders = new Map<Field, string>();
  const ignored: [string, unknown][] = [];
  for (const [name, value] of Object.entries(sent)) {
    const named = fieldNamed(name);
    const field = named && (dialect.renames?.[named] ?? named);
    // "[]" is a pattern, and the addon explains an empty one.
    if (isBlank(value) && !(field === "pattern" && typeof value === "string")) continue;
    if (!field || !dialect.fields.includes(field)) {
      const instead = field ? dialect.refuses?.[field] : insteadOf(name);
      if (instead && flag.read(value) !== false) throw refusal(name, instead);
      ignored.push([name, value]);
      continue;
    }
    const [into, read] = readValue(sent, name, field, dialect);
    const merged = merge(into, call[into], read);
    if (merged === undefined) throw disagreement(sent, senders.get(into) ?? into, name);
    call[into] = merged;
    senders.set(into, name);
  }
  // Other tools read a limit of 0 as no limit.
  return { call: call.limit === 0 ? omit(call, ["limit"]) : call, ignored: Object.fromEntries(ignored) };
}

function readValue(sent: Sent, name: string, field: Field, dialect: Dialect): [Field, unknown] {
  const value = sent[name];
  if (field === "path") {
    const paths = texts.read(value);
    if (paths?.length === 1) return ["path", paths[0]];
    if (paths && dialect.fields.includes("paths")) return ["paths", paths];
  }
  const read = SHAPES[field].read(value);
  if (read !== undefined) return [field, isNegation(name) ? !read : read];
  if (field === "matchIndex" && SHAPES.matchIndices.read(value)) return readValue(sent, name, "matchIndices", dialect);
  if (Array.isArray(value) && value.length > 1 && value.every((item) => SHAPES[field].read(item) !== undefined)) {
    const calls = value.slice(0, 2).map((item) => ({ ...sent, [name]: item }));
    throw ambiguous(`${name} takes one value a call.`, ...calls);
  }
  throw new Error(`${name} must be ${SHAPES[field].expected}, not ${JSON.stringify(value)}.`);
}

/** The value of a field that was sent under two names. Nothing if they disagree. */
function merge(field: Field, earlier: unknown, later: unknown): unknown {
  if (earlier === undefined || earlier === later) return later;
  if (Array.isArray(earlier) && Array.isArray(later)) return [...new Set([...earlier, ...later])];
  if (field === "context") return Math.max(Number(earlier), Number(later));
  const unset = field === "mode" ? "auto" : field === "limit" ? 0 : "";
  if (earlier === unset) return later;
  return later === unset ? earlier : undefined;
}

const disagreement = (sent: Sent, first: string, second: string): Error =>
  ambiguous(`${first} and ${second} disagree.`, omit(sent, [second]), omit(sent, [first]));

const refusal = (name: string, instead: string): Error =>
  new Error(`${name} is not supported, and ignoring it would change the answer. ${instead}.`);
