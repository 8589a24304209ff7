// What a call may name outside its working directory under `fsSearch.confine: "project"`. SECURITY.md states the rule.
// Roots are found afresh for each call that needs them, from a few small files, and no program is run.
/** @import { Target } from "../../index.js" */
import { resolve } from "node:path";
import { dependencySources } from "./dependencies.js";
import { contains, realHome, realPath, realRootsWithout } from "./paths.js";
import { workingTrees } from "./repository.js";

/**
 * @param {string} cwd
 * @param {string[]} namedByHost
 */
export function projectRoots(cwd, namedByHost) {
  const home = realHome();
  const realCwd = realPath(cwd);
  const trees = realCwd ? workingTrees(realCwd, home) : [];
  return realRootsWithout([...new Set([...trees, ...dependencySources(cwd, home), ...namedByHost])], home);
}

/**
 * The options through which a call names files.
 * @typedef {object} FileOptions
 * @property {string} [path]
 * @property {string[]} [paths]
 * @property {Target[]} [targets]
 * @property {string | string[]} [glob]
 * @property {string} [cursor]
 */

/** @param {FileOptions} options */
export const pathsIn = ({ path, paths = [], targets = [] }) =>
  [path ?? [], paths, targets.map((target) => target.path)].flat();

/**
 * True only if the call certainly needs no other root, which spares most calls the search for them. A path that does
 * not exist as written may be repaired into any other, and a glob's directory or a cursor's match may lie anywhere.
 * @param {string} cwd
 * @param {FileOptions} options
 */
export function staysInside(cwd, options) {
  const { glob = [], cursor } = options;
  if (cursor !== undefined || [glob].flat().some((each) => /[/\\~]|\.\./.test(each))) return false;
  const named = pathsIn(options);
  if (named.length === 0) return true;
  const realCwd = realPath(cwd);
  return named.every((each) => {
    const real = realPath(resolve(cwd, each));
    return realCwd && real && contains(realCwd, real);
  });
}
