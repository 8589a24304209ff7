import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/paths.js";
import { mainManifest, platforms } from "../../scripts/release/platforms.js";
import { fromConda } from "../../scripts/tools.js";
import { succeed } from "./support.js";

const workflow = ".github/workflows/ci.yml";
const read = (file) => readFileSync(join(root, file), "utf8");

test("the workflow passes actionlint", async () => {
  const PATH = fromConda("actionlint", ["actionlint=1.7", "shellcheck"]) + delimiter + process.env.PATH;
  await succeed(["actionlint", workflow], { cwd: root, env: { PATH } });
});

test("the workflow builds every platform in npm/", () => {
  const built = read(workflow).match(/(?<=\{ platform: )[\w-]+/g);
  assert.deepEqual(built.sort(), platforms.map(({ id }) => id).sort());
});

test("the crate and the package have one version", () => {
  assert.equal(/^version = "(.+)"/m.exec(read("Cargo.toml"))[1], mainManifest.version);
});

test("the lock file leaves the choice of registry to its user", () => {
  assert.doesNotMatch(read("package-lock.json"), /"resolved"/);
});
