import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { numbered } from "../support/library.js";
import { needsLinux, needsUnix } from "../support/system.js";
import { tree } from "../support/tree.js";
import { run, shell } from "./support.js";

const body = (name) => `function ${name}() {\n${numbered(900, (n) => `  step("number ${n}", common);\n`).join("")}}\n`;
const cwd = tree({
  "a.txt": "needle \x1b[2J\x9b\n",
  "b.md": "--flag and inspect\n",
  "src/store.ts": "export class Store {\n  save() {\n    return 42;\n  }\n}\n",
  "it's $HOME/long one.ts": body("longOne"),
  "-dash.ts": body("dashed"),
  ".gitignore": "built.js\n",
  "built.js": "onlyBuilt\n",
  ".hidden": "onlyHidden\n",
});

test("a reply has no control characters, cursor or match numbers", () => {
  const { status, stdout } = run(cwd, ["-n", "needle"]);
  assert.equal(status, 0);
  assert.equal(stdout, "1 match in 1 file.\na.txt\n1: needle \uFFFD[2J\uFFFD\n");
  for (const args of [["common"], ["common", "--limit", "3"], ["Store"], ["inspect", "src/store.ts:3"]]) {
    assert.doesNotMatch(run(cwd, args).stdout, /cursor|\{#|matchInd|\{"/);
  }
});

test("a subcommand's name, or a flag, can be searched for", () => {
  for (const args of [
    ["-e", "inspect"],
    ["--", "inspect"],
    ["-i", "inspect"],
    ["-e", "--flag"],
    ["--", "--flag"],
  ]) {
    assert.match(run(cwd, args).stdout, /^1 match in 1 file.\nb\.md/);
  }
});

test("paths are not confined", () => {
  const elsewhere = tree();
  assert.match(run(elsewhere, ["needle", cwd]).stdout, /a\.txt/);
  assert.match(run(elsewhere, ["inspect", join(cwd, "src/store.ts:3")]).stdout, /return 42/);
  assert.match(run(elsewhere, ["glob", "*.md", cwd]).stdout, /b\.md/);
});

test("inspect takes places, names, files and directories", () => {
  for (const [target, expected] of [
    ["src/store.ts:3", /return 42/],
    ["src/store.ts:3:5", /return 42/],
    ["src/store.ts:4-5", /4- +\}\n5- \}\n$/],
    ["Store.save", /return 42/],
    ["src/store.ts", /class Store/],
    ["src", /store\.ts/],
  ]) {
    const { status, stdout } = run(cwd, ["inspect", target]);
    assert.match(stdout, expected);
    assert.equal(status, 0);
  }
  assert.equal(run(cwd, ["inspect", "gone.ts:1"]).status, 2);
  assert.equal(run(cwd, ["glob", "*.none"]).status, 1);
});

test("locate ranks places for plain words", () => {
  assert.match(run(tree(), ["locate", "saving", "the", "store", "--in", cwd]).stdout, /^Best .*\n.*src\/store\.ts/);
  assert.equal(run(cwd, ["locate", "-g", "*.md", "saving", "the", "store"]).status, 1);
});

test("every follow-up is a command that runs", needsUnix("a Unix shell"), () => {
  for (const [args, expected] of [
    [["common"], /long one\.ts:901:/],
    [["-w", "--limit", "2", "-g", "!it's*", "--", "common"], /^-dash\.ts:901:/m],
    [["-F", '("number', "it's $HOME"], /long one\.ts:901:/],
    [["step(\\|absent"], /long one\.ts:901:/],
    [["-F", "COMMON", "--also", "longOne()"], /long one\.ts:901:/],
    [["COMMON"], /long one\.ts:901:/],
    [["inspect", "it's $HOME/long one.ts:2"], /number 8\d\d/],
    [["inspect", "dashed"], /number 8\d\d/],
  ]) {
    const commands = run(cwd, args).stdout.match(/\bsignal-grep .*/g);
    assert.ok(commands, args.join(" "));
    const results = commands.map((command) => shell(cwd, command));
    for (const { status, stderr } of results) assert.deepEqual([status, stderr], [0, ""], commands.join("\n"));
    assert.match(results.map(({ stdout }) => stdout).join(""), expected);
  }
});

test("advice names flags, not the library's options", () => {
  assert.match(run(cwd, ["onlyBuilt"]).stdout, /ignored files \(-u searches/);
  assert.match(run(cwd, ["onlyHidden"]).stdout, /hidden files \(--hidden searches/);
  assert.match(run(cwd, ["-s", "NEEDLE"]).stdout, /\(-i\)/);
  assert.match(run(cwd, ["-l", "a\\nb"]).stderr, /-U\) to match across lines/);
});

test("colour is for terminals, unless NO_COLOR is set", needsLinux("util-linux's script"), () => {
  const inTerminal = (args, env) =>
    shell(cwd, `script -qec 'signal-grep ${args}' /dev/null`, { TERM: "xterm", NO_COLOR: "", ...env }).stdout;
  for (const args of ["eedl", "--all eedl"]) {
    const [coloured, plain] = [inTerminal(args), inTerminal(args, { NO_COLOR: "1" })];
    assert.ok(coloured.includes("n\x1b[1;31meedl\x1b[0me"), coloured);
    assert.ok(!plain.includes("\x1b"), plain);
    assert.equal(stripVTControlCharacters(coloured), plain);
  }
  assert.equal(run(cwd, ["--all", "eedl"]).stdout, "a.txt:1:needle \x1b[2J\x9b\n");
});

test("mistakes get our own message, and status 2", () => {
  for (const [args, cause] of [
    [[], /no pattern.*Usage/s],
    [["x", "gone"], /gone/],
    [["x", "-C", "many"], /--context takes a number/],
    [["x", "-g"], /-g needs a value/],
    [["x", "--nope"], /no flag --nope.*--help/],
    [["-rn", "x"], /no flag -r\. Directories/],
    [["-l", "--limit", "1", "x"], /--limit/],
    [["inspect"], /signal-grep -e inspect/],
  ]) {
    const { status, stderr } = run(cwd, args);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});

test("each help has examples", () => {
  for (const args of [[], ["inspect"], ["locate"], ["glob"], ["mcp"]]) {
    const { status, stdout } = run(cwd, [...args, "--help"]);
    assert.equal(status, 0);
    assert.match(stdout, /^Usage: .*Examples:.*Flags:/s);
  }
});

test("only the server loads the SDK", () => {
  const env = { ...process.env, NODE_DEBUG: "esm" };
  assert.match(run(cwd, ["mcp"], { env }).stderr, /@modelcontextprotocol/);
  assert.doesNotMatch(run(cwd, ["needle"], { env }).stderr, /@modelcontextprotocol/);
});
