// Piped input. The library reads only files, so the input is copied to a private one.
import { createWriteStream, fstatSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";

/**
 * The file that holds the input, if the input is what should be searched.
 * @param {string[]} paths As they were typed.
 */
export async function pipedInput(paths) {
  const isNamed = paths.includes("-");
  if (isNamed && paths.length > 1) throw new Error("Standard input (-) cannot be searched along with other paths.");
  if (paths.length > 0 && !isNamed) return undefined;
  const input = fstatSync(0);
  if (!isNamed && !input.isFIFO() && !input.isFile() && !input.isSocket()) return undefined;

  const file = createWriteStream(join(temporaryDirectory(), "input"));
  await pipeline(process.stdin, file);
  // A program that starts us and has no input to give often leaves a socket there. A shell's pipe is a FIFO.
  return !isNamed && input.isSocket() && file.bytesWritten === 0 ? undefined : String(file.path);
}

function temporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "signal-grep-input-"));
  const remove = () => rmSync(directory, { recursive: true, force: true });
  process.on("exit", remove);
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      remove();
      process.kill(process.pid, signal);
    });
  }
  return directory;
}
