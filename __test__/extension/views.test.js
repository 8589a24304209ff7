// Real results, drawn at every width.
import assert from "node:assert/strict";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { visibleWidth } from "@earendil-works/pi-tui";
import { messagesFor } from "../../extension/locales/index.ts";
import { renderersFor } from "../../extension/views/index.ts";
import { LOCALES } from "../../tools/settings/schema.js";
import { runPi } from "../support/pi.js";
import { AWKWARD_FILES, AWKWARD_TURNS, project } from "./helpers.js";

const theme = {
  fg: (_color, text) => `\x1b[36m${text}\x1b[39m`,
  bold: (text) => `\x1b[1m${text}\x1b[22m`,
};
// biome-ignore lint/suspicious/noControlCharactersInRegex: the sequences of the theme above
const THEME_CODES = /\x1b\[(36|39|1|22)m/g;

const settings = { fsSearch: { globMaxResults: 12, rawOutputMaxBytes: 8192 } };
const { results } = await runPi({ cwd: project(AWKWARD_FILES), settings, turns: Object.values(AWKWARD_TURNS) });
const resultOf = Object.fromEntries(Object.keys(AWKWARD_TURNS).map((name, place) => [name, results[place]]));

function draw(result, { width = 80, expanded = false, locale = "en", args = {} } = {}) {
  const { renderCall, renderResult } = renderersFor(result.toolName, messagesFor(locale));
  const context = { isError: result.isError, keyText: () => "ctrl+o" };
  const parts = [renderCall(args, theme, context), renderResult(result, { expanded }, theme, context)];
  return parts.flatMap((part) => part.render(width));
}
const plain = (...args) =>
  stripVTControlCharacters(
    draw(...args)
      .slice(1)
      .join("\n"),
  );

test("no line is too wide or holds a control character, collapsed or expanded, in either language", () => {
  const widths = [...Array.from({ length: 28 }, (_, extra) => 16 + extra), 79, 80, 160];
  for (const [name, { args }] of Object.entries(AWKWARD_TURNS)) {
    const views = LOCALES.flatMap((locale) => widths.map((width) => ({ locale, width })));
    for (const view of [...views, ...[16, 17, 40, 160].map((width) => ({ width, expanded: true }))]) {
      for (const line of draw(resultOf[name], { ...view, args })) {
        assert.ok(visibleWidth(line) <= view.width, `${name} at ${view.width}: ${line}`);
        assert.doesNotMatch(line.replace(THEME_CODES, ""), /[\p{Cc}\p{Bidi_Control}]/u, name);
      }
    }
  }
});

test("each kind of result is drawn from its details, not from its text", () => {
  for (const [name, expected] of Object.entries({
    summary:
      /^233 matches in 2 files\n! Partial.*\n200 ■{16} data\/hay-a\.txt\n 33 ■{3} +data\/hay-b\.txt\nctrl\+o to expand$/,
    page: /^33 matches in 2 files · 20 listed\ndata\/needles-a\.txt\n 1 │ needle 1\n.*\n12 more · ctrl\+o to expand$/s,
    repaired: /! (Pattern repaired to|Taken as plain text:) client/,
    empty: /^No matches in \d+ files/,
    inspect:
      /✓ function loadUser {2}src\/user\.ts:\d-5\n✓ .*needles-a\.txt:2\n {2}No parser for this language\n✗ gone\.ts:1/,
    outline: /✓ src\/user\.ts\n +\d-5 function loadUser\n +7-9 function saveUser/,
    about: /^Best \d of \d+ files, ranked\n1 function saveUser {2}src\/user\.ts:7-9\n/,
    glob: /^\d+ files · 12 listed\n(.+\n){8}4 more/,
  })) {
    assert.match(plain({ ...resultOf[name], content: [] }), expected);
  }
});

test("occurrences are highlighted, and one far along its line is brought into view", () => {
  for (const width of [24, 40, 160]) {
    const rows = draw(resultOf.awkward, { width }).filter((line) => line.includes("│"));
    assert.equal(rows.length, resultOf.awkward.structuredContent.totalMatches);
    for (const row of rows) assert.ok(row.includes(theme.bold("marker")), row);
  }
});

test("expanding shows the whole text", () => {
  assert.equal(plain(resultOf.page, { expanded: true, width: 500 }), resultOf.page.text);
});

test("unknown or damaged details fall back to the text", () => {
  const content = [{ type: "text", text: "one\x1b[2J\ntwo" }];
  const nameless = { ...resultOf.defined.details.view, definitions: [{ path: "a.ts", symbol: { kind: "class" } }] };
  const views = [{ kind: "future" }, { kind: "page" }, { kind: "progress" }, nameless];
  for (const details of [undefined, null, "x", {}, ...views.map((view) => ({ view }))]) {
    assert.equal(plain({ toolName: "grep", content, details }), "one␛[2J\ntwo");
  }
});

test("a call is drawn even while its arguments are incomplete or wrong", () => {
  const title = (args) => stripVTControlCharacters(draw(resultOf.empty, { args })[0]).trimEnd();
  assert.equal(
    title({ query: "a\nb", path: "src", glob: "*.ts", "-i": true }),
    "signal_grep a␊b  src  *.ts  ignoreCase",
  );
  assert.equal(title({ cursor: "x", matchIndices: [1, 2] }), "signal_grep inspect #1 #2");
  assert.equal(title({}), "signal_grep");
  assert.equal(title({ targets: [{ line: 1 }] }), 'signal_grep {"targets":[{"line":1}]}');
  assert.equal(title({ mode: "inspect", pattern: "Store.load", path: "src" }), "signal_grep inspect Store.load  src");
});
