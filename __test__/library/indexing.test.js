// When files are indexed. That the index is never stale is in freshness.test.js.
import assert from "node:assert/strict";
import { join } from "node:path";
import { beforeEach, describe, test } from "node:test";
import { clear, internal, search, stats } from "../../index.js";
import { root } from "../../scripts/paths.js";
import { AN_HOUR, finishIndexing, inProcess, lines, numbered, settle } from "../support/library.js";
import { needsCache, needsLinux } from "../support/system.js";
import { tree } from "../support/tree.js";

const FILES = 200;

async function settledTree(files = {}) {
  const small = numbered(FILES, (n) => [`d${n % 4}/${n}.txt`, "some hay\n".repeat(n)]);
  const cwd = tree({ ...Object.fromEntries(small), ...files });
  await settle(cwd);
  return cwd;
}

describe("indexing", needsCache, () => {
  beforeEach(() => {
    clear();
    internal.setIndexDelay(AN_HOUR);
  });

  for (const cache of ["verify", "watch"]) {
    test(`follows the first reply, so the second search reads nothing in vain: ${cache}`, async () => {
      const cwd = await settledTree();
      await search({ cwd, cache, pattern: "hay" });
      assert.equal(stats().cache.files, 0);
      await finishIndexing();
      await search({ cwd, cache, pattern: "needle" });
      assert.equal(stats().cache.filesRuledOut, FILES);
    });
  }

  test("takes only the files that a search has read", async () => {
    const cwd = await settledTree();
    await search({ cwd, pattern: "hay", glob: "1?.txt" });
    await search({ cwd, pattern: "hay", path: "d0/100.txt" });
    await finishIndexing();
    assert.equal(stats().cache.files, 11);
  });

  test("falls to the fifth search when calls leave no pause", async () => {
    const cwd = await settledTree();
    const indexed = [];
    while (indexed.length < 5) {
      await search({ cwd, pattern: "needle", assist: true });
      indexed.push(stats().cache.files);
    }
    assert.deepEqual(indexed, [0, 0, 0, 0, FILES]);
  });

  test("waits for a running call, and then goes on", async () => {
    const [cwd, slow] = [await settledTree(), tree({ "a.txt": `${"a".repeat(14)}\n`.repeat(1_000_000) })];
    const [controller, running] = [new AbortController(), Promise.withResolvers()];
    const options = { cwd: slow, pattern: "^(a+)+\\1(?<!a)", cache: "off" };
    const call = search(options, controller.signal, running.resolve);
    await Promise.race([running.promise, call]);
    await search({ cwd, pattern: "hay" });
    await finishIndexing();
    assert.equal(stats().cache.files, 0);
    controller.abort();
    await assert.rejects(call, { code: "SEARCH_ABORTED" });
    await finishIndexing();
    assert.equal(stats().cache.files, FILES);
  });

  test("of a long file keeps its line numbers right, however often calls interrupt it", async () => {
    const text = `${"some hay\n".repeat(99_999)}needle\n`.repeat(20);
    const cwd = tree({ "long.txt": text });
    await settle(cwd);
    const expected = numbered(20, (n) => `long.txt:${n * 100_000}:needle`);
    internal.setIndexDelay(0);
    for (let round = 0; round < 4; round++) assert.deepEqual(await lines({ cwd, pattern: "needle" }), expected);
    await finishIndexing();
    assert.equal(stats().cache.textBytes, text.length);
    assert.deepEqual(await lines({ cwd, pattern: "needle" }), expected);
  });

  test("is called off by clear()", async () => {
    const cwd = await settledTree();
    await search({ cwd, pattern: "hay" });
    clear();
    await finishIndexing();
    assert.equal(stats().cache.bytes, 0);
  });

  test("keeps no process alive", async () => {
    const body = `grep.internal.setSettleTime(15);
      grep.internal.setIndexDelay(${AN_HOUR});
      console.log((await grep.search({ pattern: "hay" })).filesSearched);`;
    assert.equal(inProcess(body, { cwd: await settledTree() }), FILES);
  });

  test("outlives the worker thread that searched, and leaves no thread of its own", needsLinux("/proc"), async () => {
    const worker = `const grep = require(${JSON.stringify(join(root, "index.cjs"))});
      grep.search({ pattern: "hay" });`;
    const body = `const { Worker } = await import("node:worker_threads");
      const fs = await import("node:fs"), { once } = await import("node:events");
      const name = (id) => { try { return fs.readFileSync("/proc/self/task/" + id + "/comm", "utf8"); } catch {} };
      const hasThread = () => fs.readdirSync("/proc/self/task").some((id) => name(id)?.startsWith("signal-grep-ind"));
      grep.internal.setSettleTime(15);
      grep.internal.setIndexDelay(${AN_HOUR});
      await once(new Worker(${JSON.stringify(worker)}, { eval: true, execArgv: [] }), "exit");
      while (!hasThread());
      grep.internal.setIndexDelay(0);
      while (hasThread());
      console.log(grep.stats().cache.files);`;
    assert.equal(inProcess(body, { cwd: await settledTree() }), FILES);
  });
});
