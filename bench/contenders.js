// Each contender answers a request written as our options. `run` is what is timed; `lines` says what it found.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { rgPath } from "@vscode/ripgrep";

/** Searches after which every file is indexed, even with no pause between them. */
export const FILL = 5;
/** Makes ripgrep cover the files that we do. */
export const RIPGREP_FILES = ["--no-config", "--hidden", "--glob=!.git"];

export async function outputOf(command, args, cwd) {
  const child = spawn(command, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const [chunks, [code]] = await Promise.all([child.stdout.toArray(), once(child, "close")]);
  if (code > 1) throw new Error(`${command} ${args.join(" ")} exited with ${code}`);
  return Buffer.concat(chunks).toString();
}

function ripgrepArguments({ pattern, path, glob, type, context, ignoreCase, multiline }) {
  const flags = [
    ignoreCase ? "--ignore-case" : "--smart-case",
    glob && `--glob=${glob}`,
    type && `--type=${type}`,
    context && `--context=${context}`,
    multiline && "--multiline",
  ];
  return [...RIPGREP_FILES, "--engine=auto", ...flags.filter(Boolean), "--", pattern, ...(path ? [path] : [])];
}

function ripgrep(cwd) {
  const rows = async (flags, request) =>
    (await outputOf(rgPath, [...flags, ...ripgrepArguments(request)], cwd)).split("\n").slice(0, -1);
  const plain = (request) => rows(["--line-number", "--with-filename", "--null"], request);
  return {
    run: async (request) => (request.raw ? (await rows(["--json"], request)).map(JSON.parse) : plain(request)),
    lines: async (request) =>
      (await plain({ ...request, context: 0 })).map((row) => /^[^\0]*\0\d+/.exec(row)[0].replace("\0", ":")),
  };
}

async function fff(basePath) {
  const { FileFinder } = await import("@ff-labs/fff-node");
  const finder = FileFinder.create({ basePath, aiMode: true }).value;
  await finder.waitForIndexReady(600_000);
  // Its watcher starts after the index is ready.
  await sleep(1000);
  const run = ({ pattern, ignoreCase, stopAfter }) => {
    const mode = /^\w+$/.test(pattern) ? "plain" : "regex";
    const everything = { maxFileSize: 2 ** 31, maxMatchesPerFile: 2 ** 30, pageSize: stopAfter ?? 2 ** 30 };
    return finder.grep(ignoreCase ? pattern.toLowerCase() : pattern, { mode, ...everything }).value.items;
  };
  return { run, lines: (request) => run(request).map((item) => `${item.relativePath}:${item.lineNumber}`) };
}

export async function fillCache(search, options) {
  for (let round = 0; round <= FILL; round++)
    await search({ ...options, pattern: `warming up ${round}`, timeoutMs: 600_000 });
}

const ours = (cache) => async (cwd) => {
  const { search } = await import("../index.js");
  const run = (request) => search({ cwd, cache, timeoutMs: 600_000, ...request });
  if (cache !== "off") await fillCache(search, { cwd, cache });
  const lines = async (request) => {
    const page = await run({ ...request, raw: true, context: 0 });
    const rows = page.matches.map(({ path, line }) => `${path}:${line}`);
    return Object.assign(rows, { total: page.totalMatches });
  };
  return { run, lines };
};

export const contenders = { ripgrep, fff, off: ours("off"), verify: ours("verify"), watch: ours("watch") };
