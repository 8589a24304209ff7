import { lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";

/** The private directory that holds every job directory of this user. It need not exist yet. */
export function jobLogRoot(): string {
  const uid = process.getuid?.();
  // On Windows the temporary directory is the user's own.
  if (uid === undefined) return join(tmpdir(), "pi-shell-jobs");
  const temporary = join(tmpdir(), `pi-shell-jobs-${uid}`);
  return isFreeOrPrivate(temporary, uid) ? temporary : join(getAgentDir(), "shell-jobs");
}

/** In a shared /tmp, anyone can take a name first, or make it a link to somewhere else. */
function isFreeOrPrivate(path: string, uid: number): boolean {
  try {
    const found = lstatSync(path, { throwIfNoEntry: false });
    return !found || (found.isDirectory() && found.uid === uid && (found.mode & 0o077) === 0);
  } catch {
    return false;
  }
}
