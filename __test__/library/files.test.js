// Which files a search covers, and how it reads them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { glob, inspect, search } from "../../index.js";
import { inProcess, lines, linesInEveryMode, paths, rejects } from "../support/library.js";
import { needsLinks, needsLinux, needsUnix } from "../support/system.js";
import { tree, write } from "../support/tree.js";

const all = (...names) => Object.fromEntries(names.map((name) => [name, "needle\n"]));
const found = (cwd, options) => paths({ cwd, pattern: "needle", ...options });

describe("ignore rules", () => {
  test(".gitignore counts outside a repository, and stops at the root of one", async () => {
    const cwd = tree({ ".gitignore": "*.log\n", ...all("a.log", "a.txt", "repo/b.log"), "repo/.git/": "" });
    assert.deepEqual(await found(cwd), ["a.txt", "repo/b.log"]);
    write(cwd, { ".gitignore": "*\n" });
    assert.deepEqual(await found(join(cwd, "repo")), ["b.log"]);
  });

  test("a worktree takes info/exclude from its main repository, and a submodule from its own", async () => {
    const cwd = tree({
      "main/.git/info/exclude": "a.txt",
      "main/.git/worktrees/w/commondir": "../..\n",
      "main/.git/modules/sub/info/exclude": "b.txt",
      "work/.git": "gitdir: ../main/.git/worktrees/w\r\n",
      "main/sub/.git": "gitdir: ../.git/modules/sub\n",
      ...all("work/a.txt", "work/b.txt", "main/sub/a.txt", "main/sub/b.txt"),
    });
    assert.deepEqual(await found(cwd), ["main/sub/a.txt", "work/b.txt"]);
  });

  const rules = "# caf\u00e9\n.env\nout/\n";
  const saved = {
    CRLF: rules.replaceAll("\n", "\r\n"),
    BOM: "\uFEFF.env\nout/",
    "UTF-16": Buffer.from(`\uFEFF${rules}`, "utf16le"),
    "Latin-1": Buffer.from(rules, "latin1"),
    "a bad glob": `a{\n${rules}`,
  };
  for (const [form, content] of Object.entries(saved)) {
    test(`an ignore file with ${form} still applies`, async () => {
      assert.deepEqual(await found(tree({ ".gitignore": content, ...all(".env", "out/a", "b") })), ["b"]);
    });
  }
});

