import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { glob, inspect, search } from "../../index.js";
import { numbered, rejects } from "../support/library.js";
import { tree } from "../support/tree.js";

const cwd = tree({
  "README.md": "# Shop\n",
  "package.json": "{}\n",
  "src/java/util/HashMap.java": "class HashMap {\n  void resize() {\n    grow();\n  }\n  void clear() {}\n}\n",
  "src/java/util/Table.java": "class Table {\n  void resize() {\n    shrink();\n  }\n}\n",
  "src/go/store.go": "package a\n\nfunc (s *Store) Save() {\n\twrite()\n}\n",
  "src/rust/stack.rs": "impl Stack {\n    fn push(&self) {\n        store();\n    }\n}\n",
  "src/web/cart.js": "function total() {\n  return sum;\n}\n",
  "src/py/views.py": "def index():\n    return page\n",
  "src/py/admin/views.py": "def users():\n    return rows\n",
});
const look = (options) => inspect({ cwd, assist: true, ...options });
const places = ({ inspections }) => inspections.map(({ path, symbol }) => `${path} ${symbol?.name}`);

describe("names", () => {
  test("any spelling of a qualified name gives its body", async () => {
    for (const symbol of ["HashMap.resize", "HashMap#resize", "HashMap::resize", "java.util.HashMap.resize()"]) {
      const result = await inspect({ cwd, symbol });
      assert.deepEqual(places(result), ["src/java/util/HashMap.java resize"], symbol);
      assert.match(result.text, /grow\(\)/);
    }
  });

  test("several names, and a path to narrow them", async () => {
    const expected = ["src/rust/stack.rs push", "src/go/store.go Save"];
    assert.deepEqual(places(await look({ symbol: ["Stack::push", "Store.Save"] })), expected);
    assert.deepEqual(places(await look({ symbol: "Stack::push, Store.Save" })), expected);
    assert.equal((await look({ symbol: "resize" })).inspections.length, 2);
    const path = "src/java/util/Table.java";
    assert.deepEqual(places(await look({ symbol: "resize", path })), [`${path} resize`]);
  });

  test("a miss says which path it was confined to", async () => {
    assert.match((await look({ symbol: "total", path: "src/go" })).text, /nowhere in src\/go\./);
  });

  test("a name that is not defined fails alone, and its namesakes are named", async () => {
    const result = await look({ symbol: ["Table.clear", "total"] });
    assert.deepEqual(
      result.inspections.map(({ structure }) => structure),
      ["notFound", "found", "found"],
    );
    assert.equal(result.complete, false);
    assert.match(result.text, /HashMap\.clear/);
  });

  test("a search finds a qualified name's definition, without counting it", async () => {
    const page = await search({ cwd, pattern: "HashMap.resize", assist: true });
    assert.equal(page.totalMatches, 0);
    assert.match(page.text, /Defined: src\/java\/util\/HashMap.java method HashMap.resize 2-4.*grow\(\)/s);
    assert.match((await search({ cwd, pattern: "func Save", assist: true })).text, /write\(\)/);
  });

  test("a long type is outlined, a typedef brings its struct, and of overloads the longest leads", async () => {
    const methods = numbered(120, (n) => `  void m${n}() {\n    work();\n  }\n`).join("");
    const overloads = numbered(5, (n) => `  void run(T${n} a) {\n${"    step();\n".repeat(n === 4 ? 9 : 1)}  }\n`).join(
      "",
    );
    const cwd = tree({
      "Big.java": `class Big {\n${methods}${overloads}}\nclass Other {}\n`,
      "loop.h": "typedef struct loop_s loop_t;\nstruct loop_s {\n  int fd;\n};\n",
      "a.rs": "mod tests {\n  fn parse() {}\n}\n",
      "deep/b.rs": "fn parse() {}\n",
    });
    const [big] = (await inspect({ cwd, symbol: "Big" })).inspections;
    assert.deepEqual([big.symbol.name, big.outline.length], ["Big", 125]);
    assert.match((await inspect({ cwd, symbol: "loop_t" })).text, /typedef.*int fd/s);
    assert.match((await inspect({ cwd, symbol: "Big.run" })).inspections[0].symbol.signature, /T4/);
    assert.equal((await inspect({ cwd, symbol: "parse" })).inspections[0].path, "deep/b.rs");
  });

  test("a qualified name's body comes beside its mentions", async () => {
    const cwd = tree({ "a.py": "class App:\n  def run(self):\n    serve()\n", "README.md": "Call App.run.\n" });
    const page = await search({ cwd, pattern: "App.run", assist: true });
    assert.equal(page.totalMatches, 1);
    assert.match(page.text, /Call App.run.*serve\(\)/s);
  });

  test("a list of definitions says how many it leaves out", async () => {
    const cwd = tree(Object.fromEntries(numbered(16, (n) => [`m${n}.py`, `class C${n}:\n  def run(self): pass\n`])));
    const { text } = await search({ cwd, pattern: "run", assist: true });
    assert.equal(text.match(/^Defined: m\d+.py method C\d+.run/gm).length, 5);
    assert.match(text, /5 of 16/);
  });
});

