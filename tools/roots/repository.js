// Finds a repository's working trees from the files that git keeps for them, as gitrepository-layout(5) describes.
import { basename, dirname, join, resolve } from "node:path";
import { ancestors, contains, lstat, namesIn, realPath, smallText, stat } from "./paths.js";

/**
 * The working tree that holds `cwd`, and the others of its repository. A repository whose root is the home directory or
 * above, as dotfiles often are, is no project.
 * @param {string} cwd A real path.
 * @param {string} home A real path.
 * @returns {string[]}
 */
export function workingTrees(cwd, home) {
  const tree = ancestors(cwd)
    .filter((directory) => !contains(directory, home))
    .find(isWorkingTree);
  return tree ? [tree, ...relatedTrees(tree)] : [];
}

/** @param {string} directory */
function isWorkingTree(directory) {
  const marker = lstat(join(directory, ".git"));
  if (!marker) return false;
  // Anyone can put a `.git` in a shared directory such as /tmp.
  if (marker.uid !== process.getuid?.() && marker.uid !== stat(directory)?.uid) return false;
  const gitDirectory = pointerIn(directory) ?? join(directory, ".git");
  return stat(join(gitDirectory, "HEAD")) !== undefined;
}

/**
 * The main and linked working trees. A pointer counts only if the other end points back, so that a `.git` which came
 * in an archive cannot claim a directory.
 * @param {string} tree
 */
function relatedTrees(tree) {
  const common = commonDirectoryOf(tree);
  if (!common) return [];
  const records = join(common, "worktrees");
  const linked = namesIn(records).flatMap((name) => treeOfRecord(join(records, name)) ?? []);
  // A bare repository has no index, and no working tree around it.
  const hasMainTree = basename(common) === ".git" && stat(join(common, "index"));
  return hasMainTree ? [dirname(common), ...linked] : linked;
}

/**
 * The git directory that all of a repository's working trees share.
 * @param {string} tree
 */
function commonDirectoryOf(tree) {
  if (lstat(join(tree, ".git"))?.isDirectory()) return join(tree, ".git");
  const record = pointerIn(tree);
  const isLinked = record && basename(dirname(record)) === "worktrees" && treeOfRecord(record) === tree;
  return isLinked ? dirname(dirname(record)) : undefined;
}

/**
 * The linked working tree that a directory in `worktrees/` stands for.
 * @param {string} record
 */
function treeOfRecord(record) {
  const marker = smallText(join(record, "gitdir"))?.trimEnd();
  const tree = marker && realPath(dirname(resolve(record, marker)));
  return tree && pointerIn(tree) === record ? tree : undefined;
}

/**
 * Where the `.git` file of a linked working tree or a submodule leads.
 * @param {string} tree
 */
function pointerIn(tree) {
  const target = smallText(join(tree, ".git"))?.match(/^gitdir: (.+)/)?.[1];
  return target && realPath(resolve(tree, target));
}
