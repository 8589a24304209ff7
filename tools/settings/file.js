import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";

/**
 * The file's text, or nothing if it does not exist. Bytes that a rewrite would lose are an error.
 * @param {string} file
 */
export function readText(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error("not a regular file");
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
}

/**
 * Replaces the file in one step. A link stays a link, and permissions are kept and respected.
 * @param {string} file
 * @param {string} text
 */
export function writeText(file, text) {
  const target = followLinks(file);
  const mode = fs.statSync(target, { throwIfNoEntry: false })?.mode;
  if (mode === undefined) fs.mkdirSync(dirname(target), { recursive: true });
  else fs.accessSync(target, fs.constants.W_OK);
  const staged = `${target}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(staged, text, { flag: "wx", flush: true });
    if (mode !== undefined) fs.chmodSync(staged, mode);
    fs.renameSync(staged, target);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

/**
 * Unlike `realpath`, this also follows a link whose target does not exist yet.
 * @param {string} file
 * @returns {string}
 */
function followLinks(file) {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return followLinks(resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file)));
}
