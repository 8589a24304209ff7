import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inspect, search } from "../../index.js";
import { escaped, randomFiles, randomPattern } from "../support/generate.js";
import { numbered, rejects, rows, warm } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { tree } from "../support/tree.js";

const ask = (cwd, pattern, options) => search({ cwd, pattern, assist: true, ...options });

describe("patterns", () => {
  const source = [
    "loadUser()",
    "saveUser()",
    "client.open(url)",
    "items[0] = a[0]",
    "type T struct {",
    "post it",
    "fetch(url)",
    "send the body",
    "echo $HOME",
    "run(x)",
    "first",
    "second",
    "ApiToken",
    "func (s *Store) List(ctx) {",
    'print("done\\n")',
    "os.Getwd()",
    "m map[string]int",
    "C:\\Users\\me",
    "i++ || ok(",
    "user?.name",
    "id 12345;",
    "Tree",
    "x.Tree()",
  ];
  const cwd = tree({ "a.txt": source.join("\n") });
  const cases = [
    ["loadUser\\|saveUser", "repaired", "loadUser()", "saveUser()"],
    ["\\(load\\|save\\)User", "repaired", "loadUser()", "saveUser()"],
    ["(load\\|save)User(", "repaired", "loadUser()", "saveUser()"],
    ["loadUser\\(\\)\\|open\\(u", "repaired", "loadUser()", "client.open(url)"],
    ["open(url\\|run(x)", "repaired", "client.open(url)", "run(x)"],
    ["fetch(url\\|Getwd()", "repaired", "fetch(url)", "os.Getwd()"],
    ["client.open(", "literal", "client.open(url)"],
    ["items[", "literal", "items[0] = a[0]"],
    ["struct {", "literal", "type T struct {"],
    ["post\\|fetch(\\|send.*body", "repaired", "post it", "fetch(url)", "send the body"],
    ["post|fetch(|send.*body", "repaired", "post it", "fetch(url)", "send the body"],
    ["a[0]", "literal", "items[0] = a[0]"],
    ["$HOME", "literal", "echo $HOME"],
    ["$HOME\\|map[string]int", "repaired", "echo $HOME", "m map[string]int"],
    ["run(x)", "literal", "run(x)"],
    ["first\\nsecond", "multiline", "first", "second"],
    ["first\nsecond", "multiline", "first", "second"],
    ["done\\n", "literal", 'print("done\\n")'],
    ["APIToken", "ignoreCase", "ApiToken"],
    ["APIToken\\|LOADUser", "ignoreCase", "loadUser()", "ApiToken"],
    ["func (s *Store) List", "literal", source[13]],
    ["func (s \\*Store) List", "repaired", source[13]],
    ["func (.*) [Ll]is\\w+(", "repaired", source[13]],
    ["C:\\Users", "literal", "C:\\Users\\me"],
    ["i++ || ok(", "literal", "i++ || ok("],
    ["user?.name\\|nothing", "repaired", "user?.name"],
    ["id [0-9]\\+;", "repaired", "id 12345;"],
    ["id [0-9]\\{5\\};", "repaired", "id 12345;"],
    ["\\Qitems[0]\\E =", "repaired", "items[0] = a[0]"],
    ["^\\Qrun(", "repaired", "run(x)"],
    ["post\\hit", "repaired", "post it"],
    ["/apitoken|SAVEUSER/gi", "repaired", "saveUser()", "ApiToken"],
    ["/Getwd/i", "repaired", "os.Getwd()"],
    ["*.name", "none"],
  ];
  for (const [pattern, kind, ...expected] of cases) {
    test(JSON.stringify(pattern), async () => {
      const page = await ask(cwd, pattern);
      assert.deepEqual(
        page.matches.map((match) => match.text),
        expected,
      );
      if (kind !== "none") assert.equal(page.reinterpretation.kind, kind);
      assert.match(page.text, /^(None|Not valid) as written; .*`.+`\n/);
    });
  }

  test("other dialects' syntax works, or the reply says what is wrong with it", async () => {
    const cwd = tree({ a: "foo.bar-baz\naaa bbb\nfoo(\n" });
    for (const pattern of ["^[\\w-.]+baz", "(?>a+) bbb", "aaa \\Kbbb", "(?P<n>a)(?P=n)a", "foo(?=\\()|qux("]) {
      assert.equal((await ask(cwd, pattern)).totalMatches, 1, pattern);
    }
    assert.match((await ask(cwd, "a{,3} bbb")).text, /\nInvalid regex: .* at character \d+/);
    assert.match((await ask(cwd, "a\\42")).text, /\nInvalid regex: .*back reference/);
  });

  test("a true miss stays a miss", async () => {
    for (const pattern of [
      "a \\|\\| b",
      "n\\+\\+",
      "ctx\\(\\)",
      "first \\| second",
      "post\\|",
      "\\|post",
      "post\\(\\|\\)",
      "zzz\\|.*",
      "zzz\\|y*",
      "/post/",
    ]) {
      const page = await ask(cwd, pattern);
      assert.deepEqual([page.totalMatches, page.reinterpretation], [0, undefined], pattern);
    }
  });

  test("literal text is retried for case alone", async () => {
    assert.equal((await ask(cwd, "RUN(x)", { literal: true })).reinterpretation.pattern, "RUN\\(x\\)");
  });

  test("an explicit ignoreCase: false gets only the paths", async () => {
    const page = await ask(cwd, "APIToken", { ignoreCase: false });
    assert.equal(page.text, "No matches in 1 file.\nIgnoring case (ignoreCase: true): a.txt (1).");
    assert.equal((await ask(cwd, "apitoken", { smartCase: false })).totalMatches, 1);
  });

  test("hits that plainly meant something else come with the literal count", async () => {
    assert.match(
      (await ask(cwd, "Tree()")).text,
      /^2 matches in 1 file.\nRead as a regex. As literal text it has 1 match./,
    );
    assert.match((await ask(cwd, "i++")).text, /As literal text it has 1 match/);
    for (const pattern of ["(load|save)User", "Trees?", "id \\d+"])
      assert.doesNotMatch((await ask(cwd, pattern)).text, /literal/);
  });
});

