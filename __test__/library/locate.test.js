import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inspect, locate, stats } from "../../index.js";
import { numbered, rejects, warm } from "../support/library.js";
import { needsCache } from "../support/system.js";
import { tree, write } from "../support/tree.js";

const backoff = `import time

def wait_before_retry(attempt):
    """Sleeps longer after each failed request."""
    time.sleep(2 ** attempt)
`;
const cwd = tree({
  ".gitignore": "private",
  "private/retry.py": backoff,
  "src/backoff.py": backoff,
  "tests/test_backoff.py": backoff,
  "src/client.py": "from backoff import wait_before_retry\n\ndef send(request):\n    wait_before_retry(1)\n",
  "src/auth/index.js": "export const check = (user) => user.ok;\n",
  "src/Pool.java": "class Pool {\n  // 连接池已满时等待空闲连接\n  void borrow() {}\n}\n",
  "src/Log.java": "class Log {\n  // 写入日志文件\n  void append() {}\n}\n",
  "logo.png": "retry failed requests\0",
});
const ranked = async (about, more) => (await locate({ cwd, about, ...more })).files.map((file) => file.path);

test("gives the best place in each file, says that it is a ranking, and leads to inspect", async () => {
  const { text, files } = await locate({ cwd, about: "where do we wait before retrying failed requests?", limit: 1 });
  assert.deepEqual(files, [
    {
      path: "src/backoff.py",
      line: 3,
      symbol: { ...files[0].symbol, name: "wait_before_retry", kind: "function", startLine: 3, endLine: 5 },
      lines: [
        { line: 3, text: "def wait_before_retry(attempt):" },
        { line: 4, text: '"""Sleeps longer after each failed request."""' },
      ],
      others: [],
    },
  ]);
  assert.match(text, /^Best 1 of 7 files, ranked .*not exact matches.*\nsrc\/backoff\.py .*wait_before_retry 3-5/);
  assert.match((await inspect({ cwd, path: files[0].path, line: files[0].line })).text, /time\.sleep/);
});

test("a definition comes before its uses, and code before its tests unless they are asked for", async () => {
  assert.deepEqual(await ranked("wait_before_retry"), ["src/backoff.py", "tests/test_backoff.py", "src/client.py"]);
  assert.equal((await ranked("backoff tests"))[0], "tests/test_backoff.py");
});

test("a path counts, even shortened and with none of the words in its file", async () => {
  const { files } = await locate({ cwd, about: "authentication" });
  assert.deepEqual(
    files.map(({ path, lines }) => [path, lines]),
    [["src/auth/index.js", []]],
  );
});

test("a rare word outweighs a common one", async () => {
  const common = Object.fromEntries(numbered(20, (n) => [`f${n}.c`, "buffer buffer\n"]));
  const { files } = await locate({ cwd: tree({ ...common, "z.c": "checksum\n" }), about: "buffer checksum" });
  assert.equal(files[0].path, "z.c");
});

test("Chinese needs no spaces", async () => {
  assert.deepEqual(await ranked("连接池满了怎么办"), ["src/Pool.java"]);
  assert.deepEqual(await ranked("日志"), ["src/Log.java"]);
});

test("a notebook is ranked by what was typed, and not by its outputs", async () => {
  const cell = { cell_type: "code", outputs: [{ text: ["zebra"] }], source: ['plot("rainfall")'] };
  const notebook = tree({ "a.ipynb": JSON.stringify({ cells: [cell], nbformat: 4 }, null, 1) });
  assert.equal((await locate({ cwd: notebook, about: "rainfall" })).files[0].lines[0].text, 'plot("rainfall")');
  assert.deepEqual((await locate({ cwd: notebook, about: "zebra" })).files, []);
});

