// Files that are not UTF-8: named where they could hide a match, and read with `encoding`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cursor, inspect, search } from "../../index.js";
import { CACHE_MODES, rows, warm } from "../support/library.js";
import { tree } from "../support/tree.js";

const bytes = (text) => Buffer.from(text, "latin1");
const cwd = tree({
  "latin.py": bytes('def size():\n    return "Gr\xf6\xdfe" # end\n'),
  "gbk.c": bytes("// \xb5\xc7\xc2\xbc\n"),
  "sjis.txt": bytes("\x90\xdd\x92\xe8\n"),
  "wide.txt": Buffer.from("first\r\nneedle\r\n", "utf16le"),
  "utf8.md": "Größe 登录\nreturn the end\n",
});

for (const [request, file, encoding, row] of [
  [{ pattern: "Größe" }, "latin.py", "windows-1252", '2:    return "Größe" # end'],
  [{ pattern: "\\bgröße\\b" }, "latin.py", "latin1", '2:    return "Größe" # end'],
  [{ pattern: "return.*end" }, "latin.py", "windows-1252", '2:    return "Größe" # end'],
  [{ pattern: 'Gr\\w+e"(?! x)|Größe"' }, "latin.py", "windows-1252", '2:    return "Größe" # end'],
  [{ pattern: "登录" }, "gbk.c", "gbk", "1:// 登录"],
  [{ pattern: "設定" }, "sjis.txt", "shift_jis", "1:設定"],
  [{ pattern: "^\\p{Han}+$" }, "sjis.txt", "sjis", "1:設定"],
  [{ pattern: "needle", path: "wide.txt" }, "wide.txt", "utf-16le", "2:needle"],
]) {
  test(`${request.pattern} names ${file}, and finds it as ${encoding}`, async () => {
    await warm({ cwd, path: request.path });
    for (const cache of CACHE_MODES) {
      const page = await search({ cwd, cache, ...request });
      assert.ok(page.notUtf8.includes(file), cache);
      assert.match(page.text, new RegExp(`Not UTF-8.*${file}.*encoding`));
    }
    const page = await search({ cwd, pattern: request.pattern, encoding });
    assert.ok(rows(page).includes(`${file}:${row}`), page.text);
    assert.equal(page.notUtf8, undefined);
  });
}

test("nothing is said where the encoding could hide nothing", async () => {
  for (const pattern of ["absent", "return", "def \\w+", "size.*:", "Straße", "\\d+", "return.*", "(?i)ask"]) {
    assert.equal((await search({ cwd, pattern })).notUtf8, undefined, pattern);
  }
  assert.deepEqual((await search({ cwd, pattern: "Größe" })).notUtf8, ["latin.py"]);
  assert.deepEqual((await search({ cwd, pattern: ":\\n.*end", multiline: true })).notUtf8, ["latin.py"]);
});

test("context and inspection are decoded too", async () => {
  const page = await search({ cwd, pattern: "def size", encoding: "windows-1252", mode: "summary" });
  assert.match((await cursor({ cursor: page.cursor, context: 1 })).text, /Größe/);
  assert.match((await inspect({ cursor: page.cursor, matchIndex: 1 })).text, /Größe/);
  assert.match((await inspect({ cwd, path: "latin.py", line: 2, encoding: "windows-1252" })).text, /Größe/);
});

test("text is found whether its accents are composed or not", async () => {
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => "café 한글".normalize(form));
  const ask = (text, pattern, options) => search({ cwd: tree(text), pattern, assist: true, ...options });
  for (const [text, pattern, options] of [
    [decomposed, composed],
    [composed, decomposed],
    [decomposed, "café+ [^x]"],
    [decomposed, composed, { literal: true }],
  ]) {
    const page = await ask({ a: text }, pattern, options);
    assert.deepEqual([page.totalMatches, page.text.includes("other Unicode form")], [1, true]);
  }
  const both = await ask({ a: composed, b: decomposed }, composed);
  assert.deepEqual(rows(both), [`a:1:${composed}`]);
  assert.match(both.text, /other Unicode form.* is in b \(1\)/);
});
