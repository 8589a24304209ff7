const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

const BUILD_FROM_SOURCE = "install pi-signal-grep from its git repository, which builds it from source.";

/** The name of this machine's folder in npm/. */
function hostPlatform() {
  const base = `${process.platform}-${process.arch}`;
  if (process.platform !== "linux") return base;
  // `process.report` also names the C library, but takes longer than loading the addon does.
  // It is glibc that is looked for, since musl's file has a different name on each distribution.
  const maps = "/proc/self/maps";
  const glibc = !existsSync(maps) || /\/libc(\.so\.6|-2\.)/.test(readFileSync(maps, "latin1"));
  return `${base}-${glibc ? "gnu" : "musl"}`;
}

/** @param {string} platformPackage */
function whyMissing(platformPackage) {
  const { optionalDependencies } = JSON.parse(readFileSync(join(__dirname, "package.json"), "utf8"));
  if (!optionalDependencies) {
    return existsSync(join(__dirname, "Cargo.toml"))
      ? `it has not been built. Run \`npm run build\` in ${__dirname}.`
      : "it was installed from git without being built. Install it again, allowing its `prepare` script to run.";
  }
  if (!(platformPackage in optionalDependencies)) {
    return `there is none prebuilt for ${hostPlatform()}. Instead, ${BUILD_FROM_SOURCE}`;
  }
  return (
    `the optional dependency ${platformPackage} is not installed. Install pi-signal-grep again on this machine ` +
    `without --omit=optional, or run \`npm install ${platformPackage}@${optionalDependencies[platformPackage]}\`.`
  );
}

/** A binary that was built from this source comes before a prebuilt one. */
function findBinary() {
  const built = join(__dirname, "signal-grep.node");
  if (existsSync(built)) return built;
  const platformPackage = `pi-signal-grep-${hostPlatform()}`;
  try {
    return require.resolve(platformPackage);
  } catch {
    throw new Error(`Signal Grep has no binary: ${whyMissing(platformPackage)}`);
  }
}

function loadAddon() {
  const binary = findBinary();
  try {
    return require(binary);
  } catch (cause) {
    throw new Error(
      `Signal Grep's binary does not load on ${hostPlatform()} (${/** @type {Error} */ (cause).message}). ` +
        `Install it again on this machine or, if that does not help, ${BUILD_FROM_SOURCE}`,
      { cause },
    );
  }
}

module.exports = { hostPlatform, loadAddon };
