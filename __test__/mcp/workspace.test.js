import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { join, parse } from "node:path";
import { test } from "node:test";
import { needsGit } from "../support/system.js";
import { tree, write } from "../support/tree.js";
import { COMMAND, connect, GENERATIONS } from "./support.js";

const [first, second, third] = ["first", "second", "third"].map((name) => tree({ [`${name}.txt`]: "needle\n" }));
const needle = { pattern: "needle" };
const filesIn = ({ text }) => [...new Set(text.match(/\w+(?=\.txt)/g))].sort();

for (const generation of GENERATIONS) {
  test(`${generation}: --root comes before the client's roots, and those before the working directory`, async (t) => {
    const found = async (options) =>
      filesIn(await (await connect(t, { generation, cwd: first, ...options })).search(needle));
    assert.deepEqual(await found({}), ["first"]);
    assert.deepEqual(await found({ roots: () => [] }), ["first"]);
    assert.deepEqual(await found({ roots: () => [second] }), ["second"]);
    assert.deepEqual(await found({ roots: () => [second], args: ["--root", third] }), ["third"]);
  });

  test(`${generation}: a change of the client's roots is followed`, async (t) => {
    let current = first;
    const { client, search } = await connect(t, { generation, cwd: third, roots: () => [current] });
    assert.deepEqual(filesIn(await search(needle)), ["first"]);
    current = second;
    if (generation === GENERATIONS[0]) await client.sendRootsListChanged();
    assert.deepEqual(filesIn(await search(needle)), ["second"]);
    assert.equal((await search({ ...needle, path: first })).isError, true);
  });
}

test("Claude Code's project comes before the working directory", async (t) => {
  const { search } = await connect(t, { cwd: first, env: { CLAUDE_PROJECT_DIR: second } });
  assert.deepEqual(filesIn(await search(needle)), ["second"]);
});

test("a client that fails to give its roots gets no answer from elsewhere", async (t) => {
  const { search } = await connect(t, { cwd: first, roots: () => assert.fail("no roots today") });
  assert.match((await search(needle)).text, /no roots today.*--root/);
});

test("a call that names no path covers every root", async (t) => {
  const { search, use } = await connect(t, { cwd: third, args: ["--root", first, "--root", second] });
  assert.deepEqual(filesIn(await search(needle)), ["first", "second"]);
  assert.deepEqual(filesIn(await use("glob", { pattern: "*.txt" })), ["first", "second"]);
  assert.deepEqual(filesIn(await search({ ...needle, path: second })), ["second"]);
  assert.equal((await search({ ...needle, path: third })).isError, true);
});

test("the home directory and those above it are taken only from --root", async (t) => {
  const above = tree({ "me/notes.txt": "needle\n" });
  const env = { HOME: join(above, "me") };
  const top = parse(above).root;
  for (const options of [{ cwd: env.HOME }, { cwd: above }, { cwd: top }, { cwd: first, roots: () => [env.HOME] }]) {
    const { isError, text } = await (await connect(t, { env, ...options })).search({ ...needle, path: env.HOME });
    assert.equal(isError, true);
    assert.match(text, /too wide.*--root/);
  }
  const { search } = await connect(t, { env, cwd: first, args: ["--root", env.HOME] });
  assert.deepEqual(filesIn(await search(needle)), ["notes"]);
});

test("a missing root or settings file stops the server at once", () => {
  for (const flag of ["--root", "--settings"]) {
    const { status, stdout, stderr } = spawnSync(COMMAND[0], [COMMAND[1], "mcp", flag, join(first, "gone")]);
    assert.deepEqual([status, String(stdout)], [2, ""]);
    assert.match(String(stderr), new RegExp(`${flag} .*gone`));
  }
});

test("where a repository has several worktrees, a reply says which one answered", needsGit, async (t) => {
  const main = tree({ "main.txt": "needle\n" });
  const git = (...args) => execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], { cwd: main });
  git("init", "-q");
  git("commit", "-q", "--allow-empty", "-m", "Start");
  git("add", ".");
  const { search, use } = await connect(t, { cwd: main });
  assert.doesNotMatch((await search(needle)).text, /Worktree/);

  const [beside, inside] = [join(tree(), "beside"), join(main, ".worktrees/inside")];
  for (const path of [beside, inside]) git("worktree", "add", "-q", "--detach", path);
  write(beside, { "beside.txt": "needle\n" });
  const answering = ({ text }) => /^Worktree: (.+) \(of 3;/m.exec(text)?.[1];
  assert.equal(answering(await search(needle)), main);
  assert.equal(answering(await use("glob", { pattern: "*.txt" })), main);
  assert.equal(answering(await search({ ...needle, path: "beside.txt" })), main);
  assert.equal(answering(await search({ ...needle, path: ".worktrees/inside" })), inside);
  const linked = await search({ ...needle, path: beside });
  assert.deepEqual([answering(linked), filesIn(linked)], [beside, ["beside"]]);
});