test("has the scope of a search", async () => {
  assert.deepEqual(await ranked("retry", { path: "tests" }), ["tests/test_backoff.py"]);
  assert.deepEqual(await ranked("retry", { path: "src/client.py" }), ["src/client.py"]);
  assert.deepEqual(await ranked("retry", { glob: "src/*", exclude: "back*" }), ["src/client.py"]);
  assert.deepEqual(await ranked("retry", { type: "java" }), []);
  assert.equal((await ranked("retry", { noIgnore: true }))[0], "private/retry.py");
  assert.match((await locate({ cwd, about: "zebra" })).text, /^None of these words is in 7 files .*1 ignored/);
});

test("says what it left out, and refuses what it cannot use", async () => {
  const large = tree({ "large.txt": "retry\n".repeat(1 << 20), "long.js": `${"é;".repeat(9000)} retry()` });
  const { text, files, skipped } = await locate({
    cwd: large,
    about: `retry ${numbered(40, (n) => `w${n}`).join(" ")}`,
  });
  assert.match(text, /first 32 distinct words.*\nNot ranked: 1 file over 5 MiB/);
  assert.equal(skipped.tooLarge, 1);
  assert.match(files[0].lines[0].text, /^….{40,100} retry\(\)$/);
  await rejects(locate({ cwd, about: " ?! " }), "INVALID_REQUEST", /no words/);
  await rejects(locate({ cwd, about: "a ".repeat(20_000) }), "INVALID_REQUEST", /32 KiB/);
  await rejects(locate({ cwd, about: "retry", path: "gone" }), "PATH_NOT_FOUND");
  await rejects(locate({ cwd, about: "retry" }, AbortSignal.abort()), "ABORTED");
});

test("the ranking is the same whatever the cache holds, and shows every edit", async (t) => {
  const words = "parse header socket timeout buffer flush encode stream cancel worker".split(" ");
  const content = (n) => words.map((word, place) => `${word}()\n`.repeat((n >> place) & 1 && 1 + (n % 7))).join("");
  const many = tree(Object.fromEntries(numbered(700, (n) => [`d${n % 9}/f${n}.c`, content(n)])));
  const questions = ["parsing headers", "socket timeouts flush the stream", "cancel worker encode buffer parse"];
  const ask = (cache) => Promise.all(questions.map((about) => locate({ cwd: many, about, cache, limit: 50 })));
  const expected = await ask("off");
  await warm({ cwd: many });
  const ruledOut = stats().cache.filesRuledOut;
  for (const cache of ["verify", "watch", "watch"]) assert.deepEqual(await ask(cache), expected);
  await t.test("the cache saved reads", needsCache, () => assert.ok(stats().cache.filesRuledOut > ruledOut));

  for (const cache of ["verify", "watch"]) {
    const found = async () => (await locate({ cwd: many, about: "zebra", cache })).files.map((file) => file.path);
    assert.deepEqual(await found(), []);
    const path = cache === "watch" ? "d1/f1.c" : "d2/f2.c";
    write(many, { [path]: "zebra()\n" });
    assert.deepEqual(await found(), [path]);
    rmSync(join(many, path));
  }
});

test("within a file, the function that dwells on the words beats a line that mentions them", async () => {
  const source = `def send(request):
    # Redirects are followed elsewhere.
    return request
${"\n".repeat(20)}
def resolve_redirects(response):
    while response.is_redirect:
        response = follow(response)
    return response
`;
  const { text, files } = await locate({ cwd: tree({ "sessions.py": source }), about: "how are redirects followed" });
  assert.equal(files[0].symbol.name, "resolve_redirects");
  assert.match(text, /^28- +return response$/m);
});

test("a Rust file's own tests give way to its code, and a close rival is named", async () => {
  const source =
    "fn read_header() {}\n\nfn write_header() {}\n\nmod tests {\n    fn header() {\n        header();\n    }\n}\n";
  const [{ symbol, others }] = (await locate({ cwd: tree({ "a.rs": source }), about: "the header" })).files;
  assert.deepEqual(
    [symbol, ...others].map(({ name }) => name),
    ["read_header", "write_header"],
  );
});
