import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../paths.js";
import { fail } from "../run.js";

/** @param {string} folder */
const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

export const mainManifest = readManifest(root);

/** One for each folder in npm/. */
export const platforms = readdirSync(join(root, "npm"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name: id }) => {
    const { config, ...manifest } = readManifest(join(root, "npm", id));
    return { id, manifest, os: String(manifest.os[0]), target: String(config.rustTarget) };
  });

/** @typedef {(typeof platforms)[number]} Platform */

/** @param {string} id */
export const platformNamed = (id) =>
  platforms.find((platform) => platform.id === id) ??
  fail(`There is no package for ${id}. Choose from: ${platforms.map((platform) => platform.id).join(", ")}`);
