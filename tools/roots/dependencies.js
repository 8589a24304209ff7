// Where package managers unpack other people's source. Only those directories count: tokens are kept right beside them.
import { delimiter, join } from "node:path";
import { ifAbsolute, realRootsWithout, smallText } from "./paths.js";
import { sitePackages } from "./python.js";

/**
 * @param {string} cwd
 * @param {string} home
 */
export const dependencySources = (cwd, home) => [...cargoSources(home), ...goSources(home), ...sitePackages(cwd, home)];

/** @param {string} home */
function cargoSources(home) {
  const cargoHome = ifAbsolute(process.env.CARGO_HOME) ?? join(home, ".cargo");
  return realRootsWithout([join(cargoHome, "registry/src"), join(cargoHome, "git/checkouts")], cargoHome);
}

/** @param {string} home */
function goSources(home) {
  const file = ifAbsolute(process.env.GOENV) ?? join(configDirectory(home), "go/env");
  const saved = smallText(file) ?? "";
  /** As Go reads it: from the environment, or else from what `go env -w` saved. @param {string} name */
  const variable = (name) => process.env[name] || saved.match(new RegExp(`^${name}=(.*)`, "m"))?.[1];
  const goPath = ifAbsolute(variable("GOPATH")?.split(delimiter)[0]) ?? join(home, "go");
  return realRootsWithout([ifAbsolute(variable("GOMODCACHE")) ?? join(goPath, "pkg/mod")], file);
}

/** @param {string} home */
function configDirectory(home) {
  if (process.platform === "win32") return process.env.APPDATA ?? home;
  if (process.platform === "darwin") return join(home, "Library/Application Support");
  return ifAbsolute(process.env.XDG_CONFIG_HOME) ?? join(home, ".config");
}
