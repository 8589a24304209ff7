// What a user without Rust gets: the packed packages, as files and from a registry.
import assert from "node:assert/strict";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { hostPlatform } from "../../loader.cjs";
import { binaryName, root } from "../../scripts/paths.js";
import { packMain, packPlatform, tarballIn } from "../../scripts/release/pack.js";
import { mainManifest, platformNamed, platforms } from "../../scripts/release/platforms.js";
import { fromConda, fromNpm } from "../../scripts/tools.js";
import { connect, cursorIn, GENERATIONS } from "../mcp/support.js";
import { tree } from "../support/tree.js";
import { startRegistry } from "./registry.js";
import { assertPiSearches, attempt, consumerProject, pathWith, piInstall, script, succeed } from "./support.js";

const host = platformNamed(hostPlatform());
const dist = tree();
const mainTarball = packMain(dist);
const hostTarball = packPlatform(host, join(root, binaryName), dist);
const env = { ...(await startRegistry()), PATH: pathWith("npm", "sh", "env") };

const listing = async (tarball) => (await succeed(["tar", "-tzf", tarball])).match(/(?<=^package\/).+/gm).sort();
const ourPackages = (folder) =>
  readdirSync(join(folder, "node_modules")).filter((name) => name.startsWith("pi-signal"));

const bun = () =>
  join(fromNpm(`@oven/bun-${process.platform}-${process.arch.replace("arm", "aarch")}`, "1.5.0"), "bin/bun");

async function projectWith(...installArgs) {
  const cwd = consumerProject();
  await succeed(["npm", "install", ...installArgs], { cwd, env });
  return cwd;
}

describe("the tarballs", () => {
  test("name the repository whose workflow packed them, as provenance requires", async () => {
    const folder = tree();
    const program = `(await import("./scripts/release/pack.js")).packMain(process.argv[1])`;
    const env = { GITHUB_SERVER_URL: "https://example.com", GITHUB_REPOSITORY: "owner/repo" };
    await succeed([process.execPath, "--input-type=module", "-e", program, folder], { cwd: root, env });
    const manifest = await succeed(["tar", "-xzOf", tarballIn(folder, mainManifest), "package/package.json"]);
    assert.equal(JSON.parse(manifest).repository.url, "git+https://example.com/owner/repo.git");
  });

  test("hold only what users need", async () => {
    const outsideCode = (await listing(mainTarball)).filter(
      (file) => !/^(extension\/.+\.ts|(bin|command|mcp|tools)\/.+\.js)$/.test(file),
    );
    assert.deepEqual(outsideCode, [
      "LICENSE",
      "README.md",
      "index.cjs",
      "index.d.cts",
      "index.d.ts",
      "index.js",
      "loader.cjs",
      "package.json",
    ]);
    assert.deepEqual(await listing(hostTarball), ["LICENSE", "THIRD-PARTY-NOTICES", "package.json", binaryName]);
    assert.ok(statSync(join(root, binaryName)).size <= 45e6);
    assert.ok(statSync(hostTarball).size <= 8e6);
  });
});

describe("a TypeScript program, with the tarballs installed and no cargo", () => {
  let cwd;
  before(async () => {
    cwd = await projectWith(mainTarball, hostTarball);
    await succeed([join(root, "node_modules/.bin/tsc")], { cwd });
  });

  const runtimes = {
    "Node 20": () => join(fromConda("node-20", ["nodejs=20"]), "node"),
    "the newest Node": () => join(fromConda("node-newest", ["nodejs>=26"]), "node"),
    Bun: bun,
  };
  for (const [name, install] of Object.entries(runtimes)) {
    for (const program of ["imports.mjs", "requires.cjs"]) {
      test(`${program} searches, pages and inspects on ${name}`, async () => {
        assert.deepEqual(JSON.parse(await succeed([install(), program], { cwd, env })), [2, 6, "second"]);
      });
    }
  }

  test("the tools load and search on Node 20, with no Pi installed", async () => {
    const stdout = await succeed([runtimes["Node 20"](), "tools.mjs"], { cwd, env });
    assert.match(stdout, /haystack\.py[\s\S]*return "needle"/);
    assert.deepEqual(
      readdirSync(join(cwd, "node_modules")).filter((name) => /earendil|typebox/.test(name)),
      [],
    );
  });

  test("the command is installed too", async () => {
    const stdout = await succeed([join(cwd, "node_modules/.bin/signal-grep"), "needle", "corpus"], { cwd, env });
    assert.match(stdout, /haystack\.py/);
  });

  for (const generation of GENERATIONS) {
    test(`the MCP server, on Node 20, serves the official client: ${generation}`, async (t) => {
      const command = [runtimes["Node 20"](), join(cwd, "node_modules/.bin/signal-grep")];
      const { search, use, errors } = await connect(t, { generation, command, cwd: join(cwd, "corpus") });
      const found = await search({ pattern: "needle", path: "haystack.py" });
      assert.match((await search({ cursor: cursorIn(found.text), matchIndex: 1 })).text, /def .*return "needle"/s);
      assert.match((await use("glob", { pattern: "*.py" })).text, /haystack\.py/);
      assert.deepEqual(errors, []);
    });
  }
});

