// Whole-tree searches in each class of query, beside ripgrep and fff.
import { count, table, times } from "../format.js";
import { geometricMean } from "../measure.js";
import { LITERAL_FREE } from "../queries.js";
import { compareLines, timeCases } from "../race.js";

const NAMES = ["ripgrep", "fff", "off", "verify", "watch"];
const RATIOS = [
  ["ripgrep", "off"],
  ["ripgrep", "verify"],
  ["ripgrep", "watch"],
  ["fff", "watch"],
];

export function classes({ cwd, classes }) {
  const { missed, totals } = compareLines(NAMES, cwd, Object.values(classes).flat());
  const ms = timeCases(NAMES, cwd, classes);
  const labels = Object.keys(classes);
  const withLiteral = labels.filter((label) => label !== LITERAL_FREE);
  const means = Object.fromEntries(NAMES.map((name) => [name, geometricMean(withLiteral.map((l) => ms[name][l]))]));
  const row = (label, of) => [label, ...NAMES.map(of), ...RATIOS.map(([peer, ours]) => times(of(peer) / of(ours)))];
  table(
    ["ms", ...NAMES, ...RATIOS.map((pair) => pair.join(" ÷ "))],
    [...labels.map((label) => row(label, (name) => ms[name][label])), row("**Mean, with a literal**", (n) => means[n])],
  );
  const lines = totals.reduce((sum, total) => sum + total);
  console.log(`Of ripgrep's ${count(lines)} lines, we found all and fff lacked ${count(missed.fff)}.\n`);

  const stopping = labels.map((label) => [label, classes[label].map((request) => ({ ...request, stopAfter: 50 }))]);
  const first = timeCases(["fff", "watch"], cwd, Object.fromEntries(stopping));
  table(
    ["First 50 lines, ms", "fff", "watch", "fff ÷ watch"],
    labels.map((label) => [label, first.fff[label], first.watch[label], times(first.fff[label] / first.watch[label])]),
  );
  return means;
}
