import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.js";
import { output } from "./run.js";

/**
 * Copies what a clone would hold if every change were committed.
 * @param {string} destination
 */
export function copySources(destination) {
  const files = output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter((file) => file && existsSync(join(root, file)))) {
    cpSync(join(root, file), join(destination, file), { verbatimSymlinks: true });
  }
  return destination;
}