describe("globs and types", () => {
  const cwd = tree({
    ".gitignore": "gen.ts",
    ...all(
      "a.ts",
      "gen.ts",
      "b.py",
      "src/c.ts",
      "src/deep/d.tsx",
      "src/e.vue2",
      "app/[id]/x.tsx",
      "app/i/x.tsx",
      "lib/src/f.ts",
    ),
  });
  const cases = [
    [{ glob: "*.ts" }, "a.ts lib/src/f.ts src/c.ts"],
    [{ glob: "gen.ts" }, ""],
    [{ glob: "src/*.ts" }, "src/c.ts"],
    [{ glob: "./a.ts" }, "a.ts"],
    [{ glob: "./*.ts" }, "a.ts"],
    [{ glob: "/src/*.ts" }, "src/c.ts"],
    [{ glob: `${cwd}/src/**` }, "src/c.ts src/deep/d.tsx src/e.vue2"],
    [{ glob: "src/", exclude: "deep" }, "lib/src/f.ts src/c.ts src/e.vue2"],
    [{ path: "src", glob: "deep/*" }, "src/deep/d.tsx"],
    [{ path: "src", glob: "src/deep/*" }, "src/deep/d.tsx"],
    [{ glob: ["*.py", "*.{vue2,nope}"] }, "b.py src/e.vue2"],
    [{ glob: "app/[id]/x.tsx" }, "app/[id]/x.tsx"],
    [{ path: "app/[id]/x.tsx" }, "app/[id]/x.tsx"],
    [{ glob: "app/[id]/*.tsx" }, "app/[id]/x.tsx"],
    [{ glob: "**/[id]/*" }, "app/[id]/x.tsx app/i/x.tsx"],
    [{ path: "app", exclude: "app/[id]/**" }, "app/i/x.tsx"],
    [{ path: "lib", glob: `${cwd}/src/*.ts` }, ""],
    [{ path: "lib", exclude: `${cwd}/src/**` }, "lib/src/f.ts"],
    [{ paths: ["lib", "lib/src"], glob: "src/*.ts" }, "lib/src/f.ts"],
    [{ paths: ["src/*.ts", "lib/*.ts"], assist: true }, "src/c.ts"],
    [{ path: "*/{deep,src}", assist: true }, "lib/src/f.ts src/deep/d.tsx"],
    [{ exclude: ["src/**", "app/", "*.py"] }, "a.ts lib/src/f.ts"],
    [{ glob: ["*.ts", "!lib"] }, "a.ts src/c.ts"],
    [{ type: "python" }, "b.py"],
    [{ type: "all", path: "src" }, "src/c.ts src/deep/d.tsx"],
    [{ type: "typescript", path: "src" }, "src/c.ts src/deep/d.tsx"],
    [{ type: ["vue2", ".py"] }, "b.py src/e.vue2"],
    [{ type: "ts", glob: "src/deep/**" }, "src/deep/d.tsx"],
    [{ paths: ["src", "./src/deep", "src/c.ts", join(cwd, "src")] }, "src/c.ts src/deep/d.tsx src/e.vue2"],
    [{ paths: [".", "gen.ts"], glob: "a.*" }, "a.ts gen.ts"],
  ];
  for (const [options, expected] of cases) {
    test(JSON.stringify(options).replace(/"[^"]*signal-grep-test-[^/]*\/[^/"]*/, '"$CWD'), async () =>
      assert.equal((await found(cwd, options)).join(" "), expected),
    );
  }
});

describe("roots", () => {
  test("an absolute glob works in an extra root", async () => {
    const base = tree(all("cwd/a.txt", "out/b.txt", "out/c.md"));
    const [cwd, pattern, extraRoots] = [join(base, "cwd"), join(base, "out/*.txt"), ["../out"]];
    assert.deepEqual(await found(cwd, { extraRoots, path: "../out", glob: pattern }), ["../out/b.txt"]);
    assert.deepEqual(await found(cwd, { extraRoots, path: "../out", exclude: pattern }), ["../out/c.md"]);
    assert.deepEqual(await found(cwd, { extraRoots, glob: "../out/*.txt", assist: true }), ["../out/b.txt"]);
    assert.equal((await glob({ cwd, extraRoots, pattern, assist: true })).totalFiles, 1);
  });

  test("two names that are shown alike are inspected apart", needsLinux("file names of any bytes"), async () => {
    const cwd = tree();
    for (const byte of [0xfe, 0xff]) fs.writeFileSync(Buffer.from([...Buffer.from(`${cwd}/`), byte]), `needle ${byte}`);
    const { cursor } = await search({ cwd, pattern: "needle" });
    assert.match((await inspect({ cursor, matchIndices: [1, 2] })).text, /needle 254.*needle 255/s);
  });

  const outside = tree(all("secret.txt"));
  const cwd = tree(all("real/a.txt", ".git/config", ".hg/x", "sub/.svn/y", ".jj/z"));

  test("version-control internals are never searched", async () => {
    assert.deepEqual(await found(cwd, { noIgnore: true, glob: ["**", ".git/**"] }), ["real/a.txt"]);
    for (const path of [".git", ".git/config", ".GIT/config", "sub/.svn"])
      await rejects(found(cwd, { path }), "PATH_DENIED", /version-control/);
  });

  test("a path outside is refused alike whether or not it exists", async () => {
    for (const path of [outside, join(outside, "absent"), "..", "real/../../absent"])
      await rejects(found(cwd, { path }), "PATH_DENIED", /extraRoots/);
    await rejects(inspect({ cwd, path: join(outside, "secret.txt"), line: 1 }), "PATH_DENIED");
    await rejects(glob({ cwd, pattern: "*", path: outside }), "PATH_DENIED");
    await rejects(found(cwd, { path: "absent" }), "PATH_NOT_FOUND", /absent/);
    assert.deepEqual(await found(cwd, { path: outside, extraRoots: [outside] }), [
      join(outside, "secret.txt").replaceAll("\\", "/"),
    ]);
  });

  test("links are followed only when named, and only inside the roots", needsLinks, async () => {
    const links = {
      alias: "real",
      file: "real/a.txt",
      out: outside,
      lost: join(outside, "absent"),
      dangling: "absent",
      loop: "loop",
      internals: ".git",
    };
    const cwd = tree(all("real/a.txt", ".git/config"));
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(cwd, name));
    const page = await search({ cwd, pattern: "needle" });
    assert.deepEqual([page.files, page.skipped.symlink], [[{ path: "real/a.txt", count: 1 }], 7]);
    assert.deepEqual(await found(cwd, { path: "alias" }), ["alias/a.txt"]);
    assert.deepEqual(await found(cwd, { paths: ["file", "."] }), ["file"]);
    for (const path of ["out", "out/absent", "lost", "lost/below", "internals"])
      await rejects(found(cwd, { path }), "PATH_DENIED");
    for (const path of ["dangling", "loop"]) await rejects(found(cwd, { path }), "PATH_NOT_FOUND");
  });

  test("pnpm's linked packages are found once in the store, and by name through their link", needsLinks, async () => {
    const cwd = tree({ ".gitignore": "node_modules", ...all("node_modules/.pnpm/p@1/node_modules/p/index.js") });
    fs.symlinkSync(".pnpm/p@1/node_modules/p", join(cwd, "node_modules/p"));
    assert.deepEqual(await found(cwd, { noIgnore: true }), ["node_modules/.pnpm/p@1/node_modules/p/index.js"]);
    assert.deepEqual(await found(cwd, { path: "node_modules/p" }), ["node_modules/p/index.js"]);
  });

  test("cwd may be a link, and a deleted one is an error", needsUnix("to delete a working directory"), async () => {
    const link = join(tree(), "link");
    fs.symlinkSync(cwd, link);
    for (const path of [undefined, join(link, "real"), join(cwd, "real")])
      assert.deepEqual(await found(link, { path }), ["real/a.txt"]);
    await rejects(found(join(cwd, "gone")), "PATH_NOT_FOUND", /cwd/);
    const body = `(await import("node:fs")).rmdirSync(process.cwd()); console.log(JSON.stringify(await grep.search({ pattern: "x" }).catch((error) => error.code)))`;
    assert.equal(inProcess(body, { cwd: tree() }), "SEARCH_PATH_NOT_FOUND");
  });

  test("a FIFO is never read, even as an ignore file", needsUnix("FIFOs"), async () => {
    const cwd = tree(all("a.txt"));
    execFileSync("mkfifo", ["pipe", ".gitignore"], { cwd });
    const page = await search({ cwd, pattern: "needle" });
    assert.deepEqual([page.totalMatches, page.skipped.special], [1, 2]);
    await rejects(found(cwd, { path: "pipe" }), "INVALID_REQUEST", /FIFO/);
  });

  test("what cannot be read is counted and named", needsUnix("file modes"), () => {
    const cwd = tree(all("a.txt", "locked.txt", "closed/b.txt"));
    for (const [path, mode] of [
      ["..", 0o755],
      [".", 0o755],
      ["locked.txt", 0],
      ["closed", 0],
    ])
      fs.chmodSync(join(cwd, path), mode);
    const body = `if (process.getuid() === 0) process.setuid(65534); console.log(JSON.stringify(await grep.search({ pattern: "needle" })))`;
    const page = inProcess(body, { cwd });
    fs.chmodSync(join(cwd, "closed"), 0o755);
    assert.deepEqual([page.totalMatches, page.skipped.unreadable, page.unread], [1, 2, ["closed", "locked.txt"]]);
    assert.match(page.text, /closed \(Permission denied\), locked.txt \(Permission denied\)/);
  });

  test("1,000 levels of nesting, past PATH_MAX, with few descriptors", needsLinux("prlimit"), () => {
    const cwd = tree();
    const body = `const fs = await import("node:fs"), cwd = process.cwd();
      for (let level = 0; level < 1000; level++) { fs.mkdirSync("level"); process.chdir("level"); }
      fs.writeFileSync("a.txt", "before\\nneedle\\n");
      process.chdir(cwd);
      const page = await grep.search({ pattern: "needle", context: 1, limit: 1 });
      (await import("node:child_process")).execSync("rm -r level");
      console.log(JSON.stringify(page.text));`;
    assert.match(
      inProcess(body, { cwd, prefix: ["prlimit", "--nofile=64"] }),
      /^1 match in 1 file.\n(level\/){1000}a.txt\n1- before\n2: needle/,
    );
  });

  test("odd names are found, shown on one line, and inspected", needsLinux("file names of any bytes"), async () => {
    const names = ["-dash", "[x] {y}.txt", "new\nline", "with space"];
    const cwd = tree(all(...names));
    fs.writeFileSync(Buffer.from(`${cwd}/z\xff`, "latin1"), "needle\n");
    const page = await search({ cwd, pattern: "needle" });
    assert.deepEqual(
      page.files.map((file) => file.path),
      [...names, "z\uFFFD"],
    );
    assert.match(page.text, /^"new\\nline"$/m);
    assert.ok((await inspect({ cursor: page.cursor, matchIndices: [1, 2, 3, 4, 5] })).complete);
    for (const path of names) assert.deepEqual(await found(cwd, { path }), [path]);
  });
});

