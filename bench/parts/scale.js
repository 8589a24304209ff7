// One tree beside ten copies of it, which for Linux overflow the cache several times.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { tree } from "../../__test__/support/tree.js";
import { contenders } from "../contenders.js";
import { count, megabytes, table } from "../format.js";
import { isolated, median, medianTime, settle, timed } from "../measure.js";

const LATER_SEARCHES = 20;

export async function timeSearches(cwd, cache, cacheMaxBytes, pattern) {
  const { search, stats } = await import("../../index.js");
  const ms = [];
  let peak = 0;
  while (ms.length < 6 + LATER_SEARCHES) {
    ms.push((await timed(() => search({ cwd, pattern, cache, cacheMaxBytes, timeoutMs: 600_000 }))).ms);
    peak = Math.max(peak, stats().cache.bytes);
  }
  const later = ms.slice(6);
  const sizes = [peak, process.memoryUsage.rss()].map(megabytes);
  return [ms[0], median(later), Math.max(...later), ...sizes, count(stats().cache.watchedDirectories)];
}

export const timeRipgrep = (cwd, pattern) => medianTime(() => contenders.ripgrep(cwd).run({ pattern }));

export async function scale({ cwd, files, rare: [pattern] }) {
  const copies = tree();
  for (let copy = 0; copy < 10; copy++) execFileSync("cp", ["-R", cwd, join(copies, `${copy}`)]);
  await settle();
  // Copying leaves little of the tree in the page cache.
  await timeRipgrep(copies, pattern);
  const row = (directory, size, cache, cap) => [
    `${count(size)} files, ${cache}, cap ${cap} MiB`,
    isolated(import.meta.url, "timeRipgrep", directory, pattern),
    ...isolated(import.meta.url, "timeSearches", directory, cache, cap * 2 ** 20, pattern),
  ];
  table(
    ["Rare name, ms", "ripgrep", "First", "Warm", "Worst warm", "Cache", "Process", "Watches"],
    [
      row(copies, 10 * files, "verify", 256),
      row(copies, 10 * files, "verify", 2560),
      row(copies, 10 * files, "watch", 2560),
      row(cwd, files, "verify", 256),
      row(cwd, files, "watch", 256),
    ],
  );
  rmSync(copies, { recursive: true });
}
