// Spellings of a path that only some systems have.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { cursor, search } from "../../index.js";
import { paths, rejects } from "../support/library.js";
import { needsLongPaths } from "../support/system.js";
import { tree } from "../support/tree.js";

const all = (...names) => Object.fromEntries(names.map((name) => [name, "needle\n"]));
const cwd = tree({ ...all("b.js", "src/a.ts", "node_modules/pkg/c.js"), ".gitignore": "node_modules\n" });
const extra = tree(all("deep/d.ts"));
const found = (options) => paths({ cwd, pattern: "needle", assist: true, ...options });

test("a path of over 260 characters is inside", needsLongPaths, async () => {
  const path = `${`${"n".repeat(60)}/`.repeat(5)}a.ts`;
  const cwd = tree(all(path));
  for (const options of [{}, { path }, { path: dirname(path) }]) {
    assert.deepEqual(await found({ cwd, ...options }), [path]);
  }
});

test("a file URL is shown as its file", async () => {
  assert.deepEqual(await found({ path: pathToFileURL(join(cwd, "b.js")).href }), ["b.js"]);
});

const ignoresCase = existsSync(join(cwd, "SRC"));

test("where the file system heeds letter case, so does a path", {
  skip: ignoresCase && "needs a file system that heeds letter case",
}, async () => {
  await rejects(found({ path: "SRC", assist: false }), "PATH_NOT_FOUND");
});

describe("where the file system ignores letter case", { skip: !ignoresCase || process.platform === "linux" }, () => {
  test("a path is shown as it is on disk", async () => {
    assert.deepEqual(await found({ path: "SRC/A.TS" }), ["src/a.ts"]);
    assert.deepEqual(await found({ path: "SRC", glob: "src/*.ts" }), ["src/a.ts"]);
  });

  test("a glob's directory may be in any case", async () => {
    assert.deepEqual(await found({ glob: "SRC/*.ts" }), ["src/a.ts"]);
    for (const directory of [cwd.toLowerCase(), cwd.toUpperCase()]) {
      assert.deepEqual(await found({ exclude: join(directory, "src", "*.ts") }), ["b.js"]);
    }
  });

  test("so may a cursor's path", async () => {
    const summary = await search({ cwd, pattern: "needle", mode: "summary" });
    const { matches } = await cursor({ cursor: summary.cursor, path: join("SRC", "a.ts") });
    assert.deepEqual(
      matches.map(({ path }) => path),
      ["src/a.ts"],
    );
  });
});

describe("on Windows", { skip: process.platform !== "win32" }, () => {
  const inShell = (mount, path) => `${mount}/${path[0].toLowerCase()}${path.slice(2).replaceAll("\\", "/")}`;

  test("a glob may have backslashes", async () => {
    assert.deepEqual(await found({ path: "node_modules\\pkg\\*.js" }), ["node_modules/pkg/c.js"]);
    const glob = `..\\${basename(extra)}\\**\\*.ts`;
    for (const options of [{ glob }, { path: glob }]) {
      assert.deepEqual(await found({ ...options, extraRoots: [extra] }), [`../${basename(extra)}/deep/d.ts`]);
    }
  });

  test("a glob may start at the home directory", async (t) => {
    const { USERPROFILE } = process.env;
    t.after(() => Object.assign(process.env, { USERPROFILE }));
    process.env.USERPROFILE = dirname(cwd);
    const glob = `~\\${basename(cwd)}\\src\\*.ts`;
    for (const options of [{ glob }, { path: glob }]) assert.deepEqual(await found(options), ["src/a.ts"]);
  });

  for (const mount of ["", "/mnt", "/cygdrive"]) {
    test(`a drive may be spelled ${mount}/c`, async () => {
      const source = inShell(mount, join(cwd, "src"));
      for (const options of [{ path: `${source}/a.ts` }, { path: `${source}/*.ts` }, { glob: `${source}/*.ts` }]) {
        assert.deepEqual(await found(options), ["src/a.ts"]);
      }
      assert.equal((await found({ path: extra, extraRoots: [inShell(mount, extra)] })).length, 1);
    });
  }

  test("a path may have the verbatim prefix", async () => {
    assert.deepEqual(await found({ path: `\\\\?\\${join(cwd, "src")}` }), ["src/a.ts"]);
  });

  test("a network or device path is refused without being opened", async (t) => {
    const path = `\\\\.\\pipe\\${basename(cwd)}`;
    let connections = 0;
    const server = createServer((socket) => {
      connections++;
      socket.destroy();
    }).listen(path);
    t.after(() => server.close());
    await once(server, "listening");
    await rejects(found({ path }), "PATH_DENIED");
    assert.equal(connections, 0);
  });
});
