import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join, sep } from "node:path";
import { test } from "node:test";
import { rgPath } from "@vscode/ripgrep";
import { randomFiles, randomLine, randomPattern } from "../support/generate.js";
import { numbered } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { tree } from "../support/tree.js";
import { linesOf, run } from "./support.js";

/** Compares the exit status and the output, in which only the order of files may differ. Gives the output's lines. */
function agree(cwd, args, { input, ours = [], theirs = [] } = {}) {
  const options = { cwd, input, encoding: "utf8", stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"] };
  const outcome = ({ status, stdout }) => ({
    status,
    lines: linesOf(stdout.replaceAll("\r", "").replaceAll(sep, "/")).sort(),
  });
  const expected = outcome(spawnSync(rgPath, ["--no-config", "--crlf", "-g!.git", ...theirs, ...args], options));
  assert.deepEqual(outcome(run(cwd, [...ours, ...args], options)), expected, args.join(" "));
  return expected.lines;
}

const FLAGS = [["-i"], ["-s"], ["-S"], ["-w"], ["-F"], ["-u"], ["-uu"], ["--hidden"], ["-n"], ["-g", "!*.js"], ["-H"]];

test("-l, -c, --all and the exit status are ripgrep's on generated trees", () => {
  let compared = 0;
  for (let seed = 0; seed < rounds(12); seed++) {
    const random = seeded(seed);
    const files = randomFiles(random);
    const cwd = tree(files);
    const named = Object.keys(files).filter((path) => !path.includes(".git/"));
    for (const format of ["-l", "-c", "--all", random.pick(["-l", "-c", "-q"])]) {
      const patterns = [randomPattern(random), ...random.some(1, () => randomPattern(random))];
      const paths = random.pick([[], [], ["."], [cwd], [random.pick(named)], [`./${named[0]}`, "gone"]]);
      const flags = random.some(3, () => random.pick(FLAGS)).flat();
      const args = [...flags, ...patterns.flatMap((pattern) => ["-e", pattern]), ...paths];
      compared += agree(cwd, args, { ours: [format], theirs: [format === "--all" ? "-n" : format] }).length;
    }
  }
  assert.ok(compared > rounds(100), `only ${compared} lines were compared`);
});

const cwd = tree({
  "src/a.ts": "one\nTwo\nthree\nfour\nfive\nsix\nseven one\n",
  "src/b.py": "one(two)\n",
  "c.md": "one\n",
  "gbk.txt": Buffer.from([0xd6, 0xd0, 0xce, 0xc4, 10]),
});

test("so are they for each flag, and for bad input", () => {
  for (const args of [
    ["-l", "-t", "py", "one"],
    ["-l", "-g", "*.ts", "-g", "*.md", "one"],
    ["-l", "-U", "one\\nTwo"],
    ["-c", "-E", "gbk", "中文"],
    ["-c", "", "src/"],
    ["-c", "-F", "-e", "one(", "-e", "x|four"],
    ["-c", "two", "src/a.ts"],
    ["-l", "one", join(cwd, "src"), "c.md"],
    ["-l", "one("],
    ["-l", "ONE"],
    ["-l", "one\\|two"],
    ["-l", "one", "gone"],
    ["-l", "-E", "nonsense", "one"],
  ]) {
    agree(cwd, args);
  }
  agree(join(cwd, "src"), ["-l", "one", "..", "-g", "*.md"]);
});

test("a ranked reply has ripgrep's exit status, so a guess is not a match", () => {
  for (const args of [
    ["one"],
    ["absent"],
    ["ONE"],
    ["one\\|two"],
    ["one("],
    ["absent("],
    ["one", "gone"],
    ["one", "src", "gone"],
    ["-g", "*.ts,*.md", "one"],
  ]) {
    const expected = spawnSync(rgPath, ["--no-config", ...args], { cwd, stdio: "ignore" }).status;
    assert.equal(run(cwd, args).status, expected, args.join(" "));
  }
});

test("piped input and its context are printed as ripgrep prints them", () => {
  const random = seeded(1);
  const input = numbered(900, () => `${randomLine(random)}\n`).join("");
  for (const flags of [[], ["-n"], ["-c"], ["-l"], ["-nA2"], ["-n", "-B", "3"], ["-n", "-A1", "-C4"], ["-nA30"]]) {
    const args = [...flags, "TODO.*load", "-"];
    const expected = spawnSync(rgPath, ["--no-config", ...args], { input, encoding: "utf8" }).stdout;
    assert.ok(expected.length > 0);
    assert.equal(run(cwd, args, { input }).stdout, expected, args.join(" "));
  }
});
