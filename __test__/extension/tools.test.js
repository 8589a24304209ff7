// Which tools the model is offered, what they cost it, and that Pi starts whatever else is installed.
import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/paths.js";
import { needsPi, runPi } from "../support/pi.js";
import { needsLinks } from "../support/system.js";
import { tree } from "../support/tree.js";
import { extensionOf, project, rival, SETTINGS_FOR, searchToolsOf, sectionsIn, toolsIn } from "./helpers.js";

const cwd = project();
const entry = join(root, "extension/index.ts");

for (const [settings, args, expected] of [
  [{}, [], ["glob", "signal_grep"]],
  [{ overrideBuiltinGrep: true }, [], ["glob", "grep"]],
  [{ diet: true }, [], ["rg"]],
  [{ diet: true, overrideBuiltinGrep: true }, [], ["rg"]],
  [{}, ["--tools", "+find,+ls"], ["find", "glob", "ls", "signal_grep"]],
  [{}, ["--tools", "read,signal_grep"], ["signal_grep"]],
  [{}, ["--exclude-tools", "glob"], ["signal_grep"]],
  [{ overrideBuiltinGrep: true }, ["--tools", "read,glob"], ["glob"]],
  [{ overrideBuiltinGrep: true }, ["--exclude-tools", "grep"], ["glob"]],
]) {
  test(`${JSON.stringify(settings)} ${args.join(" ")} offers ${expected.join(" and ")}`, async () => {
    const run = await runPi({ cwd, settings, args });
    assert.deepEqual(searchToolsOf(run), expected);
    assert.equal(run.stderr, "");
  });
}

/** The tool's declaration, and the lines that it adds to the system prompt. */
async function promptOf(tool, options) {
  const [withIt, without] = await Promise.all([
    runPi({ cwd, ...options, args: ["--tools", `read,${tool}`] }),
    runPi({ cwd, ...options, args: ["--tools", "read"] }),
  ]);
  const linesOf = (run) => Object.values(sectionsIn(run.prompts()[0])).join("\n").split("\n");
  const added = linesOf(withIt).filter((line) => !linesOf(without).includes(line));
  const declaration = JSON.stringify(toolsIn(withIt.prompts()[0]).get(tool));
  return { added, tokens: Math.ceil([declaration, ...added].join("\n").length / 4) };
}

for (const [tool, most, guidelines] of [
  ["signal_grep", 500, 1],
  ["grep", 500, 1],
  ["rg", 150, 1],
  ["glob", 100, 0],
]) {
  test(`${tool} costs at most ${most} tokens of prompt`, async (t) => {
    const { added, tokens } = await promptOf(tool, { settings: SETTINGS_FOR[tool] });
    t.diagnostic(`${tool}: ${tokens} tokens`);
    assert.equal(added.length, 1 + guidelines, "its snippet and its guidelines are counted");
    assert.ok(tokens <= most, `${tokens} tokens`);
  });
}

test("beside pi-hashline-edit-pro, a guideline says where edit anchors come from", async () => {
  const hashline = rival("replace", { path: "node_modules/pi-hashline-edit-pro/index.js" });
  const run = await runPi({ cwd, extensions: [root, hashline] });
  assert.match(sectionsIn(run.prompts()[0]).rules, /no hashline anchors/);
});

test("every tool is read-only and declares its output", needsPi("1.9.0", "output schemas in getAllTools"), async () => {
  const lister = extensionOf(`pi.on("agent_start", () => console.error(JSON.stringify(pi.getAllTools())))`);
  for (const [name, settings] of Object.entries(SETTINGS_FOR)) {
    const { stderr } = await runPi({ cwd, settings, extensions: [root, lister] });
    const tool = JSON.parse(stderr).find((each) => each.name === name);
    assert.equal(tool.annotations.readOnlyHint, true);
    assert.equal(tool.outputSchema.type, "object");
  }
});

for (const late of [false, true]) {
  for (const order of ["before", "after"]) {
    test(`an extension ${order} ours keeps the grep that it registers ${late ? "late" : "at load"}`, async () => {
      const other = rival("grep", { late });
      const run = await runPi({
        cwd,
        settings: SETTINGS_FOR.grep,
        extensions: order === "before" ? [other, root] : [root, other],
        args: ["--tools", "+grep"],
        turns: [
          { tool: "grep", args: {} },
          { tool: "signal_grep", args: { pattern: "needle" } },
        ],
      });
      assert.equal(run.code, 0);
      assert.equal(run.stderr, `The grep tool belongs to ${other}, so Signal Grep uses signal_grep instead.\n`);
      assert.equal(run.results[0].text, "from the rival");
      assert.equal(run.results[1].structuredContent.totalMatches, 33);
    });
  }
}

for (const name of ["signal_grep", "rg", "glob"]) {
  test(`another extension's ${name} gives one warning`, async () => {
    const turns = [{ tool: name, args: {} }];
    const run = await runPi({ cwd, settings: SETTINGS_FOR[name], extensions: [root, rival(name)], turns });
    assert.match(run.stderr, new RegExp(`^The ${name} tool belongs to .*other\\.js.*\n$`));
    assert.equal(run.results[0].text, "from the rival");
  });
}

test("with a binary that does not load, Pi starts and says so once", needsLinks, async () => {
  const copy = tree({ "signal-grep.node": "not a binary" });
  for (const name of ["package.json", "index.cjs", "loader.cjs", "extension", "tools"]) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  const run = await runPi({ cwd, extensions: [copy], settings: { shellBg: { enabled: true } } });
  assert.equal(run.code, 0);
  assert.equal(run.stderr.match(/native addon did not load/g).length, 1);
  assert.deepEqual(searchToolsOf(run), []);
});

test("an older Pi gets a warning, and the tools all the same", needsLinks, async () => {
  const pi = join(root, "node_modules/@earendil-works/pi-coding-agent");
  const manifest = { ...JSON.parse(readFileSync(join(pi, "package.json"), "utf8")), version: "1.4.10" };
  const disguise = tree({ "package.json": JSON.stringify(manifest) });
  symlinkSync(join(pi, "dist"), join(disguise, "dist"));
  const run = await runPi({ cwd, extensions: [entry], env: { PI_PACKAGE_DIR: disguise } });
  assert.match(run.stderr, /^Signal Grep needs Pi 1\.5\.0 or newer, and this is 1\.4\.10\./);
  assert.deepEqual(searchToolsOf(run), ["glob", "signal_grep"]);
});
