import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { output } from "../run.js";

/** @typedef {{ name: string, version: string, license: string, source: string | null, manifest_path: string }} Crate */

/** @param {Crate} crate */
function licenceTexts({ license, manifest_path }) {
  const folder = dirname(manifest_path);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return texts.length > 0 ? texts : [`Licensed under ${license}.`];
}

/**
 * The licences of the crates that a target is built from, each text once.
 * @param {string} target
 */
export function thirdPartyNotices(target) {
  /** @type {{ packages: Crate[] }} */
  const { packages } = JSON.parse(
    output(["cargo", "metadata", "--locked", "--format-version=1", `--filter-platform=${target}`]),
  );
  /** @type {Map<string, string[]>} */
  const cratesByText = new Map();
  for (const crate of packages.filter(({ source }) => source !== null)) {
    for (const text of licenceTexts(crate)) {
      cratesByText.set(text, [...(cratesByText.get(text) ?? []), `${crate.name} ${crate.version}`]);
    }
  }
  return [...cratesByText].map(([text, crates]) => `==== ${crates.join(", ")}\n\n${text}\n`).join("\n");
}
