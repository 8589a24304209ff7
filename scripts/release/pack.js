// The published manifests are derived here. In the repository's own, platform packages of a version that is not yet
// released would break `npm ci`, and those of a released one would give a git install a binary from other source.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { binaryName, root } from "../paths.js";
import { output } from "../run.js";
import { thirdPartyNotices } from "./notices.js";
import { mainManifest, platforms } from "./platforms.js";

const { version, license } = mainManifest;

/** npm accepts provenance only from a package that names the repository whose workflow built it. */
function repository() {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
  return server && name ? { type: "git", url: `git+${server}/${name}.git` } : undefined;
}

/**
 * @param {string} folder
 * @param {{ name: string }} manifest
 */
export const tarballIn = (folder, { name }) => join(folder, `${name}-${version}.tgz`);

/**
 * @param {{ name: string } & Record<string, unknown>} manifest
 * @param {string} destination
 * @param {(stage: string) => void} addFiles
 */
function pack(manifest, destination, addFiles) {
  const stage = mkdtempSync(join(tmpdir(), "signal-grep-pack-"));
  writeFileSync(join(stage, "package.json"), `${JSON.stringify({ ...manifest, repository: repository() }, null, 2)}\n`);
  cpSync(join(root, "LICENSE"), join(stage, "LICENSE"));
  addFiles(stage);
  mkdirSync(destination, { recursive: true });
  output(["npm", "pack", "--loglevel=error", "--pack-destination", destination], { cwd: stage });
  rmSync(stage, { recursive: true });
  return tarballIn(destination, manifest);
}

/**
 * Packs the main package, with no binary and no scripts, and returns the tarball's path.
 * @param {string} destination
 */
export function packMain(destination) {
  const { private: _private, scripts: _scripts, devDependencies: _dev, files, ...manifest } = mainManifest;
  manifest.optionalDependencies = Object.fromEntries(platforms.map((platform) => [platform.manifest.name, version]));
  return pack(manifest, destination, (stage) => {
    for (const file of files.filter((/** @type {string} */ name) => name !== binaryName)) {
      cpSync(join(root, file === "index.d.cts" ? "index.d.ts" : file), join(stage, file), { recursive: true });
    }
  });
}

/**
 * Packs one platform's binary and returns the tarball's path.
 * @param {import("./platforms.js").Platform} platform
 * @param {string} binary
 * @param {string} destination
 */
export function packPlatform({ manifest, target }, binary, destination) {
  return pack({ ...manifest, version, license, main: binaryName }, destination, (stage) => {
    cpSync(binary, join(stage, binaryName));
    writeFileSync(join(stage, "THIRD-PARTY-NOTICES"), thirdPartyNotices(target));
  });
}
