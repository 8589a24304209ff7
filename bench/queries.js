// Draws queries from the tree itself, so that none was chosen by hand or tuned for.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { seeded } from "../__test__/support/random.js";
import { RIPGREP_FILES } from "./contenders.js";

const SAMPLED_FILES = 600;
const PER_CLASS = 3;
const COMPOUND_NAME = /\b(?=\w*(?:[a-z][A-Z]|[a-zA-Z]_[a-zA-Z]))[A-Za-z]\w{9,29}\b/g;

export const LITERAL_FREE = "Regex, no literal";

/** The keys of `items`, the most frequent first. */
function byFrequency(items) {
  const groups = Map.groupBy(items, (item) => item);
  return [...groups.keys()].sort((left, right) => groups.get(right).length - groups.get(left).length);
}

export function surveyTree(cwd) {
  const listing = execFileSync(rgPath, [...RIPGREP_FILES, "--files"], { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
  const files = listing.trimEnd().split("\n").sort();
  const random = seeded(1);
  const sample = [...new Set(Array.from({ length: SAMPLED_FILES }, () => random.pick(files)))];
  const texts = sample.map((path) => readFileSync(join(cwd, path), "latin1").slice(0, 50_000));
  const names = byFrequency(texts.flatMap((text) => [...new Set(text.match(COMPOUND_NAME))]));
  const rare = () => random.pick(names.slice(names.length >> 1));
  const familiar = () => random.pick(names.slice(20, 200));
  const some = (make) => Array.from({ length: PER_CLASS }, (_, place) => make(place));
  const patterns = (make) => some((place) => ({ pattern: make(place) }));
  const extension = byFrequency(files.map(extname))[0];
  return {
    cwd,
    files: files.length,
    bytes: files.reduce((sum, path) => sum + statSync(join(cwd, path)).size, 0),
    extension,
    directory: byFrequency(
      files
        .filter((path) => path.includes("/"))
        .map((path) => path.split("/", 2))
        .map(scope),
    )[0],
    longFile: longFile(files, cwd, extension),
    rare: some(rare),
    familiar: some(familiar),
    classes: {
      "Rare name": patterns(rare),
      "Two rare names": patterns(() => `${rare()}|${rare()}`),
      // Made of real pieces, which is the hard case for an index.
      Absent: patterns(() => rare().slice(0, 7) + rare().slice(-7)),
      "Common name": patterns((place) => names[place]),
      "`TODO`": [{ pattern: "TODO" }],
      "Three letters": patterns((place) => ["XXX", "jwt", "zip"][place]),
      "Regex with literals": patterns(() => familiar().replace(/^(.{4}).*(.{5})$/, "$1\\w*$2\\b")),
      "Ignore case": some(() => ({ pattern: familiar().toLowerCase(), ignoreCase: true })),
      [LITERAL_FREE]: patterns(
        (place) => ["[A-Z]{3}\\d{4}[a-z]", "\\w{25}\\s+=\\s+\\w{25}", "(\\d+\\.){3}\\d+"][place],
      ),
    },
  };
}

const scope = ([top, below]) => (below.includes(".") ? top : `${top}/${below}`);

/** The source file that is nearest to 2,000 lines long. */
function longFile(files, cwd, extension) {
  const isNear = (path) => extname(path) === extension && Math.abs(statSync(join(cwd, path)).size - 65_000) < 40_000;
  const measure = (path) => ({ path, lines: readFileSync(join(cwd, path), "latin1").split("\n").length });
  const measured = files.filter(isNear).slice(0, 300).map(measure);
  return measured.sort((left, right) => Math.abs(left.lines - 2000) - Math.abs(right.lines - 2000))[0];
}
