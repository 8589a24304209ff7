import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, test } from "node:test";
import { clear, glob, internal, prepare, search, stats } from "../../index.js";
import {
  randomDirectory,
  randomFiles,
  randomPath,
  randomPattern,
  randomRulePath,
  randomRules,
  randomText,
} from "../support/generate.js";
import { AN_HOUR, finishIndexing, inProcess, lines, numbered, paths, settle, warm } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { needsCache, needsLinux } from "../support/system.js";
import { evict, tree, write } from "../support/tree.js";

beforeEach(() => {
  clear();
  // Indexing then overlaps whatever a test does after a reply.
  internal.setIndexDelay(0);
});

/** Same size, same inode, same mtime: only the change time tells. */
function rewriteInPlace(path, change) {
  const reference = `${tree()}/times`;
  execFileSync("touch", ["-r", path, reference]);
  fs.writeFileSync(path, change(fs.readFileSync(path, "utf8")), { flag: "r+" });
  execFileSync("touch", ["-r", reference, path]);
}

/** Enough files for a directory to be shared among workers. */
const padding = Object.fromEntries(numbered(300, (n) => [`padding/${n % 2}/${n}.pad`, "hay\n"]));

function randomChange(random, cwd) {
  const entries = fs
    .readdirSync(cwd, { recursive: true })
    .filter((path) => !path.split("/").includes(".git") && !path.startsWith("padding"))
    .sort()
    .map((path) => join(cwd, path));
  const file = random.pick(entries.filter((path) => fs.statSync(path).isFile()));
  const [one, other] = [0, 1].map(() => random.pick(entries.filter((path) => fs.statSync(path).isDirectory())));
  const areApart = one && !`${one}/`.startsWith(`${other}/`) && !`${other}/`.startsWith(`${one}/`);
  const changes = {
    create: () => write(cwd, { [randomPath(random)]: randomText(random) }),
    edit: () => fs.writeFileSync(file, randomText(random)),
    append: () => fs.appendFileSync(file, randomText(random)),
    rewrite: () =>
      rewriteInPlace(file, (text) => text.replace(/load|user|TODO/g, (word) => (word === "load" ? "TODO" : "load"))),
    rename: () => fs.renameSync(file, join(cwd, `moved${random.below(4)}.ts`)),
    link: () => fs.linkSync(file, join(tree(), "outside")),
    delete: () => fs.rmSync(file),
    rules: () => write(cwd, { [randomRulePath(random)]: randomRules(random) }),
    exclude: () => write(cwd, { [`${randomDirectory(random)}.git/info/exclude`]: randomRules(random) }),
    swap() {
      if (!areApart) return;
      for (const [from, to] of [
        [one, `${one}~`],
        [other, one],
        [`${one}~`, other],
      ])
        fs.renameSync(from, to);
    },
    remake() {
      if (!one) return;
      fs.rmSync(one, { recursive: true });
      write(one, { "a.ts": randomText(random) });
    },
  };
  const name = file ? random.pick(Object.keys(changes)) : "create";
  changes[name]();
  return name;
}

