// Programs that tests and checks need are installed on first use, each into its own folder under the ignored .tools.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toolsDir } from "./paths.js";
import { fail, probe, run } from "./run.js";

/**
 * @param {string} folder
 * @param {string[]} packages
 * @param {(prefix: string) => void} install
 */
export function installOnce(folder, packages, install) {
  const prefix = join(toolsDir, folder);
  const record = join(prefix, "installed");
  const wanted = packages.join(" ");
  if (!existsSync(record) || readFileSync(record, "utf8") !== wanted) {
    console.error(`Installing ${wanted} into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    install(prefix);
    writeFileSync(record, wanted);
  }
  return prefix;
}

/**
 * Returns the folder that holds the conda-forge packages' programs.
 * @param {string} folder
 * @param {string[]} packages
 * @param {"win-64"} [platform] By default this machine's.
 */
export function fromConda(folder, packages, platform) {
  const prefix = installOnce(folder, packages, (prefix) => {
    if (!probe(["micromamba", "--version"]))
      fail(`This needs ${packages.join(" ")}. Install micromamba, and it will be fetched from conda-forge.`);
    const source = ["--channel", "conda-forge", ...(platform ? ["--platform", platform] : [])];
    run(["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, ...source, ...packages]);
  });
  return platform ? prefix : join(prefix, "bin");
}

/**
 * Returns the folder that holds the PyPI packages' programs.
 * @param {string} folder
 * @param {string[]} packages
 */
export function fromPyPI(folder, packages) {
  const prefix = installOnce(folder, packages, (prefix) => {
    run(["python3", "-m", "venv", prefix]);
    run([join(prefix, "bin", "pip"), "install", "--quiet", ...packages]);
  });
  return join(prefix, "bin");
}

/**
 * Returns the npm package's folder. It may be one for another platform.
 * @param {string} name
 * @param {string} version
 */
export function fromNpm(name, version) {
  const spec = `${name}@${version}`;
  const prefix = installOnce(name, [spec], (prefix) => {
    run(["npm", "install", "--prefix", prefix, "--ignore-scripts", "--force", "--loglevel=error", spec]);
  });
  return join(prefix, "node_modules", name);
}
