// Finds the active Python's packages from where its files lie, since asking it would take a process for each call.
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { ancestors, ifAbsolute, namesIn, realPath, smallText, stat } from "./paths.js";

const WINDOWS = process.platform === "win32";
const PROGRAM_NAMES = WINDOWS ? ["python.exe"] : ["python3", "python"];

/**
 * @param {string} cwd
 * @param {string} home
 */
export function sitePackages(cwd, home) {
  const activated = ifAbsolute(process.env.VIRTUAL_ENV) ?? ifAbsolute(process.env.CONDA_PREFIX);
  const candidates = activated ? packagesOfEnvironment(activated) : packagesOfFirstOnPath(cwd, home);
  // An environment may have come with the project, and then its links could lead anywhere.
  const real = candidates.flatMap((path) => realPath(path) ?? []);
  return real.filter((path) => /^(site|dist)-packages$/.test(basename(path)));
}

/**
 * @param {string} cwd
 * @param {string} home
 */
function packagesOfFirstOnPath(cwd, home) {
  for (const directory of (process.env.PATH ?? "").split(delimiter).filter(isAbsolute)) {
    const program = PROGRAM_NAMES.map((name) => join(directory, name)).find((path) => stat(path)?.isFile());
    if (!program) continue;
    const parent = dirname(directory);
    if (stat(join(parent, "pyvenv.cfg"))) return packagesOfEnvironment(parent);
    if (basename(directory) !== "shims") return packagesOfInstallation(program, home);
    // With no version of its own, pyenv passes the call on down PATH.
    const selected = pyenvSelection(parent, cwd);
    if (selected) return packagesOfEnvironment(selected);
  }
  return [];
}

/**
 * The directory of the version that pyenv's shims run in `cwd`. `3.12` stands for the newest `3.12.x`.
 * @param {string} pyenvRoot
 * @param {string} cwd
 */
function pyenvSelection(pyenvRoot, cwd) {
  const files = [...ancestors(cwd).map((directory) => join(directory, ".python-version")), join(pyenvRoot, "version")];
  const selection = process.env.PYENV_VERSION || files.map(smallText).find((text) => text !== undefined);
  const wanted = selection?.match(/^[^\s:#]+/m)?.[0];
  const installed = namesIn(join(pyenvRoot, "versions"));
  const [newest] = installed
    .filter((name) => name === wanted || name.startsWith(`${wanted}.`))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return newest && join(pyenvRoot, "versions", newest);
}

/** @param {string} prefix */
function packagesOfEnvironment(prefix) {
  if (WINDOWS) return [join(prefix, "Lib/site-packages")];
  const versions = namesIn(join(prefix, "lib")).filter((name) => /^(python|pypy)\d/.test(name));
  return versions.flatMap((version) => packagesUnder(prefix, version));
}

/**
 * A system's prefix may hold several versions. The real program is named for its own, as its library directory is.
 * @param {string} program
 * @param {string} home
 */
function packagesOfInstallation(program, home) {
  if (WINDOWS) return packagesOfEnvironment(dirname(program));
  const installed = realPath(program) ?? program;
  const prefix = dirname(dirname(installed));
  const prefixes = [prefix, join(prefix, "local"), join(home, ".local")];
  const versioned = prefixes.flatMap((each) => packagesUnder(each, basename(installed)));
  return [...versioned, join(prefix, "lib/python3/dist-packages")];
}

/**
 * Fedora adds `lib64`, and Debian `dist-packages`.
 * @param {string} prefix
 * @param {string} version Such as `python3.12`.
 */
const packagesUnder = (prefix, version) => [
  join(prefix, "lib", version, "site-packages"),
  join(prefix, "lib64", version, "site-packages"),
  join(prefix, "lib", version, "dist-packages"),
];
