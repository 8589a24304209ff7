// The server of one Wine installation. Wine 8's crashes now and then, and its programs then hang.
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export class WineServer {
  hasCrashed = false;

  /** @param {NodeJS.ProcessEnv} env Its `WINEPREFIX` is this script's own. */
  constructor(env) {
    this.env = env;
    spawnSync("wineserver", ["--persistent"], { env, stdio: "ignore" });
    const watcher = spawn("wineserver", ["--wait"], { env, stdio: "ignore" });
    watcher.on("exit", () => {
      this.hasCrashed = true;
      this.stop();
    });
    watcher.unref();
  }

  /** Ends the server and its programs. They have sessions of their own, so their environment has to identify them. */
  stop() {
    for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
      try {
        // A program's first thread may have ended before the others.
        const last = readdirSync(`/proc/${pid}/task`).at(-1);
        const variables = readFileSync(`/proc/${pid}/task/${last}/environ`, "utf8").split("\0");
        if (variables.includes(`WINEPREFIX=${this.env.WINEPREFIX}`)) process.kill(Number(pid), "SIGKILL");
      } catch {
        // It has ended, or is another user's.
      }
    }
  }
}
