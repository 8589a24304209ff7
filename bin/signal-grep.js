#!/usr/bin/env node
// Prints what a model would see for a search.
import { createRequire } from "node:module";
import { parseArgs } from "node:util";

const usage = `Usage: signal-grep [options] PATTERN [DIRECTORY]

  -g, --glob GLOB     search only matching files (repeatable)
  -t, --type TYPE     search only this file type (repeatable)
  -i, --ignore-case   the default is smart case
  -F, --literal       PATTERN is plain text
  -C, --context N     lines around each match
  -n, --limit N       list the first N matches instead of a summary
  -u, --no-ignore     search ignored files too

Put -- before a PATTERN that starts with a dash. Exits 0 with matches, 1 with none, 2 on an error.`;

/** Keeps a searched file's escape sequences from acting on the terminal. @param {string} text */
const inert = (text) => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      glob: { type: "string", short: "g", multiple: true },
      type: { type: "string", short: "t", multiple: true },
      "ignore-case": { type: "boolean", short: "i" },
      literal: { type: "boolean", short: "F" },
      context: { type: "string", short: "C" },
      limit: { type: "string", short: "n" },
      "no-ignore": { type: "boolean", short: "u" },
      help: { type: "boolean", short: "h" },
    },
  });
  const [pattern, cwd, ...extra] = positionals;
  if (values.help) return console.log(usage);
  if (pattern === undefined || extra.length > 0) throw new Error(usage);
  /** @param {"context" | "limit"} name */
  const count = (name) => {
    const value = values[name];
    if (value !== undefined && !/^\d+$/.test(value)) throw new Error(`--${name} takes a number, not "${value}".`);
    return value === undefined ? undefined : Number(value);
  };

  /** @type {typeof import("../index.js")} */
  const { search } = createRequire(import.meta.url)("../index.cjs");
  const page = await search({
    pattern,
    cwd,
    glob: values.glob,
    type: values.type,
    ignoreCase: values["ignore-case"],
    literal: values.literal,
    context: count("context"),
    limit: count("limit"),
    noIgnore: values["no-ignore"],
    assist: true,
    cache: "off",
  });
  console.log(inert(page.text));
  process.exitCode = page.totalMatches > 0 ? 0 : 1;
}

main().catch((error) => {
  console.error(inert(error.message));
  process.exitCode = 2;
});
