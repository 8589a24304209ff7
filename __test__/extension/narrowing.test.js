// `also` and `changed`, from a model's call to the terminal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { messagesFor } from "../../extension/locales/index.ts";
import { renderersFor } from "../../extension/views/index.ts";
import { commit, repository } from "../support/git.js";
import { write } from "../support/tree.js";
import { placesOf, play } from "./helpers.js";

const cwd = commit(repository(), { "src/a.py": "def load():\n    open(1)\n", "b.py": "open(2)\nclose()\n" });
write(cwd, { "src/a.py": "def load():\n    open(1)\n    open(3)\n" });

function drawn(result) {
  const theme = { fg: (_color, text) => text, bold: (text) => text };
  const { renderResult } = renderersFor(result.toolName, messagesFor("en"));
  return renderResult(result, { expanded: false }, theme, { keyText: () => "ctrl+o" })
    .render(80)
    .join("\n");
}

test("also takes one pattern or several", async () => {
  const calls = ["close(", ["close", "2"], '["close"]'].map((also) => ({ pattern: "open", also }));
  for (const result of await play("signal_grep", calls, { cwd })) assert.deepEqual(placesOf(result), ["b.py:1"]);
});

test("changed narrows a search, or alone lists what changed", async () => {
  const calls = ["main", true, "true", "false", ""].map((changed) => ({ pattern: "open", changed }));
  const [listing, unknown, ...searches] = await play(
    "signal_grep",
    [{ changed: "HEAD", path: "src" }, { changed: "trunk" }, ...calls],
    { cwd },
  );
  assert.equal(listing.text, "1 file changed since HEAD.\nsrc/a.py (modified, +1 -0)\n  load 1-3");
  assert.match(drawn(listing), /1 file changed\s+M src\/a\.py/);
  assert.ok(unknown.isError && unknown.text.includes('"trunk" is not a revision'));
  assert.deepEqual(
    searches.map((result) => placesOf(result).length),
    [2, 2, 2, 3, 3],
  );
  assert.match(searches[0].text, /\n3:\+ +open\(3\)/);
  assert.match(drawn(searches[0]), /2 │ open\(1\)\s+3 \+ open\(3\)/);
});