for (const cache of ["verify", "watch"]) {
  describe(cache, needsCache, () => {
    const find = (cwd, pattern = "needle") => paths({ cwd, pattern, cache });

    test("equals the cache off through random changes, and is really in use", async () => {
      let [searched, ruledOut] = [0, 0];
      for (let seed = 0; seed < rounds(8); seed++) {
        const random = seeded(seed);
        const cwd = tree({ ...randomFiles(random, 50), ...(seed % 2 && padding) });
        await warm({ cwd, cache, noIgnore: true });
        for (let step = 0; step < 40; step++) {
          // The change comes before, during or after the indexing of what a search has read.
          if (random.chance(0.4)) {
            if (random.chance(0.3)) clear();
            internal.setIndexDelay(random.pick([0, AN_HOUR]));
            await search({ cwd, cache, pattern: "TODO" });
            if (random.chance(0.3)) await finishIndexing();
          }
          // Work that began before a change is void, and may still be running.
          const voided = random.chance(0.3) && prepare({ cwd, cache, name: `void ${seed} ${step}` });
          if (random.chance(0.5)) await voided;
          const change = randomChange(random, cwd);
          if (random.chance(0.25)) await settle(cwd);
          if (random.chance(0.5)) await finishIndexing();
          // Work that began after it may be done, stopped or still running when the calls come.
          const prepared = random.chance(0.5) ? `${seed} ${step}` : undefined;
          const work = new AbortController();
          const early = prepared && prepare({ cwd, cache, name: prepared }, work.signal).catch(() => {});
          if (random.chance(0.6)) await early;
          if (random.chance(0.5)) work.abort();
          const path = [randomDirectory(random)].find(
            (directory) => random.chance(0.3) && fs.existsSync(join(cwd, directory)),
          );
          for (const pattern of [randomPattern(random), "TODO", "load"]) {
            const options = { cwd, pattern, path, raw: true, glob: random.chance(0.15) ? "*.ts" : undefined };
            const before = stats().cache.filesRuledOut;
            const [cached, plain] = [
              await search({ ...options, cache, prepared }),
              await search({ ...options, cache: "off" }),
            ];
            assert.deepEqual(
              { ...cached, cursor: 0 },
              { ...plain, cursor: 0 },
              `seed ${seed}, step ${step}: ${change}`,
            );
            searched += cached.filesSearched;
            ruledOut += stats().cache.filesRuledOut - before;
          }
          const listing = { cwd, pattern: "*", limit: 1000 };
          assert.deepEqual(await glob({ ...listing, cache, prepared }), await glob({ ...listing, cache: "off" }));
          await Promise.all([voided, early]);
        }
      }
      assert.ok(ruledOut > searched / 10, `${ruledOut} of ${searched} reads were saved`);
      assert.equal(stats().cache.watchedDirectories > 0, cache === "watch" && process.platform === "linux");
    });

    test("a large directory shows what a writer has changed and not yet closed", async (t) => {
      const cwd = tree(Object.fromEntries(numbered(100, (n) => [`${n}.txt`, "hay hay\n"])));
      await warm({ cwd, cache });
      const changed = numbered(9, (n) => `${n}5.txt`);
      for (const name of changed) {
        const file = fs.openSync(join(cwd, name), "r+");
        t.after(() => fs.closeSync(file));
        fs.writeSync(file, "needle");
      }
      assert.deepEqual((await find(cwd)).sort(), changed);
    });

    test("a tree that has been still gives the same replies, and then shows each change", async () => {
      const root = write(join(tree(), "root"), {
        ...padding,
        "a/b/c.txt": "hay\n",
        "a/.x": "needle",
        "a/bin": "\0",
        "a/log": "needle",
      });
      const changes = [
        { ".gitignore": "log" },
        { "a/b/c.txt": "needle" },
        { "../.ignore": "!log" },
        { "a/.gitignore": "c.txt" },
        { "a/b/.git/info/exclude": "" },
        { "a/b/.git/info/exclude": "c.txt" },
      ];
      await warm({ cwd: root, cache, noIgnore: true });
      for (const change of changes) {
        write(root, change);
        for (const options of [{}, { hidden: false }, { noIgnore: true }]) {
          const request = { cwd: root, pattern: "needle", assist: true, concise: true, ...options };
          const { cursor, ...expected } = await search({ ...request, cache: "off" });
          for (let round = 0; round < 4; round++) {
            assert.deepEqual({ ...(await search({ ...request, cache })), cursor }, { ...expected, cursor });
          }
        }
      }
    });

    test("a pattern that needs a letter outside ASCII reads no ASCII file", async () => {
      const cwd = tree({ ...padding, "han.txt": "内核\n", "accent.txt": "é\n" });
      await warm({ cwd, cache });
      for (const [pattern, path] of [
        ["\\p{Han}", "han.txt"],
        ["é", "accent.txt"],
      ]) {
        const before = stats().cache.filesRuledOut;
        assert.deepEqual(await find(cwd, pattern), [path]);
        assert.equal(stats().cache.filesRuledOut - before, Object.keys(padding).length);
      }
    });

    test("sees a same-size rewrite with its mtime restored", async () => {
      const cwd = tree({ "a.txt": "noodle\n" });
      await warm({ cwd, cache });
      assert.equal(stats().cache.files, 1);
      rewriteInPlace(join(cwd, "a.txt"), () => "needle\n");
      assert.deepEqual(await find(cwd), ["a.txt"]);
    });

    test("sees a write through another link to the file", async () => {
      const [cwd, outside] = [tree({ "sub/a.txt": "hay\n", "sub/.gitignore": "b.txt", "sub/b.txt": "needle" }), tree()];
      for (const name of ["a.txt", ".gitignore"]) fs.linkSync(join(cwd, "sub", name), join(outside, name));
      await warm({ cwd, cache });
      write(outside, { "a.txt": "needle\n", ".gitignore": "" });
      assert.deepEqual(await find(cwd), ["sub/a.txt", "sub/b.txt"]);
    });

    test("sees a write through a new link inside the tree", async () => {
      const cwd = tree({ "a/f.txt": "hay\n", "b/": "" });
      await warm({ cwd, cache });
      fs.linkSync(join(cwd, "a/f.txt"), join(cwd, "b/l.txt"));
      fs.appendFileSync(join(cwd, "b/l.txt"), "needle\n");
      assert.deepEqual(await find(cwd), ["a/f.txt", "b/l.txt"]);
    });

    test("sees a replaced root, and a replaced directory above it", async () => {
      const top = tree({
        "outer/root/sub/a.txt": "hay\n",
        "next/root/sub/a.txt": "needle\n",
        "last/sub/b.txt": "needle\n",
      });
      const cwd = join(top, "outer/root");
      await warm({ cwd, cache });
      fs.renameSync(join(top, "outer"), join(top, "old"));
      fs.renameSync(join(top, "next"), join(top, "outer"));
      assert.deepEqual(await find(cwd), ["sub/a.txt"]);
      await warm({ cwd, cache });
      fs.rmSync(cwd, { recursive: true });
      fs.renameSync(join(top, "last"), cwd);
      assert.deepEqual(await find(cwd), ["sub/b.txt"]);
    });

    test("takes nothing from a directory that stood in for another while it was being indexed", async () => {
      const [cwd, outside] = [tree({ "a/sub/f.txt": "needle\n" }), tree({ "a/sub/f.txt": "hay\n" })];
      const swap = () => {
        fs.renameSync(join(cwd, "a"), join(outside, "away"));
        fs.renameSync(join(outside, "a"), join(cwd, "a"));
        fs.renameSync(join(outside, "away"), join(outside, "a"));
      };
      await Promise.all([cwd, outside].map(settle));
      internal.setIndexDelay(AN_HOUR);
      await find(cwd);
      swap();
      await finishIndexing();
      swap();
      assert.deepEqual(await find(cwd), ["a/sub/f.txt"]);
    });

    test("sees an empty directory replaced while a process holds it open", async () => {
      const cwd = tree({ "sub/": "" });
      await warm({ cwd, cache });
      const held = fs.openSync(join(cwd, "sub"));
      fs.renameSync(tree({ "a.txt": "needle" }), join(cwd, "sub"));
      assert.deepEqual(await find(cwd), ["sub/a.txt"]);
      fs.closeSync(held);
    });

    test("sees changes to a parent's ignore file and to the global one", async () => {
      const top = tree({ ".git/": "", "app/sub/a.txt": "needle", "app/sub/b.txt": "needle" });
      const [cwd, config] = [join(top, "app"), tree()];
      process.env.XDG_CONFIG_HOME = config;
      await warm({ cwd, cache });
      write(top, { ".gitignore": "a.txt" });
      assert.deepEqual(await find(cwd), ["sub/b.txt"]);
      write(config, { "git/ignore": "b.txt" });
      assert.deepEqual(await find(cwd), []);
      delete process.env.XDG_CONFIG_HOME;
    });

    test("follows a git checkout of another branch", async () => {
      const cwd = tree({ "src/a.txt": "hay\n", "src/gone/b.txt": "needle\n" });
      const git = (...args) =>
        execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd, stdio: "pipe" });
      const commit = () => [git("add", "-A"), git("commit", "-m", "state")];
      git("init", "-b", "one");
      commit();
      git("checkout", "-b", "two");
      fs.rmSync(join(cwd, "src/gone"), { recursive: true });
      write(cwd, { "src/a.txt": "needle\n", "src/new/c.txt": "needle\n" });
      commit();
      for (const [branch, expected] of [
        ["one", ["src/gone/b.txt"]],
        ["two", ["src/a.txt", "src/new/c.txt"]],
      ]) {
        await warm({ cwd: join(cwd, "src"), cache });
        await find(cwd);
        git("checkout", branch);
        assert.deepEqual(await find(cwd), expected);
      }
    });
  });
}

