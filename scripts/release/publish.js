// Usage: publish.js TAG FOLDER. Publishes the platform packages in FOLDER, then the main package.
// Safe to run again after a failure.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fail, probe, run } from "../run.js";
import { packMain, tarballIn } from "./pack.js";
import { mainManifest, platforms } from "./platforms.js";

const [tag, folder] = process.argv.slice(2);
const { version } = mainManifest;
if (!folder) fail("Usage: publish.js TAG FOLDER");
if (tag !== `v${version}`) fail(`The tag is ${tag}, but package.json has version ${version}.`);

packMain(resolve(folder));

// The main package goes last, so that nobody can install it before its binaries exist.
const packages = [...platforms.map((platform) => platform.manifest), mainManifest].map((manifest) => ({
  spec: `${manifest.name}@${version}`,
  tarball: resolve(tarballIn(folder, manifest)),
}));
const missing = packages.map(({ tarball }) => tarball).filter((tarball) => !existsSync(tarball));
if (missing.length > 0) fail(`Nothing was published, because these are missing:\n${missing.join("\n")}`);

for (const { spec, tarball } of packages) {
  if (probe(["npm", "view", spec, "version"])?.trim() === version) console.error(`${spec} is already published.`);
  else run(["npm", "publish", tarball, "--tag", version.includes("-") ? "next" : "latest"]);
}
