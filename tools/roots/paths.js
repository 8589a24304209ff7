// Questions about the disk, for finding roots. Whatever cannot be read has no answer, and so allows nothing.
import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

/** The files that are read here hold a line or a few. */
const MAX_FILE_BYTES = 65_536;

/**
 * @template T
 * @param {() => T} ask
 */
function attempt(ask) {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

/** @param {string} path */
export const stat = (path) => attempt(() => statSync(path, { throwIfNoEntry: false }));

/** @param {string} path */
export const lstat = (path) => attempt(() => lstatSync(path, { throwIfNoEntry: false }));

/**
 * The path with every link resolved. Most candidates do not exist, and `stat` finds that out without an exception.
 * @param {string} path
 */
export const realPath = (path) => stat(path) && attempt(() => realpathSync.native(path));

/** @param {string} directory */
export const namesIn = (directory) => (stat(directory) && attempt(() => readdirSync(directory))) ?? [];

/**
 * The text of a small regular file. Opening anything else, such as a FIFO, could block the host.
 * @param {string} path
 */
export function smallText(path) {
  const found = stat(path);
  if (!found?.isFile() || found.size > MAX_FILE_BYTES) return undefined;
  return attempt(() => readFileSync(path, "utf8"));
}

/**
 * For a path from the environment, where a relative one would mean something else in each directory.
 * @param {string | undefined} path
 */
export const ifAbsolute = (path) => (path && isAbsolute(path) ? path : undefined);

/**
 * The directory and each one above it, nearest first.
 * @param {string} directory
 * @returns {string[]}
 */
export const ancestors = (directory) =>
  directory === dirname(directory) ? [directory] : [directory, ...ancestors(dirname(directory))];

/**
 * Whether `path` is `directory` or lies below it, by spelling alone.
 * @param {string} directory
 * @param {string} path
 */
export function contains(directory, path) {
  const route = relative(directory, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/**
 * The real paths of the candidates that exist, less any that would also give away `guarded`.
 * @param {string[]} candidates
 * @param {string} guarded
 */
export function realRootsWithout(candidates, guarded) {
  const realGuarded = realPath(guarded) ?? guarded;
  return candidates.flatMap((candidate) => realPath(candidate) ?? []).filter((root) => !contains(root, realGuarded));
}

export const realHome = () => realPath(homedir()) ?? resolve(homedir());
