import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { rgPath } from "@vscode/ripgrep";
import { search } from "../../index.js";
import { randomFiles, randomPattern, randomText } from "../support/generate.js";
import { lines, settle, warm } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { tree } from "../support/tree.js";

function ripgrep(cwd, pattern, flags) {
  const args = ["--no-config", "--json", "--crlf", "--glob=!.git", ...flags, "--", pattern, "."];
  const { stdout, stderr, status } = spawnSync(rgPath, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(status === 0 || status === 1, stderr);
  const events = stdout.trim().split("\n").map(JSON.parse);
  return events
    .filter(({ type }) => type === "match")
    .map(({ data }) => ({ ...data, path: data.path.text.slice(2).replaceAll("\\", "/") }));
}

const ripgrepLines = (...args) =>
  ripgrep(...args).flatMap(({ path, line_number, lines }) =>
    lines.text
      .replace(/\r?\n$/, "")
      .split(/\r?\n/)
      .map((text, place) => `${path}:${line_number + place}:${text}`),
  );

function randomOptions(random) {
  const options = {
    ignoreCase: random.pick([undefined, undefined, true, false]),
    hidden: random.chance(0.7),
    word: random.chance(0.15),
    noIgnore: random.chance(0.15),
  };
  const flags = [
    { undefined: "--smart-case", true: "--ignore-case", false: "--case-sensitive" }[options.ignoreCase],
    ...Object.entries({ hidden: "--hidden", word: "--word-regexp", noIgnore: "--no-ignore" }).flatMap(([name, flag]) =>
      options[name] ? [flag] : [],
    ),
  ];
  return { options, flags };
}

test("generated trees and patterns give ripgrep's files and lines, cold and warm", async () => {
  let compared = 0;
  for (let seed = 0; seed < rounds(25); seed++) {
    const random = seeded(seed);
    const cwd = tree(randomFiles(random));
    if (seed % 2) await warm({ cwd, noIgnore: true });
    for (let round = 0; round < 14; round++) {
      const pattern = round === 0 ? "\\w" : randomPattern(random);
      const { options, flags } = randomOptions(random);
      const expected = ripgrepLines(cwd, pattern, flags).sort();
      assert.deepEqual(
        (await lines({ cwd, pattern, ...options })).sort(),
        expected,
        `seed ${seed}: ${pattern} ${flags}`,
      );
      compared += expected.length;
    }
  }
  assert.ok(compared > rounds(3000), `only ${compared} lines were compared`);
});

test("files of many blocks and spans give ripgrep's lines at every stage of signing", async () => {
  const random = seeded(1);
  const filler = "filler filler filler filler filler\n";
  const sparse = (islands) =>
    Array.from({ length: islands }, () => `${filler.repeat(random.below(2500))}${randomText(random)}\n`).join("");
  const cwd = tree({ "small.txt": sparse(2), "medium.txt": sparse(12), "huge.txt": sparse(260) });
  await settle(cwd);
  for (let round = 0; round < rounds(16); round++) {
    const pattern = `(${randomPattern(random)}).*(load|42)`;
    assert.deepEqual(
      (await lines({ cwd, pattern })).sort(),
      ripgrepLines(cwd, pattern, ["--smart-case"]).sort(),
      pattern,
    );
  }
});

test("lookaround and backreferences agree with PCRE2, and multiline with ripgrep", async () => {
  const random = seeded(2);
  const cwd = tree(
    Object.fromEntries(
      Array.from({ length: 30 }, (_, file) => [`${file}.txt`, randomText(random, 400).replaceAll("\r", "")]),
    ),
  );
  await warm({ cwd });
  const fancy = [
    "load(?=.*user)",
    "(?<=save)User",
    "(?<!save)[uU]ser",
    "^(?!.*load).*fetch",
    "(load|user) \\1",
    "(?=.*TODO)(?=.*42)",
    "(?:(?=kelvin)|fetch)\\w",
    "(\\w)\\1",
  ];
  const spanning = ["load\\nuser", "fetch\\s+TODO", "42$\\n^\\w+", "(?s)TODO.{1,30}fetch", "x\\n", "user\\n\\n"];
  for (const pattern of [...fancy, ...spanning]) {
    const multiline = spanning.includes(pattern);
    const expected = [...new Set(ripgrepLines(cwd, pattern, [multiline ? "--multiline" : "--pcre2"]))].sort();
    assert.ok(expected.length > 0, pattern);
    assert.deepEqual((await lines({ cwd, pattern, multiline, ignoreCase: false })).sort(), expected, pattern);
  }
});

test("ranges are ripgrep's submatches in UTF-16", async () => {
  const random = seeded(3);
  const cwd = tree({ "a.txt": randomText(random, 400) });
  for (const pattern of ["user", "😀|é", "\\p{Han}+", "\\w+_\\w"]) {
    const units = ({ lines }, offset) => Buffer.from(lines.text).subarray(0, offset).toString().length;
    const expected = ripgrep(cwd, pattern, []).map((row) =>
      row.submatches.map(({ start, end }) => ({ start: units(row, start), end: units(row, end) })),
    );
    const { matches } = await search({ cwd, pattern, raw: true, ignoreCase: false });
    assert.ok(matches.length > 0);
    assert.deepEqual(
      matches.map((match) => match.ranges),
      expected,
    );
  }
});