describe("places", () => {
  for (const [path, expected] of [
    ["src/web/cart.js:2", "src/web/cart.js total"],
    ["src/web/cart.js:2:10", "src/web/cart.js total"],
    ["src/web/cart.js#L2", "src/web/cart.js total"],
    ["src/web/cart.js(2,10)", "src/web/cart.js total"],
    ["cart.js:2", "src/web/cart.js total"],
    ["    at total (/srv/app/src/web/cart.js:2:10)", "src/web/cart.js total"],
    ['  File "/home/ci/shop/src/py/admin/views.py", line 2, in users', "src/py/admin/views.py users"],
    ["\tat java.util.HashMap.resize(HashMap.java:3)", "src/java/util/HashMap.java resize"],
    ["\t/build/src/go/store.go:4 +0x1d", "src/go/store.go Save"],
    ["  --> src/rust/stack.rs:3:9", "src/rust/stack.rs push"],
    ["C:\\work\\shop\\src\\web\\cart.js:2", "src/web/cart.js total"],
  ]) {
    test(path.trim(), async () => {
      assert.deepEqual(places(await look({ path })), [expected]);
      assert.deepEqual(places(await look({ targets: [{ path }] })), [expected]);
    });
  }

  test("a path that was found by its end is stated, and an ambiguous one is not guessed", async () => {
    assert.match((await look({ path: "/elsewhere/web/cart.js", line: 2 })).text, /\/elsewhere\/web\/cart.js/);
    await rejects(look({ path: "views.py", line: 2 }), "PATH_NOT_FOUND", /src\/py\/admin\/views.py/);
  });

  test("a frame whose function has moved says so", async () => {
    const frame = async (name) => (await look({ path: `at java.util.HashMap.${name}(HashMap.java:3)` })).text;
    assert.match(await frame("clear"), /not in clear, which is at 5/);
    assert.doesNotMatch(await frame("resize"), /not in/);
  });

  test("a search takes a place as its path", async () => {
    for (const path of ["src/web/cart.js:2:10", "cart.js"]) {
      const page = await search({ cwd, pattern: "return", path, assist: true });
      assert.deepEqual(page.files, [{ path: "src/web/cart.js", count: 1 }]);
    }
  });

  test("a whole trace gives the frames that are in the tree", async () => {
    const path = `Error: no\n    at total (${join(cwd, "src/web/cart.js")}:2:3)\n    at run (node:internal/main:7:1)`;
    assert.deepEqual(places(await look({ path })), ["src/web/cart.js total"]);
  });

  test("targets fail one by one, and those past five are named", async () => {
    const good = (line) => ({ path: "src/java/util/HashMap.java", line });
    const targets = [good(3), { path: "../outside.ts", line: 1 }, good(900), { path: "src", line: 1 }, good(5)];
    const result = await look({ targets: [...targets, { path: "src/web/cart.js", line: 2 }] });
    assert.deepEqual(
      result.inspections.map(({ status }) => status),
      ["returned", "error", "error", "error", "returned"],
    );
    assert.match(result.text, /src\/web\/cart.js/);
    assert.equal((await look({ targets: numbered(6, good) })).complete, false);
  });
});

describe("directories", () => {
  test("an inspection gives a tree with counts and key files", async () => {
    const { text, inspections } = await look({ path: "." });
    assert.equal(inspections[0].structure, "directory");
    for (const part of [/9 files/, /README\.md/, /package\.json/, /^src\/java\/util\/ \(2\) HashMap.java/m])
      assert.match(text, part);
  });

  test("a glob that overflows rolls up by directory", async () => {
    const cwd = tree(Object.fromEntries(numbered(90, (n) => [`pkg/${n % 3 ? "many" : "few"}/${n}.ts`, ""])));
    const { text } = await glob({ cwd, pattern: "*.ts", limit: 10, assist: true });
    assert.match(text, /^90 files: pkg\/many\/ \(60\), pkg\/few\/ \(30\)/);
  });
});

test("a place that is sent as a symbol is inspected as a place", async () => {
  const cwd = tree({ "src/a.py": "def first():\n    pass\n\ndef second():\n    pass\n" });
  for (const symbol of ["a.py:5", 'File "/srv/src/a.py", line 5, in second']) {
    assert.equal((await inspect({ cwd, symbol, assist: true })).inspections[0].symbol.name, "second");
  }
});

test("a private member is found by the name that its label gives", async () => {
  const cwd = tree({ "a.js": "class Stack {\n  #top() {\n    return 1;\n  }\n}\n" });
  for (const symbol of ["#top", "Stack.#top", "Stack#top"]) {
    const { text, inspections } = await inspect({ cwd, symbol });
    assert.equal(inspections[0].symbol.name, "#top");
    assert.doesNotMatch(text, /ignoring case/);
  }
});

test("a lookup says when it could not parse every file that has the name", async () => {
  const cwd = tree({ "big.py": `def lost():\n    pass\n${"# padding\n".repeat(600_000)}` });
  assert.match((await inspect({ cwd, symbol: "lost" })).text, /too many or too large to parse/);
});

test("a long trace keeps both its ends", async () => {
  const cwd = tree({ "app.py": "def fail():\n    raise KeyError\n" });
  const outer = Array.from({ length: 60 }, (_, n) => `  File "/lib/m${n}.py", line 1, in f`);
  const path = [...outer, '  File "/srv/app.py", line 2, in fail'].join("\n");
  const { text, inspections } = await inspect({ cwd, path, assist: true });
  assert.deepEqual(
    inspections.map(({ symbol }) => symbol.name),
    ["fail"],
  );
  assert.match(text, /Left out 21 frames from the middle/);
});

test("the call for the rest of a symbol keeps its encoding, and a sixth name makes a reply incomplete", async () => {
  const cwd = tree({ "a.py": `def a():\n${"    call_something(1)\n".repeat(2000)}`, "b.py": "def b():\n    pass\n" });
  const { inspections } = await inspect({ cwd, path: "a.py", line: 2, encoding: "gbk" });
  assert.equal(inspections[0].retry.encoding.toLowerCase(), "gbk");
  assert.equal((await inspect({ cwd, symbol: "b b b b b b" })).complete, false);
});
