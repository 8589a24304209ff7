import assert from "node:assert/strict";
import { test } from "node:test";
import { cursor, inspect, search } from "../../index.js";
import { numbered } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { tree } from "../support/tree.js";

const steps = (count) => numbered(count, (n) => `\tneedle("a step that takes some room", ${n})\n`).join("");
const cwd = tree({
  "src/a.go": `package a\n\nfunc Long() {\n${steps(900)}}\n`,
  "src/many.go": `package a\n${numbered(900, (n) => `func Step${n}(first, second int) {}\n`).join("")}`,
  "src/two words/b.go": `package a\n\nfunc Short() {\n${steps(3)}}\n`,
  "tests/a_test.go": `package a\n\nfunc TestLong() {\n${steps(400)}}\n`,
});
const PATHS = ["src", "src/a.go", "src/a.go:82", "a.go:5-900", "src/many.go", "b.go", "src/*.go", "tests", "gone.go"];

/** The calls that a reply or an error spells out, as JSON or as a cursor. */
function recommended(text) {
  const objects = text.match(/\{"(?:[^{}]|\{[^{}]*\})*\}/g) ?? [];
  const cursors = Array.from(text.matchAll(/cursor="([^"]+)"/g), ([, cursor]) => ({ cursor }));
  return [...objects.map((json) => JSON.parse(json)), ...cursors];
}

function send({ mode, ...call }) {
  if (call.pattern) return search({ cwd, assist: true, mode, ...call });
  if (call.cursor && !call.matchIndex && !call.matchIndices) return cursor(call);
  return inspect({ cwd, assist: true, ...call });
}

test("every call that a reply recommends succeeds", async () => {
  const random = seeded(12);
  const target = () => ({ path: random.pick(PATHS), line: random.pick([undefined, 5]) });
  const calls = [
    () => ({ pattern: "needle", path: random.pick(PATHS), maxKeptBytes: random.pick([undefined, 4000]) }),
    () => ({ pattern: "needle", path: random.pick(PATHS), glob: "a*", mode: random.pick(["summary", "matches"]) }),
    () => ({ symbol: random.pick(["Long", "Long, TestLong", "Gone"]) }),
    () => ({ targets: numbered(random.pick([1, 3, 7]), target) }),
    target,
  ];
  let followed = 0;
  for (let round = 0; round < rounds(150); round++) {
    const call = random.pick(calls)();
    const text = await send(call).then(
      (reply) => reply.text,
      (error) => error.message,
    );
    for (const advice of recommended(text)) {
      // Advice on a search's scope leaves the pattern to the caller.
      const next = advice.glob ? { pattern: "needle", ...advice } : advice;
      const { inspections = [] } = await send(next).catch((error) => assert.fail(`${text}\n${error.message}`));
      assert.deepEqual(
        inspections.filter(({ status }) => status === "error"),
        [],
        text,
      );
      followed++;
    }
  }
  assert.ok(followed > rounds(50));
});