test("hits as written are untouched, a reinterpretation is stated and true, and absent text stays absent", async () => {
  const counts = { same: 0, reinterpreted: 0, absent: 0 };
  const noise = [
    "\\|",
    "\\|",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\\(",
    "\\)",
    "*",
    "+",
    "?",
    "$",
    "^",
    "|",
    "\\",
    "\\n",
    "()",
    " ",
    ".",
  ];
  for (let seed = 0; seed < rounds(16); seed++) {
    const random = seeded(seed);
    const cwd = tree(randomFiles(random));
    if (seed % 2) await warm({ cwd });
    for (let round = 0; round < 100; round++) {
      const pattern = [
        randomPattern(random, 1),
        ...random.some(3, () => random.pick([random.pick(noise), randomPattern(random, 0)])),
      ].join("");
      const written = await search({ cwd, pattern, raw: true }).catch(() => undefined);
      const assisted = await ask(cwd, pattern, { raw: true });
      const stated = assisted.reinterpretation;
      if (stated) {
        assert.ok(!written?.totalMatches, pattern);
        const replay = {
          multiline: stated.pattern.includes("\\n"),
          ignoreCase: stated.kind === "ignoreCase" || undefined,
        };
        assert.deepEqual(
          rows(assisted),
          rows(await search({ cwd, pattern: stated.pattern, raw: true, ...replay })),
          pattern,
        );
        assert.ok((await ask(cwd, pattern)).text.split("\n")[0].includes(stated.pattern), pattern);
        counts.reinterpreted += assisted.totalMatches > 0;
      } else {
        assert.deepEqual(assisted.matches, written.matches, pattern);
        counts.same += written.totalMatches > 0;
      }

      const text = `${random.pick(["load", "user", "x"])}${random.pick([" || ", " | ", "||", "++", "()", "[", "?", "+", ".*", "$"])}${random.pick(["", "user", "42"])}`;
      if ((await search({ cwd, pattern: text, literal: true, ignoreCase: true })).totalMatches === 0) {
        assert.equal((await ask(cwd, escaped(text))).totalMatches, 0, text);
        counts.absent++;
      }
    }
  }
  assert.ok(
    Object.values(counts).every((count) => count > rounds(30)),
    JSON.stringify(counts),
  );
});

describe("arguments", () => {
  const cwd = tree(
    Object.fromEntries(
      ["src/a.ts", "src/b.js", "src/c.md", "tests/d.ts", "@types/e.ts", "two words/f.ts"].map((path) => [
        path,
        "needle\n",
      ]),
    ),
  );
  const cases = [
    [{ path: "@src/a.ts" }, { path: "src/a.ts" }],
    [{ path: "@types" }, { path: "./@types" }],
    [{ path: "@@types" }, { path: "./@types" }],
    [{ path: pathToFileURL(join(cwd, "two words")).href }, { path: "two words" }],
    [{ path: "src tests" }, { paths: ["src", "tests"] }],
    [{ path: "src, tests" }, { paths: ["src", "tests"] }],
    [{ path: "src/*.{ts,js}" }, { glob: "src/*.{ts,js}" }],
    [
      { path: "*.ts", exclude: "src" },
      { glob: "*.ts", exclude: "src" },
    ],
    [{ path: "", glob: "", type: "", paths: [] }, {}],
    [{ glob: "*.js,*.md" }, { glob: ["*.js", "*.md"] }],
    [{ glob: "*.js *.md" }, { glob: ["*.js", "*.md"] }],
    [{ glob: "*.{js,md}" }, { glob: ["*.js", "*.md"] }],
    [{ glob: "two words/*" }, { path: "two words" }],
    [{ glob: 'src/**"' }, { glob: "src/**" }],
    [{ glob: "'!*.ts'" }, { exclude: "*.ts" }],
    [{ type: "js,md" }, { type: ["js", "md"] }],
  ];
  for (const [place, [sent, clean]] of cases.entries()) {
    test(`${place + 1}: like ${JSON.stringify(clean)}`, async () => {
      const expected = rows(await search({ cwd, pattern: "needle", ...clean }));
      assert.ok(expected.length > 0);
      assert.deepEqual(rows(await ask(cwd, "needle", { ...sent, order: "count" })), expected);
    });
  }

  test("~ is the home directory", async () => {
    const variable = process.platform === "win32" ? "USERPROFILE" : "HOME";
    const home = process.env[variable];
    process.env[variable] = cwd;
    assert.deepEqual(rows(await ask(cwd, "needle", { path: "~/tests" })), ["tests/d.ts:1:needle"]);
    process.env[variable] = home;
  });

  test("a missing path gets the nearest ones", async () => {
    for (const [path, advice] of [
      ["test", /Nearest: tests/],
      ["lib/a.ts", /Nearest: src\/a.ts/],
      ["src/b.jsx", /Nearest: src\/b.js/],
      ["src/unheard/of", /directory is src/],
      ["src/[unclosed.ts", /directory is src/],
    ]) {
      await rejects(ask(cwd, "needle", { path }), "PATH_NOT_FOUND", advice);
    }
    await rejects(inspect({ cwd, path: "d.tsx", line: 1, assist: true }), "PATH_NOT_FOUND", /tests\/d.ts/);
    await rejects(ask(cwd, "needle", { path: "src/*.ts", glob: "a*" }), "PATH_NOT_FOUND", /"glob":/);
  });
});

describe("an empty result", () => {
  const cwd = tree({
    ".gitignore": ".env\nbuild\n",
    ".env": "API_KEY=hunter2\n",
    "build/out/a.js": "API_KEY hunter2\nAPI_KEY\n",
    ".config/x": "dotted\n",
    "docs/a.md": "prose\n",
    "a.ts": "code\n",
    "image.png": "\0",
  });

  test("says what was searched and skipped", async () => {
    assert.equal((await ask(cwd, "absent")).text, "No matches in 4 files (skipped: 2 ignored, 1 binary).");
  });

  test("points outside the filter", async () => {
    assert.match(
      (await ask(cwd, "prose", { type: "ts" })).text,
      /1 match outside the glob, exclude or type: docs\/a.md \(1\)/,
    );
    assert.match((await ask(cwd, "prose\\|other", { exclude: "docs" })).text, /outside.*docs\/a.md \(1\)/);
    assert.match((await ask(cwd, "code", { glob: "src/*.rs" })).text, /selected no file.\n.*a.ts \(1\)/);
  });

  test("says when a glob reaches only what is ignored", async () => {
    const cwd = tree({ ".gitignore": "deps", "deps/a.js": "needle" });
    assert.match((await ask(cwd, "needle", { glob: "deps/*.js" })).text, /no file outside ignored ones.*deps\/a.js/s);
  });

  test("names ignored and hidden files, and never shows their lines", async () => {
    for (const options of [
      {},
      { context: 3 },
      { hidden: false },
      { ignoreCase: false },
      { spill: true, mode: "summary" },
    ]) {
      const page = await ask(cwd, "API_KEY", options);
      assert.match(page.text, /3 matches in ignored files \(noIgnore: true.*build\/out\/a.js \(2\), .env \(1\)/);
      assert.doesNotMatch(JSON.stringify(page), /hunter2/);
    }
    assert.match(
      (await ask(cwd, "dotted", { hidden: false })).text,
      /1 match in hidden files \(hidden: true.*.config\/x \(1\)/,
    );
  });

  test("looks only so far into a huge ignored directory, after the small ones", async () => {
    const packages = Object.fromEntries(numbered(1700, (n) => [`node_modules/p${n % 50}/${n}.js`, "hay\n"]));
    const cwd = tree({ ".gitignore": "node_modules\n.env\n", ".env": "needle\n", ...packages });
    assert.equal((await ask(cwd, "absent")).text, "No matches in 1 file (skipped: 2 ignored).");
    assert.match((await ask(cwd, "needle")).text, /At least 1 match in ignored files.*\.env \(1\)/);
  });
});

describe("the follow-up read", () => {
  const cwd = tree({
    "src/store.ts": "/** Keeps users. */\nexport class Store {\n  load() {\n    return rare;\n  }\n}\n",
    "src/long.py": `def long():\n${"    step_that_takes_room()\n".repeat(600)}    return rare\n`,
    "a.test.ts": "function Store() {}\n",
    "notes.js": `// class Store is described here\n${"new Store();\n".repeat(20)}`,
    "store.go": "package a\nfunc (s *T) Store(x int) {\n}\n",
  });

  test("few matches come with their symbol, or its name if it is too long", async () => {
    const { text } = await ask(cwd, "return rare");
    assert.match(text, /^602: {5}return rare \{#1\} in long 1-602$/m);
    assert.match(text, /\nsrc\/store.ts\n3- {3}load\(\) \{\n4: .*\{#2\} in Store.load 3-5\n5- {3}\}\n/);
    assert.doesNotMatch((await ask(cwd, "return rare", { before: 0, after: 1 })).text, /load\(\)/);
    assert.doesNotMatch((await ask(cwd, "return rare", { assist: false })).text, /load/);
  });

  test("a long page or summary begins with confirmed definitions, tests last", async () => {
    const defined = async (...args) => (await ask(cwd, ...args)).text.match(/^Defined: .*/gm);
    const expected = [
      "Defined: src/store.ts class Store 2-6 {#23}",
      "Defined: store.go method T.Store 2-3 {#24}",
      "Defined: a.test.ts function Store 1 {#1}",
    ];
    for (const pattern of ["Store", "\\bStore\\b"]) assert.deepEqual(await defined(pattern), expected);
    assert.deepEqual(await defined("class Store", { mode: "summary" }), [expected[0].replace("23", "2")]);
    assert.equal(await defined("new Store.."), null);
  });

  test("a name that differs in case is a definition only when case is ignored", async () => {
    const cwd = tree({ "a.go": `package a\nvar mutex Mutex\n${"// Mutex\n".repeat(10)}` });
    const names = async (pattern) => (await ask(cwd, pattern)).definitions?.map(({ symbol }) => symbol.name);
    assert.deepEqual([await names("Mutex"), await names("mutex")], [undefined, ["mutex"]]);
  });
});
