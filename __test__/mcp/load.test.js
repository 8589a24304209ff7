import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { AN_HOUR, numbered } from "../support/library.js";
import { tree } from "../support/tree.js";
import { COMMAND, connect, GENERATIONS, slowSearch } from "./support.js";

const { cwd, slow } = slowSearch();
/** The library runs this many calls at once, so a call that follows them waits unless they have really stopped. */
const TURNS = 6;
// With no timeout to end them, only cancelling can.
const HOME = tree({ ".pi/agent/signal-grep.json": '{"fsSearch": {"timeoutMs": 2000000000}}' });

for (const generation of GENERATIONS) {
  test(`${generation}: 200 calls at once each get their own answer`, async (t) => {
    const files = Object.fromEntries(numbered(200, (n) => [`${n}.txt`, `word${n}end\n`.repeat(n)]));
    const project = tree(files);
    const { search, errors } = await connect(t, { generation, cwd: project, env: { HOME }, roots: () => [project] });
    const replies = await Promise.all(numbered(200, (n) => search({ pattern: `word${n}end` }, { timeout: AN_HOUR })));
    assert.deepEqual(
      replies.map(({ text }) => Number.parseInt(text, 10)),
      numbered(200, (n) => n),
    );
    assert.deepEqual(errors, []);
  });

  test(`${generation}: progress is reported, and cancelling stops the work`, async (t) => {
    const { search } = await connect(t, { generation, cwd, env: { HOME } });
    const messages = [];
    const cancelled = numbered(TURNS, () => {
      const controller = new AbortController();
      const onprogress = ({ message }) => {
        messages.push(message);
        controller.abort();
      };
      return assert.rejects(search(slow, { signal: controller.signal, onprogress }));
    });
    await Promise.all(cancelled);
    assert.match(messages[0], /^Files: \d+, matches: \d+$/);
    assert.match((await search({ pattern: "needle", path: "quick.txt" })).text, /^1 match/);
  });
}

/** A server that is spoken to line by line, after its handshake. */
async function rawServer(t) {
  const child = spawn(COMMAND[0], [COMMAND[1], "mcp"], { cwd, env: { HOME } });
  t.after(() => child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  async function next(isWanted) {
    const message = JSON.parse((await lines.next()).value);
    assert.equal(message.jsonrpc, "2.0");
    return isWanted(message) ? message : next(isWanted);
  }
  const clientInfo = { name: "test", version: "1" };
  send({ id: 0, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  await next(({ id }) => id === 0);
  const call = (id, sent) =>
    send({ id, method: "tools/call", params: { name: "signal_grep", arguments: sent, _meta: { progressToken: id } } });
  return { child, send, call, next };
}

test("malformed messages cost nothing but themselves", async (t) => {
  const { child, send, call, next } = await rawServer(t);
  child.stdin.write('not JSON\n{"jsonrpc":"2.0","id":\n[]\nnull\n{"id":1}\n\n');
  child.stdin.write(Buffer.from([0xff, 0xfe, 0, 10]));
  send({ id: 2, method: "tools/call", params: { name: 3 } });
  assert.ok((await next(({ id }) => id === 2)).error);
  call(3, { pattern: "needle", path: "quick.txt" });
  assert.match((await next(({ id }) => id === 3)).result.content[0].text, /^1 match/);
});

const departures = {
  "closes its end": (child) => child.stdin.end(),
  "stops reading": (child) => child.stdout.destroy(),
  vanishes: (child) => [child.stdin, child.stdout, child.stderr].map((stream) => stream.destroy()),
};
for (const [name, depart] of Object.entries(departures)) {
  test(`the server exits in mid-search when its client ${name}`, async (t) => {
    const { child, call, next } = await rawServer(t);
    call(1, slow);
    await next(({ method }) => method === "notifications/progress");
    depart(child);
    assert.deepEqual(await once(child, "exit"), [0, null]);
  });
}
