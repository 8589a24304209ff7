import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { parse } from "jsonc-parser";
import { loadSettings, saveSettings } from "../../extension/settings.ts";
import { root } from "../../scripts/paths.js";
import { runPi } from "../support/pi.js";
import { needsUnix } from "../support/system.js";
import { tree } from "../support/tree.js";
import { placesOf, play, project, searchToolsOf, settingsText, slowSearch } from "./helpers.js";

const cwd = project({ "wide.txt": `wide ${"x".repeat(400)}\n` });
const documented = JSON.parse(/```json\n(.*?)```/s.exec(readFileSync(join(root, "docs/settings.md"), "utf8"))[1]);

describe("in Pi", () => {
  test("the first start creates the file, as it is documented", async () => {
    assert.deepEqual(JSON.parse(settingsText(await runPi({ cwd }))), documented);
  });

  test("a broken file is reported once with its line, and nothing writes to it", async () => {
    const settings = '{\n  "diet": true\n  "startMetricsOnNextLoad": true\n}\n';
    const messages = ["/signal-grep-override on", "/signal-grep-diet off", "/signal-grep-metrics on", "go"];
    const run = await runPi({ cwd, settings, messages });
    const [warning, ...refusals] = run.stderr.trimEnd().split("\n");
    assert.match(warning, /signal-grep\.json has an error on line 3 .* Default settings apply/);
    assert.deepEqual(
      refusals.map((line) => /^Could not save .* line 3/.test(line)),
      [true, true, true],
    );
    assert.equal(settingsText(run), settings);
    assert.deepEqual(searchToolsOf(run), ["glob", "signal_grep"]);
  });

  test("a bad value gives that key's default, and a warning in the user's language", async () => {
    const run = await runPi({ cwd, settings: { diet: true, locale: "zh-CN", fsSearch: { cache: "always" } } });
    assert.match(run.stderr, /^.*fsSearch\.cache 必须是.*已改用 "verify"。\n$/);
    assert.deepEqual(searchToolsOf(run), ["rg"]);
    const line = Number(/第 (\d+) 行/.exec(run.stderr)[1]);
    assert.match(settingsText(run).split("\n")[line - 1], /"always"/, "the line is right after keys are added");
  });

  test("a misspelt key gives a warning", async () => {
    const { stderr } = await runPi({ cwd, settings: { shellBG: { enabled: true } } });
    assert.match(stderr, /^.*shellBG is not a setting.* Did you mean shellBg\?\n$/);
  });

  test("order reaches the search", async () => {
    const cwd = tree({ "a.md": "needle\n", "b.ts": "needle\n" });
    const first = async (settings) =>
      (await play("signal_grep", [{ pattern: "needle" }], { cwd, settings }))[0].structuredContent.matches[0].path;
    assert.deepEqual([await first({}), await first({ fsSearch: { order: "count" } })], ["b.ts", "a.md"]);
  });

  test("noIgnore, grepMaxMatches, grepMaxLineBytes and rawOutputMaxBytes reach the search", async () => {
    const fsSearch = { noIgnore: true, grepMaxMatches: 7, grepMaxLineBytes: 100, rawOutputMaxBytes: 4096 };
    const [ignored, notIgnored, limited, wide, overflow] = await play(
      "grep",
      [
        { pattern: "const loadUser" },
        { pattern: "const loadUser", noIgnore: false },
        { pattern: "needle", limit: 30 },
        { pattern: "wide" },
        { pattern: "haystack" },
      ],
      { cwd, settings: { overrideBuiltinGrep: true, fsSearch } },
    );
    assert.deepEqual(
      [ignored, notIgnored, limited].map((result) => placesOf(result).length),
      [1, 0, 7],
    );
    assert.ok(wide.details.view.matches[0].text.length <= 100);
    assert.equal(overflow.structuredContent.partialReason, "SEARCH_RAW_OUTPUT_OVERFLOW");
    assert.equal(overflow.structuredContent.totalMatches, 233);
  });

  test("timeoutMs stops a search", async () => {
    const { cwd, args } = slowSearch();
    const settings = { fsSearch: { timeoutMs: 20, graceMs: 0 } };
    const [result] = await play("signal_grep", [args], { cwd, settings });
    assert.equal(result.details.code, "SEARCH_ABORTED");
    assert.match(result.text, /\b20 ms/);
  });

  test("every setting that only tunes the addon is handed to it", async () => {
    // No result shows these, so a wrapper around the addon reports the options that it is given.
    const fsSearch = { cache: "watch", cacheMaxBytes: 12_345, graceMs: 67 };
    const spy = join(tree({ "spy.js": SPY }), "spy.js");
    const turns = ["signal_grep", "glob"].map((tool) => ({ tool, args: { pattern: "needle" } }));
    const run = await runPi({ cwd, settings: { fsSearch }, extensions: [spy, root], turns });
    assert.deepEqual(
      run.stderr
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
      [fsSearch, fsSearch],
    );
  });
});