describe("without a usable binary, loading says what to do", () => {
  async function loadError(cwd, prelude = "") {
    const program = `${prelude}; try { require("pi-signal-grep") } catch (error) { console.log(error.message) }`;
    return succeed([process.execPath, "-e", program], { cwd });
  }

  test("when the platform package is left out", async () => {
    const message = await loadError(await projectWith("--omit=optional", mainTarball));
    assert.ok(message.includes(`\`npm install ${host.manifest.name}@${mainManifest.version}\``), message);
  });

  test("when the platform has no package", async () => {
    const cwd = await projectWith(mainTarball, hostTarball);
    const message = await loadError(cwd, 'Object.defineProperty(process, "arch", { value: "riscv64" })');
    assert.match(message, /none prebuilt for \w+-riscv64.*from its git repository/);
  });

  test("when the binary is damaged", async () => {
    const cwd = await projectWith(mainTarball, hostTarball);
    writeFileSync(join(cwd, "node_modules", host.manifest.name, binaryName), "not a library");
    assert.match(await loadError(cwd), /does not load on .*signal-grep\.node.*Install it again/s);
  });
});

describe("a release", () => {
  const tag = `v${mainManifest.version}`;
  const publish = (tag) => attempt(script("release/publish.js", tag, dist), { env });
  const isPublished = async ({ name }) => (await attempt(["npm", "view", name], { env })).ok;

  test("is refused under another version's tag, or with a platform missing", async () => {
    assert.match((await publish("v999.0.0")).stderr, /The tag is v999\.0\.0/);
    assert.match((await publish(tag)).stderr, /Nothing was published.*win32-x64/s);
    assert.equal(await isPublished(host.manifest), false);
  });

  describe("once published", () => {
    before(async () => {
      // The other platforms' packages only have to be there for npm to pass over.
      const otherBinary = join(tree({ binary: "for another platform" }), "binary");
      for (const platform of platforms) if (platform !== host) packPlatform(platform, otherBinary, dist);
      await succeed(script("release/publish.js", tag, dist), { env });
    });

    test("can be run again", async () => {
      const { ok, stderr } = await publish(tag);
      assert.ok(ok, stderr);
      assert.equal(stderr.match(/already published/g).length, platforms.length + 1);
    });

    test("`pi install` picks this platform's package, and Pi searches", async () => {
      const agentDir = await piInstall("npm:pi-signal-grep", env);
      assert.deepEqual(ourPackages(join(agentDir, "npm")), [mainManifest.name, host.manifest.name]);
      await assertPiSearches(agentDir);
    });

    const managers = {
      "npm 12": () => [process.execPath, join(fromNpm("npm", "12.2.3"), "bin/npm-cli.js"), "install"],
      pnpm: () => [join(fromNpm(`@pnpm/exe.${process.platform}-${process.arch}`, "12.31.0"), "pnpm"), "add"],
      Bun: () => [bun(), "add"],
    };
    for (const [name, install] of Object.entries(managers)) {
      test(`${name} installs it, and it searches`, async () => {
        const cwd = consumerProject();
        const argv = [...install(), "--registry", env.npm_config_registry, mainManifest.name];
        await succeed(argv, { cwd, env: { ...env, HOME: tree() } });
        const program = `require("pi-signal-grep").search({ pattern: "needle", path: "corpus" }).then((page) => console.log(page.text))`;
        assert.match(await succeed([process.execPath, "-e", program], { cwd, env }), /haystack\.py/);
      });
    }

    for (const { id, manifest } of platforms) {
      test(`npm picks only ${id} for that platform`, async () => {
        const flags = ["os", "cpu", "libc"].flatMap((key) => (manifest[key] ? `--${key}=${manifest[key]}` : []));
        assert.deepEqual(ourPackages(await projectWith(...flags, mainManifest.name)), [
          mainManifest.name,
          manifest.name,
        ]);
      });
    }
  });
});
