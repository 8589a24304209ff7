import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { defaultSettings, readSettings } from "../tools/index.js";

/**
 * The named file's settings, or else Pi's. No file is created, since the user may have no Pi.
 * @param {string} [named]
 */
export function loadSettings(named) {
  const agentDirectory = process.env.PI_CODING_AGENT_DIR || "~/.pi/agent";
  const file = named ?? join(agentDirectory.replace(/^~(?=$|[/\\])/, homedir), "signal-grep.json");
  if (existsSync(file)) return readSettings(file);
  if (named !== undefined) throw new Error(`--settings ${named} does not exist.`);
  return { settings: defaultSettings(), warnings: [] };
}
