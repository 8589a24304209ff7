// The first searches of a new process, with no pause in which to index.
import { contenders, FILL } from "../contenders.js";
import { figure, megabytes, table, times } from "../format.js";
import { geometricMean, isolated, median, timed } from "../measure.js";
import { LITERAL_FREE } from "../queries.js";

export async function searchInTurn(cwd, cache, requests) {
  const { search, stats } = await import("../../index.js");
  const ms = [];
  for (const request of requests) ms.push((await timed(() => search({ cwd, cache, ...request }))).ms);
  return { ms, cache: stats().cache };
}

export async function ripgrepInTurn(cwd, requests) {
  const ms = [];
  for (const request of requests) ms.push((await timed(() => contenders.ripgrep(cwd).run(request))).ms);
  return ms;
}

export function filling({ cwd, classes }) {
  const requests = Object.entries(classes).flatMap(([label, [first]]) => (label === LITERAL_FREE ? [] : [first]));
  const turns = Array.from({ length: FILL + 1 }, (_, turn) => turn);
  // Each class takes each turn once.
  const orders = requests.map((_, start) => turns.map((turn) => requests[(start + turn) % requests.length]));
  const peerRuns = [1, 2, 3].map(() => isolated(import.meta.url, "ripgrepInTurn", cwd, requests));
  const peer = geometricMean(requests.map((_, place) => median(peerRuns.map((ms) => ms[place]))));
  let cached;
  const row = (cache) => {
    const runs = orders.map((order) => isolated(import.meta.url, "searchInTurn", cwd, cache, order));
    cached = runs[0].cache;
    const ms = turns.map((turn) => geometricMean(runs.map((run) => run.ms[turn])));
    return [cache, ...ms.map((ours) => `${figure(ours)} (${times(peer / ours)})`)];
  };
  table(
    [`Search number, ms (ripgrep: ${figure(peer)})`, ...turns.map((n) => `${n + 1}`)],
    ["verify", "watch"].map(row),
  );
  const allowed = 0.12 * cached.textBytes + 200 * cached.files;
  console.log(
    `The cache holds ${megabytes(cached.bytes)} for ${megabytes(cached.textBytes)} of text; ` +
      `12% plus 200 bytes a file is ${megabytes(allowed)}.\n`,
  );
}