const canEvict = process.platform === "linux" && spawnSync("python3", ["-V"]).status === 0;

test("a cold disk gives the same replies as a warm one", { skip: !canEvict && "needs posix_fadvise" }, async () => {
  const files = numbered(200, (n) => [`${n % 10}/${n % 50}/${n}.txt`, `${"some hay\n".repeat(5000)}needle ${n}\n`]);
  const cwd = tree({ ...Object.fromEntries(files), ".gitignore": "7" });
  await settle(cwd);
  const options = { cwd, pattern: "needle", raw: true };
  const { cursor, ...expected } = await search({ ...options, cache: "off" });
  internal.setIndexDelay(AN_HOUR);
  for (const cache of ["off", "watch", "watch", "verify"]) {
    evict(cwd);
    assert.deepEqual({ ...(await search({ ...options, cache })), cursor }, { ...expected, cursor }, cache);
  }
});

test("watch survives an overflow of its queue", needsLinux("inotify"), async () => {
  const cwd = tree({ "noisy/a": "", "noisy/b": "", "quiet/c.txt": "hay\n" });
  await warm({ cwd, cache: "watch" });
  const capacity = Number(fs.readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
  for (let event = 0; event <= capacity; event++) fs.utimesSync(join(cwd, "noisy", "ab"[event % 2]), event, event);
  write(cwd, { "quiet/c.txt": "needle\n" });
  assert.deepEqual(await paths({ cwd, pattern: "needle", cache: "watch" }), ["quiet/c.txt"]);
  await warm({ cwd, cache: "watch" });
  write(cwd, { "quiet/d.txt": "needle\n" });
  assert.deepEqual(await paths({ cwd, pattern: "needle", cache: "watch" }), ["quiet/c.txt", "quiet/d.txt"]);
  assert.equal(stats().cache.watchedDirectories, 3);
});

/** A private user and mount namespace, in which a test may change limits and mounts. */
const isolated = (setup) => ["unshare", "--map-root-user", "--mount", "sh", "-c", `${setup}; exec "$@"`, "sh"];
const canIsolate = (() => {
  try {
    return inProcess("console.log(true)", { prefix: isolated("true"), stdio: "pipe" });
  } catch {
    return false;
  }
})();
const WARM = `grep.internal.setSettleTime(15);
  const fs = await import("node:fs");
  const find = async () => (await grep.search({ pattern: "needle", cache: "watch", raw: true })).totalMatches;
  for (let round = 0; round < 6; round++) await find();`;

test("watch takes a quarter of the limit, and checks the other directories by stamp", {
  skip: !canIsolate && "needs unshare",
}, async () => {
  const cwd = tree(Object.fromEntries(numbered(30, (n) => [`d${n}/sub/a.txt`, "hay\n"])));
  await settle(cwd);
  const body = `${WARM}
    for (let n = 1; n <= 30; n++) fs.writeFileSync("d" + n + "/sub/a.txt", "needle");
    console.log(JSON.stringify([grep.stats().cache.watchedDirectories, await find()]));`;
  assert.deepEqual(
    inProcess(body, { cwd, prefix: isolated("echo 40 > /proc/sys/user/max_inotify_watches") }),
    [10, 30],
  );
});

test("watch sees a mount, and nothing on tmpfs is remembered", { skip: !canIsolate && "needs unshare" }, async () => {
  const cwd = tree({ "sub/a.txt": "hay\n" });
  await settle(cwd);
  const body = `${WARM}
    (await import("node:child_process")).execSync("mount -t tmpfs none sub && echo needle > sub/b.txt && sleep 0.1");
    const found = await find();
    for (let round = 0; round < 6; round++) await find();
    console.log(JSON.stringify([found, grep.stats().cache.files]));`;
  assert.deepEqual(inProcess(body, { cwd, prefix: isolated("true") }), [1, 0]);
});

test("watch sees a write to a file that is mounted from the same disk", {
  skip: !canIsolate && "needs unshare",
}, async () => {
  const top = tree({ "root/sub/a.txt": "", "outside.txt": "hay\n" });
  await settle(top);
  const body = `${WARM}
    fs.appendFileSync("../outside.txt", "needle\\n");
    console.log(JSON.stringify([grep.stats().cache.files, await find()]));`;
  const prefix = isolated("mount --bind ../outside.txt sub/a.txt");
  assert.deepEqual(inProcess(body, { cwd: join(top, "root"), prefix }), [1, 1]);
});

/** Writes each line that it is given to the start of a file, through one memory map. */
const MAP_WRITER = `
import mmap, sys
with open(sys.argv[1], "r+b") as file: mapped = mmap.mmap(file.fileno(), 0)
for line in sys.stdin:
    mapped[:len(line)] = line.encode()
    print(flush=True)`;
const overlay = (upper) =>
  `mkdir -p ${upper}/files ${upper}/work && mount -t overlay -o lowerdir=lower,upperdir=${upper}/files,workdir=${upper}/work none merged`;
const mounts = {
  "a disk": ["mount --bind lower merged", true],
  overlayfs: [overlay("upper"), true],
  "overlayfs over tmpfs": [`mount -t tmpfs none upper && ${overlay("upper")}`, false],
};
for (const [name, [mount, remembersNewFiles]] of Object.entries(mounts)) {
  test(`verify sees each write through an open memory map on ${name}`, {
    skip: !canIsolate && "needs unshare",
  }, async (context) => {
    const layers = () =>
      tree({ "lower/old.txt": "hay\n", "lower/mapped.txt": "......\n", "upper/": "", "merged/": "" });
    const prefix = isolated(`${mount} && cd merged || exit`);
    if (spawnSync(prefix[0], [...prefix.slice(1), "python3", "-V"], { cwd: layers() }).status !== 0)
      return context.skip("it takes this mount, and Python for the map");
    const cwd = layers();
    await settle(cwd);
    const body = `grep.internal.setSettleTime(15);
      const fs = await import("node:fs"), { once } = await import("node:events");
      const writer = (await import("node:child_process")).spawn("python3", ["-c", ${JSON.stringify(MAP_WRITER)}, "mapped.txt"]);
      const find = async () => (await grep.search({ pattern: "needle", cache: "verify" })).totalMatches;
      fs.writeFileSync("new.txt", "hay", { flush: true });
      const found = [];
      for (const word of ["noodle", "needle", "noodle", "needle"]) {
        writer.stdin.write(word + "\\n");
        await once(writer.stdout, "data");
        found.push(await find());
        await new Promise((resolve) => setTimeout(resolve, 30));
        for (let round = 0; round < 6; round++) await find();
      }
      writer.stdin.end();
      const before = grep.stats().cache.filesRuledOut;
      await grep.search({ pattern: "absent", cache: "verify", exclude: "mapped.txt" });
      console.log(JSON.stringify([found, grep.stats().cache.filesRuledOut - before]));`;
    assert.deepEqual(inProcess(body, { cwd, prefix }), [[0, 1, 0, 1], remembersNewFiles ? 2 : 1]);
  });
}

test(
  "watch leaves ignored directories alone, and keeps its watches when a hard link appears",
  needsLinux("inotify"),
  async () => {
    const cwd = tree({ ".gitignore": "target", "src/a.txt": "hay\n", "target/debug/deps/b.txt": "hay\n" });
    const options = { cwd, cache: "watch" };
    await warm({ ...options, noIgnore: true });
    await glob({ ...options, pattern: "*" });
    assert.equal(stats().cache.watchedDirectories, 2);
    for (const link of ["target/debug/link", "src/link"]) {
      fs.linkSync(join(cwd, "target/debug/deps/b.txt"), join(cwd, link));
      await search({ ...options, pattern: "needle", path: "src/a.txt" });
      assert.equal(stats().cache.watchedDirectories, 2);
    }
    write(cwd, { "target/debug/deps/c.txt": "needle" });
    assert.deepEqual(await paths({ ...options, pattern: "needle", noIgnore: true }), ["target/debug/deps/c.txt"]);
  },
);

test("a file written just now is not remembered", async () => {
  const cwd = tree({ "a.txt": "hay\n" });
  await settle(cwd);
  const body = `for (let round = 0; round < 6; round++) await grep.search({ pattern: "x" }); console.log(grep.stats().cache.files)`;
  assert.equal(inProcess(`grep.internal.setSettleTime(3_600_000); ${body}`, { cwd }), 0);
});

test(
  "a full cache keeps under its cap, keeps what it has, and later makes room for another tree",
  needsCache,
  async () => {
    const big = () =>
      tree(Object.fromEntries(numbered(300, (n) => [`d${n % 10}/${n}.txt`, `needle${n}.\n${"hay ".repeat(2000)}`])));
    const [cwd, next, cacheMaxBytes] = [big(), big(), 50_000];
    await warm({ cwd, cacheMaxBytes });
    const full = stats().cache;
    assert.ok(full.bytes <= cacheMaxBytes && full.files > 50 && full.files < 300, JSON.stringify(full));
    for (let round = 1; round <= 80; round++)
      assert.equal((await lines({ cwd, pattern: `needle${round}\\.`, cacheMaxBytes })).length, 1);
    assert.deepEqual({ ...stats().cache, filesRuledOut: 0 }, { ...full, filesRuledOut: 0 });

    await settle(next);
    for (let round = 0; round < 100; round++)
      await search({
        cwd: next,
        pattern: "a long phrase, so that some of it is in the shortest signature",
        cacheMaxBytes,
      });
    const before = stats().cache.filesRuledOut;
    await search({
      cwd: next,
      pattern: "a long phrase, so that some of it is in the shortest signature",
      cacheMaxBytes,
    });
    assert.ok(stats().cache.filesRuledOut - before > 50);
    assert.ok(stats().cache.bytes <= cacheMaxBytes);
  },
);

test("a tree that is over the cap gets shorter signatures for all its files", needsCache, async () => {
  const cwd = tree(
    Object.fromEntries(numbered(300, (n) => [`d${n % 10}/${n}.txt`, `needle${n}.\n${"hay ".repeat(2000)}`])),
  );
  const cacheMaxBytes = 150_000;
  await warm({ cwd, cacheMaxBytes });
  const before = stats().cache;
  assert.ok(before.bytes <= cacheMaxBytes && before.files === 300, JSON.stringify(before));
  assert.equal((await search({ cwd, pattern: "a name that no file has", cacheMaxBytes })).totalMatches, 0);
  assert.equal(stats().cache.filesRuledOut - before.filesRuledOut, 300);
  for (let n = 1; n < 300; n += 7)
    assert.equal((await lines({ cwd, pattern: `needle${n}\\.`, cacheMaxBytes })).length, 1);
});
