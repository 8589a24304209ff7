// Searches with options and unusual patterns, beside ripgrep.
import { count, table, times } from "../format.js";
import { compareLines, timeCases } from "../race.js";

/** Prints one row for each case, with ripgrep's time and each cache mode's. */
export function besideRipgrep(cwd, cases, modes = ["off", "verify", "watch"]) {
  const names = ["ripgrep", ...modes];
  const { totals } = compareLines(names, cwd, Object.values(cases).flat());
  const ms = timeCases(names, cwd, cases);
  return Object.entries(cases).map(([label, { length }]) => [
    label,
    count(totals.splice(0, length).reduce((sum, total) => sum + total)),
    ...names.map((name) => ms[name][label]),
    ...modes.map((mode) => times(ms.ripgrep[label] / ms[mode][label])),
  ]);
}

export const HEADINGS = ["ms", "Lines", "ripgrep", "off", "verify", "watch", "÷ off", "÷ verify", "÷ watch"];

export function options({ cwd, directory, extension, longFile, rare, familiar }) {
  const [name, other] = familiar;
  const cases = {
    "One directory": [{ pattern: name, path: directory }],
    "One file": [{ pattern: "return", path: longFile.path }],
    "`glob`": [{ pattern: name, glob: `*${extension}` }],
    "`type`": [{ pattern: other, type: "markdown" }],
    "`context: 3`": [{ pattern: rare[0], context: 3 }],
    "A phrase": [{ pattern: "should never happen" }],
    "Not ASCII": [{ pattern: "é[a-z]|内核" }],
    Lookaround: [{ pattern: `(?<![.>])${name}(?!\\w)` }],
    Multiline: [{ pattern: `${name}.*\\n\\s*return`, multiline: true }],
    "`raw`, beside `rg --json`": [{ pattern: "\\bsizeof\\(struct|\\berr != nil", raw: true }],
    "Eight at once": [{ pattern: other, atOnce: 8 }],
  };
  table(HEADINGS, besideRipgrep(cwd, cases));
}