const SPY = `
  import { createRequire } from "node:module";
  const addon = createRequire(import.meta.url)(${JSON.stringify(join(root, "index.cjs"))});
  export default () => {
    for (const [name, real] of [["search", addon.search], ["glob", addon.glob]]) {
      addon[name] = (options, ...rest) => {
        console.error(JSON.stringify(options, ["cache", "cacheMaxBytes", "graceMs"]));
        return real(options, ...rest);
      };
    }
  };`;

describe("the file", () => {
  const fileOf = (content) => join(tree({ "signal-grep.json": content }), "signal-grep.json");

  test("keeps its BOM, CRLF, tabs, comments, unknown keys and trailing commas through edits", () => {
    const kept = [
      "\t// Mine.\r\n",
      '\t"future": [1, 2],\r\n',
      '\t"diet": true, // small\r\n',
      '\t\t"timeoutMs": 5, /* quick */\r\n',
    ];
    const file = fileOf(`\ufeff{\r\n${kept.slice(0, 3).join("")}\t"fsSearch": {\r\n${kept[3]}\t},\r\n}\r\n`);
    const expected = { ...documented, diet: true, fsSearch: { ...documented.fsSearch, timeoutMs: 5 } };
    const { settings, warnings } = loadSettings(file);
    assert.deepEqual(settings, expected);
    assert.match(warnings.join("\n"), /^.*future is not a setting.*$/);
    saveSettings({ "shellBg.enabled": true }, file);

    const text = readFileSync(file, "utf8");
    assert.ok(text.startsWith("\ufeff") && kept.every((line) => text.includes(line)), text);
    assert.doesNotMatch(text, /[^\r]\n|^ /m);
    assert.deepEqual(parse(text.slice(1)), {
      ...expected,
      future: [1, 2],
      shellBg: { ...expected.shellBg, enabled: true },
    });
  });

  test("opens whole in format 1, as the first release wrote it", () => {
    const sample = readFileSync(join(import.meta.dirname, "fixtures/settings-format-1.json"), "utf8");
    const file = fileOf(sample);
    const { settings, warnings } = loadSettings(file);
    assert.deepEqual(warnings, []);
    assert.partialDeepStrictEqual(settings, parse(sample));
    assert.partialDeepStrictEqual(parse(readFileSync(file, "utf8")), parse(sample));
  });

  test("is not rewritten when it is complete", () => {
    const file = fileOf(JSON.stringify(documented));
    const { ino } = statSync(file);
    loadSettings(file);
    assert.equal(statSync(file).ino, ino);
  });

  test("may be empty or only a comment", () => {
    for (const content of ["", " \n", "// nothing yet"]) {
      const file = fileOf(content);
      assert.deepEqual(loadSettings(file), { settings: documented, warnings: [] });
      assert.deepEqual(parse(readFileSync(file, "utf8")), documented);
      assert.ok(readFileSync(file, "utf8").includes(content.trim()));
    }
  });

  test(
    "stays a link, even to a file that does not exist yet, and keeps its permissions",
    needsUnix("file modes"),
    () => {
      const directory = tree({ "dotfiles/": "" });
      const [link, target] = [join(directory, "link.json"), join(directory, "dotfiles/real.json")];
      symlinkSync("dotfiles/real.json", link);
      loadSettings(link);
      chmodSync(target, 0o640);
      saveSettings({ diet: true }, link);
      assert.ok(lstatSync(link).isSymbolicLink());
      assert.equal(JSON.parse(readFileSync(target, "utf8")).diet, true);
      assert.equal(statSync(target).mode & 0o777, 0o640);
      assert.deepEqual(readdirSync(join(directory, "dotfiles")), ["real.json"]);
    },
  );

  test("with a key twice, the last one is read and saved", () => {
    const file = fileOf('{"diet": false, "diet": true}');
    assert.equal(loadSettings(file).settings.diet, true);
    saveSettings({ diet: false }, file);
    assert.equal(loadSettings(file).settings.diet, false);
  });

  test("gives a warning for each kind of bad value", () => {
    for (const [content, warning] of [
      ['{"diet": "true"}', /line \d+: diet must be true or false\. Using false/],
      ['{"locale": "fr"}', /locale must be one of en, zh-CN/],
      ['{"fsSearch": []}', /fsSearch must be an object/],
      ['{"fsSearch": {"timeoutMs": 0}}', /timeoutMs must be a whole number from 1/],
      ['{"fsSearch": {"graceMs": 1.5}}', /graceMs must be a whole number/],
      ['{"fsSearch": {"extraRoots": "/srv"}}', /extraRoots must be a list of directories/],
      ['{"shellBg": {"enabled": null}}', /shellBg\.enabled must be true or false/],
    ]) {
      const { settings, warnings } = loadSettings(fileOf(content));
      assert.deepEqual(settings, documented);
      assert.equal(warnings.length, 1);
      assert.match(warnings[0], warning);
    }
  });

  test("names each key that is no setting, on its line, with the nearest that is", () => {
    for (const [content, key, nearest] of [
      [{ shellBG: { enabled: true } }, "shellBG", "shellBg"],
      [{ cache: "watch" }, "cache", "fsSearch.cache"],
      [{ deit: true }, "deit", "diet"],
      [{ override: true }, "override", "overrideBuiltinGrep"],
      [{ fsSearch: { extra_roots: ["/srv"] } }, "fsSearch.extra_roots", "fsSearch.extraRoots"],
      [{ fsSearch: { timeout: 5 } }, "fsSearch.timeout", "fsSearch.timeoutMs"],
      [{ shellBg: { locale: "zh-CN" } }, "shellBg.locale", "locale"],
      [{ "fsSearch.cache": "off" }, "fsSearch.cache", '{"fsSearch": {"cache": …}}'],
      [{ wallpaper: 1, $schema: "a.json", "//": "Mine." }, "wallpaper"],
      [{ toString: 1 }, "toString"],
    ]) {
      const file = fileOf(JSON.stringify(content, null, 2));
      const { settings, warnings } = loadSettings(file);
      assert.deepEqual(settings, documented);
      const line = Number(/line (\d+)/.exec(warnings[0])[1]);
      const advice = nearest ? ` Did you mean ${nearest}?` : "";
      assert.deepEqual(warnings, [`${file}, line ${line}: ${key} is not a setting, so it has no effect.${advice}`]);
      assert.ok(
        readFileSync(file, "utf8")
          .split("\n")
          [line - 1].includes(`${key.split(".").at(-1)}"`),
      );
    }
  });

  test("is left alone when it is no JSON object or not UTF-8", () => {
    for (const content of [
      "[]",
      "{} {}",
      '{"diet": tru',
      Buffer.from("\ufeff{}", "utf16le"),
      Buffer.from("// é\n{}", "latin1"),
    ]) {
      const file = fileOf(content);
      const { settings, warnings } = loadSettings(file);
      assert.deepEqual([settings, warnings.length], [documented, 1]);
      assert.throws(() => saveSettings({ diet: true }, file), /nothing changed/);
      assert.deepEqual(readFileSync(file), Buffer.from(content));
    }
    assert.match(loadSettings(tree()).warnings[0], /not a regular file/);
  });
});