describe("content", () => {
  const clean = "first\nsecond needle é\nthird\n";
  const utf16 = Buffer.from(`\uFEFF${clean.replaceAll("\n", "\r\n")}`, "utf16le");
  const saved = {
    LF: clean,
    CRLF: clean.replaceAll("\n", "\r\n"),
    "no final newline": clean.trimEnd(),
    BOM: `\uFEFF${clean}`,
    "UTF-16LE": utf16,
    "UTF-16BE": Buffer.from(utf16).swap16(),
  };
  for (const [form, content] of Object.entries(saved)) {
    test(`${form} reads the same in search, context and inspect`, async () => {
      const cwd = tree({ "a.dat": content });
      assert.deepEqual(await linesInEveryMode({ cwd, pattern: "^first$|é$|^third$" }), [
        "a.dat:1:first",
        "a.dat:2:second needle é",
        "a.dat:3:third",
      ]);
      assert.deepEqual(await linesInEveryMode({ cwd, pattern: "^first\\nsecond", multiline: true }), [
        "a.dat:1:first",
        "a.dat:2:second needle é",
      ]);
      const page = await search({ cwd, pattern: "needle", context: 1 });
      assert.match(page.text, /\n1- first\n2: second needle é \{#1\}\n3- third\n/);
      assert.match(
        (await inspect({ cursor: page.cursor, matchIndex: 1 })).text,
        /\n1- first\n2: second needle é\n3- third$/,
      );
    });
  }

  test("a lone CR is content, and a pattern can ask for CR", async () => {
    const cwd = tree({ "a.dat": "one\rtwo\nneedle\r\nlast\n" });
    assert.deepEqual(await linesInEveryMode({ cwd, pattern: "needle" }), ["a.dat:2:needle"]);
    assert.deepEqual(await linesInEveryMode({ cwd, pattern: "dle\\r$" }), ["a.dat:2:needle"]);
    assert.deepEqual(await lines({ cwd, pattern: "^$|^two" }), []);
    assert.match((await inspect({ cwd, path: "a.dat", line: 2 })).text, /\n1- one\rtwo\n2: needle\n/);
  });

  test("a pattern that names CR sees CRLF as it is", async () => {
    const cwd = tree({ a: "foo\r\n\r\nbar\n", b: "one\r\r\ntwo\r\n" });
    const numbers = async (pattern) => (await search({ cwd, path: "a", pattern })).matches.map(({ line }) => line);
    const cases = { "^\\r?$": [2], "[\\r\\t]": [1, 2], "o$|q\\r": [1], "(?<!\\r)$": [3], "\\s$": [] };
    for (const [pattern, expected] of Object.entries(cases))
      assert.deepEqual(await numbers(pattern), expected, pattern);
    const page = await search({ cwd, pattern: "one\\s+two", multiline: true, context: 1 });
    assert.deepEqual([page.totalMatches, page.sourceUnverifiedFileCount], [2, 0]);
  });

  test("assist keeps the hits of a file that is too large for a multiline reading", async () => {
    const cwd = tree({ log: `${`${"x".repeat(999)}\n`.repeat(135_000)}ERROR: disk full\n` });
    const ask = (pattern) => search({ cwd, pattern, assist: true });
    const [hit, miss] = [await ask("ERROR:\\s[^\\n]*"), await ask("x[\\s\\n]ERROR")];
    assert.deepEqual([hit.totalMatches, hit.unread, miss.totalMatches, miss.unread], [1, undefined, 0, ["log"]]);
  });

  test("Latin-1 and GBK bytes are searched as they are, with byte offsets", async () => {
    const cwd = tree({
      "gbk.c": Buffer.from("\xd6\xd0\xce\xc4 needle\n", "latin1"),
      "latin.c": Buffer.from("caf\xe9 needle\n", "latin1"),
    });
    const { matches } = await search({ cwd, pattern: "needle" });
    assert.deepEqual(
      matches.map(({ ranges, byteOffsets }) => [ranges, byteOffsets]),
      Array(2).fill([[{ start: 5, end: 11 }], true]),
    );
    assert.deepEqual(await linesInEveryMode({ cwd, pattern: "caf(?-u:\\xE9) n" }), ["latin.c:1:caf\uFFFD needle"]);
    assert.equal((await lines({ cwd, pattern: "(?<= )needle" })).length, 2);
  });

  test("only a NUL in the first 8 KiB makes a file binary, and naming it searches it", async () => {
    const cwd = tree({ early: `${"x".repeat(8191)}\0\nneedle\n`, late: `${"x".repeat(8192)}\0\nneedle\n`, empty: "" });
    assert.deepEqual(await linesInEveryMode({ cwd, pattern: "needle" }), ["late:2:needle"]);
    const page = await search({ cwd, pattern: "^" });
    assert.deepEqual([page.totalFiles, page.filesSearched, page.skipped.binary], [1, 2, 1]);
    assert.deepEqual(await lines({ cwd, pattern: "needle", path: "early" }), ["early:2:needle"]);
  });

  test("a source file with a stray NUL is text, and a video with the same extension is not", async () => {
    const video = Buffer.from("G@\0\x10\xff\xfe needle\n", "latin1");
    const cwd = tree({ "n.ts": "const end = '\0';\nneedle\n", "n.py": "needle = '\0'\n", "film.ts": video });
    assert.deepEqual(await linesInEveryMode({ cwd, pattern: "needle" }), ["n.py:1:needle = '\0'", "n.ts:2:needle"]);
  });

  test("raw context is whole lines, in a large file too", async () => {
    const neighbour = "n".repeat(5000);
    const cwd = tree({ a: `${"hay\n".repeat(1_400_000)}${neighbour}\nneedle\n` });
    assert.equal((await search({ cwd, pattern: "needle", raw: true, context: 1 })).context[0].text, neighbour);
  });

  test("only a file's start can hold a BOM, wherever its blocks begin", async () => {
    const cwd = tree({ a: "\uFEFFneedle\n".repeat(40_000) });
    assert.deepEqual(await linesInEveryMode({ cwd, pattern: "^needle" }), ["a:1:needle"]);
  });

  test("a multiline match may span blocks", async () => {
    const cwd = tree({ a: `opening\n${"hay\n".repeat(30_000)}closing\n` });
    await linesInEveryMode({ cwd, pattern: "opening" });
    assert.equal((await search({ cwd, pattern: "(?s)opening.*closing", multiline: true })).totalMatches, 30_002);
  });

  test("a 50 MB line gives an excerpt, and its neighbours keep their numbers", async () => {
    const half = "x".repeat(25_000_000);
    const cwd = tree({ a: `before\n${half}needle${half}\nneedle after\n` });
    const page = await search({ cwd, pattern: "needle", context: 1 });
    assert.match(page.text, /\n1- before\n2:25000001: …x{247}needlex{247}… \{#1\}\n3: needle after \{#2\}\n/);
    const { text, inspections } = await inspect({ cursor: page.cursor, matchIndex: 1 });
    assert.match(text, /\n1- before\n2:25000001: …x+needlex+…\n3- needle after$/);
    assert.deepEqual([inspections[0].structure, inspections[0].range.clippedLines], ["fileTooLarge", [2]]);
  });

  test("a huge sparse file with no newline is skipped by name, within a memory cap", needsLinux("prlimit"), () => {
    const cwd = tree({ sparse: "text ".repeat(2000), ...all("a.txt") });
    fs.truncateSync(join(cwd, "sparse"), 200 * 2 ** 30);
    const body = `const pages = [await grep.search({ pattern: "needle" }), await grep.search({ pattern: "needle\\\\s", multiline: true })];
      console.log(JSON.stringify([pages, process.resourceUsage().maxRSS]))`;
    const [pages, peakKiB] = inProcess(body, { cwd });
    for (const page of pages) {
      assert.deepEqual([page.totalMatches, page.skipped.tooLarge], [1, 1]);
      assert.match(page.text, /sparse \(.*128 MiB/);
    }
    assert.ok(peakKiB < 600_000, `${peakKiB} KiB`);
  });
});
