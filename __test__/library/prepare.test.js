import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { clear, inspect, internal, prepare, stats } from "../../index.js";
import { AN_HOUR, paths, settle } from "../support/library.js";
import { needsCache } from "../support/system.js";
import { tree, write } from "../support/tree.js";

beforeEach(() => {
  clear();
  internal.setIndexDelay(AN_HOUR);
});

async function prepared(name, files = { "sub/a.txt": "hay\n", "sub/b.txt": "needle\n" }) {
  const cwd = tree(files);
  await settle(cwd);
  await prepare({ cwd, name });
  return cwd;
}

test("the first search after it is warm", needsCache, async () => {
  const cwd = await prepared("first");
  assert.deepEqual(await paths({ cwd, pattern: "needle", prepared: "first" }), ["sub/b.txt"]);
  assert.equal(stats().cache.filesRuledOut, 1);
});

test("only a call that names the latest one relies on it, and it still reads what it reports", needsCache, async () => {
  const cwd = await prepared("latest");
  const find = (prepared) => paths({ cwd, pattern: "needle", prepared });
  write(cwd, { "sub/a.txt": "needle\n", "sub/b.txt": "gone\n" });
  assert.deepEqual(await find("latest"), []);
  for (const name of [undefined, "another"]) assert.deepEqual(await find(name), ["sub/a.txt"]);
  await prepare({ cwd, name: "newer" });
  assert.deepEqual(await find("latest"), ["sub/a.txt"]);
});

test("it answers for no other directory than its own", needsCache, async () => {
  const cwd = await prepared("own", { "a.txt": "needle\n", "one/b.txt": "needle\n", "two/c.txt": "needle\n" });
  const find = (directory) => paths({ cwd: join(cwd, directory), pattern: "needle", prepared: "own" });
  assert.deepEqual([await find("one"), await find("two")], [["b.txt"], ["c.txt"]]);
  renameSync(join(cwd, "two"), join(cwd, "three"));
  assert.deepEqual(await find("three"), ["c.txt"]);
});

test("it does nothing with the cache off, and needs a name", async () => {
  await prepare({ cwd: tree({ "a.txt": "hay\n" }), name: "off", cache: "off" });
  assert.equal(stats().cache.bytes, 0);
  await assert.rejects(prepare({ cwd: tree() }), /name/);
});

test("a directory's view has its binary files, prepared or not", needsCache, async () => {
  const cwd = await prepared("view", { "a.txt": "hay\n", "logo.png": "\0" });
  const view = async (more) => (await inspect({ cwd, path: ".", assist: true, ...more })).text;
  assert.equal(await view({ prepared: "view" }), await view({ cache: "off" }));
  assert.match(await view({ prepared: "view" }), /logo\.png/);
});

test("signatures that were shortened are made whole again once there is room", needsCache, async () => {
  const cwd = tree({ "a.txt": "some hay\n".repeat(100_000) });
  await settle(cwd);
  await prepare({ cwd, name: "tight", cacheMaxBytes: 20_000 });
  assert.equal(stats().cache.files, 1);
  await prepare({ cwd, name: "roomy" });
  assert.ok(stats().cache.bytes > 60_000);
});
