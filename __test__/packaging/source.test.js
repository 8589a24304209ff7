// Installs that build from source, out of a repository that holds the working tree.
import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { binaryName, targetDir } from "../../scripts/paths.js";
import { copySources } from "../../scripts/sources.js";
import { tree } from "../support/tree.js";
import { assertPiSearches, attempt, pathWith, piInstall, script, serve, succeed } from "./support.js";

const served = tree();
const repository = copySources(join(served, "owner", "repo"));
const git = (...args) =>
  succeed(["git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: repository });
await git("init");
await git("add", "--all");
await git("commit", "--no-gpg-sign", "--message", "The working tree");

/** Lets a scratch home reach cargo and npm's registry, and reuse compiled dependencies. The addon is compiled anew. */
async function builderEnv() {
  const target = tree();
  const release = join(targetDir, "release");
  if (existsSync(release)) {
    const filter = (path) => !/signal[-_]grep/.test(path.slice(release.length));
    cpSync(release, join(target, "release"), { recursive: true, preserveTimestamps: true, filter });
  }
  const npmConfig = async (key) => (await succeed(["npm", "config", "get", key])).trim();
  return {
    CARGO_TARGET_DIR: target,
    CARGO_HOME: process.env.CARGO_HOME ?? join(homedir(), ".cargo"),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
    npm_config_userconfig: await npmConfig("userconfig"),
    npm_config_cache: await npmConfig("cache"),
  };
}

describe("`pi install` from git builds the addon, and Pi searches", { concurrency: true }, () => {
  test("when Pi clones, with no development dependencies", async () => {
    const daemon = join((await git("--exec-path")).trim(), "git-daemon");
    const port = await serve((port) => [
      daemon,
      "--export-all",
      "--log-destination=none",
      "--listen=127.0.0.1",
      `--port=${port}`,
      `--base-path=${served}`,
    ]);
    const agentDir = await piInstall(`git:git://127.0.0.1:${port}/owner/repo`, await builderEnv());
    const [host] = readdirSync(join(agentDir, "git")).filter((name) => name.startsWith("127"));
    const clone = join(agentDir, "git", host, "owner/repo");
    assert.ok(existsSync(join(clone, binaryName)));
    assert.ok(!existsSync(join(clone, "node_modules/@napi-rs/cli")));
    await assertPiSearches(agentDir);
  });

  test("when npm clones", async () => {
    const env = { ...(await builderEnv()), npm_config_allow_git: "root" };
    const agentDir = await piInstall(`npm:pi-signal-grep@git+${pathToFileURL(repository)}`, env);
    const installed = readdirSync(join(agentDir, "npm/node_modules/pi-signal-grep"));
    for (const file of [binaryName, "index.d.cts"]) assert.ok(installed.includes(file), file);
    for (const file of ["src", "target", "__test__"]) assert.ok(!installed.includes(file), file);
    await assertPiSearches(agentDir);
  });
});

describe("one message says what to do", () => {
  async function buildError(PATH) {
    const { ok, stderr } = await attempt(script("build.js"), { env: { PATH, CC: undefined } });
    assert.equal(ok, false);
    assert.match(stderr, /^Building Signal Grep from source needs:\n( {2}- .+\n)+Then run the same command again\.\n$/);
    return stderr;
  }

  test("without cargo or a C compiler", async () => {
    assert.match(await buildError(pathWith()), /Rust [\d.]+ or newer \(found no cargo\).*\n.*C compiler/);
  });

  test("without a C compiler", async () => {
    assert.doesNotMatch(await buildError(pathWith("cargo")), /Rust/);
  });

  test("with an old cargo", async () => {
    const bin = tree({ cargo: "#!/bin/sh\necho cargo 1.65.0\n" });
    chmodSync(join(bin, "cargo"), 0o755);
    const message = await buildError(bin + delimiter + pathWith("cc"));
    assert.match(message, /found cargo 1\.65\.0/);
    assert.doesNotMatch(message, /C compiler/);
  });

  test("in a clone that has not been built", async () => {
    const { stderr } = await attempt([process.execPath, join(repository, "index.js")]);
    assert.ok(stderr.includes(`Run \`npm run build\` in ${repository}`), stderr);
  });
});
