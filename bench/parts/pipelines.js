// The calls that replace a shell pipeline, beside it, in a repository with a few uncommitted edits.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { git, isolateGit } from "../../__test__/support/git.js";
import { tree } from "../../__test__/support/tree.js";
import { fillCache, outputOf, RIPGREP_FILES } from "../contenders.js";
import { table, times } from "../format.js";
import { isolated, medianTime, settle } from "../measure.js";

const EDITED_FILES = 20;
const RG = `rg ${RIPGREP_FILES.join(" ")}`;
const CHANGED = "{ git diff -z --name-only HEAD; git ls-files -z --others --exclude-standard; }";

/** Each is our function, its options, and the pipeline. Those that `count` must find the same number of lines. */
function casesOf({ familiar: [name, other], rare, directory, symbol }) {
  return {
    "`also`": {
      call: ["search", { pattern: name, also: "return", ignoreCase: false }],
      pipeline: `${RG} -l0 ${name} . | xargs -0r rg -l0 return | xargs -0r rg -Hn ${name}`,
      count: true,
    },
    "`changed`": {
      call: ["search", { pattern: "return", ignoreCase: false, changed: true }],
      pipeline: `${CHANGED} | xargs -0r rg -Hn return`,
      count: true,
    },
    "`changed` alone": {
      call: ["search", { pattern: "", changed: true }],
      pipeline: "git diff HEAD; git ls-files --others --exclude-standard",
    },
    "A definition by name": { call: ["inspect", { symbol }], pipeline: `${RG} -nw -A40 ${symbol} .` },
    "A directory": { call: ["inspect", { path: directory }], pipeline: `ls -R ${directory}` },
    "`locate`, beside one search": {
      call: ["locate", { about: `${name} ${other}`.replaceAll("_", " ") }],
      pipeline: `${RG} -n ${rare[0]} .`,
    },
  };
}

export async function timePipelines(cwd, cases) {
  process.env.PATH = dirname(rgPath) + delimiter + process.env.PATH;
  const results = [];
  for (const { pipeline } of cases) {
    const run = () => outputOf("sh", ["-c", `${pipeline}; true`], cwd);
    results.push({ lines: (await run()).split("\n").length - 1, ms: await medianTime(run) });
  }
  return results;
}

export async function timeOurs(cwd, cases, cache) {
  const library = await import("../../index.js");
  await fillCache(library.search, { cwd, cache });
  const results = [];
  for (const { call } of cases) {
    const run = () => library[call[0]]({ cwd, cache, assist: true, ...call[1] });
    results.push({ lines: (await run()).totalMatches, ms: await medianTime(run) });
  }
  return results;
}

export async function pipelines(survey) {
  const cwd = join(tree(), "copy");
  execFileSync("cp", ["-R", survey.cwd, cwd]);
  isolateGit();
  git(cwd, "init", "--quiet");
  git(cwd, "config", "core.compression", "0");
  git(cwd, "add", "--all");
  git(cwd, "commit", "--quiet", "--message", "all");
  const sources = execFileSync("git", ["ls-files", `*${survey.extension}`], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  })
    .trimEnd()
    .split("\n");
  for (let edit = 0; edit < EDITED_FILES; edit++) {
    appendFileSync(join(cwd, sources[Math.floor((edit * sources.length) / EDITED_FILES)]), "// return\n");
  }
  await settle();
  git(cwd, "status", "--short");

  const { inspect } = await import("../../index.js");
  const { outline } = (await inspect({ cwd, path: survey.longFile.path })).inspections[0];
  const cases = casesOf({ ...survey, symbol: outline[outline.length >> 1].name });
  const measure = (name, ...more) => isolated(import.meta.url, name, cwd, Object.values(cases), ...more);
  const [peer, off, verify] = [measure("timePipelines"), measure("timeOurs", "off"), measure("timeOurs", "verify")];
  table(
    ["ms", "Pipeline", "off", "verify", "÷ off", "÷ verify"],
    Object.entries(cases).map(([label, { count }], row) => {
      if (count) assert.equal(verify[row].lines, peer[row].lines, label);
      const ours = [off[row].ms, verify[row].ms];
      return [label, peer[row].ms, ...ours, ...ours.map((ms) => times(peer[row].ms / ms))];
    }),
  );
  rmSync(cwd, { recursive: true });
}
