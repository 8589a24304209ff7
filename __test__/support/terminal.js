import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedPi } from "./pi.js";
import { tree } from "./tree.js";

// Without extended keys, Pi prints a warning at an unpredictable place in the conversation.
const TMUX_SETTINGS = "set -g remain-on-exit on\nset -g extended-keys on\nset -gq extended-keys-format csi-u\n";

/** Starts the interactive Pi under a private tmux server. Takes the options of `scriptedPi`. */
export function openTerminal({ cwd, columns = 100, rows = 60, args = [], ...options }) {
  const pi = scriptedPi(options);
  const directory = tree({ "tmux.conf": TMUX_SETTINGS });
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-f", join(directory, "tmux.conf"), "-S", join(directory, "tmux"), ...words], {
      encoding: "utf8",
      env: { ...pi.env, LANG: "C.UTF-8" },
    });
  tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, "-c", cwd, ...pi.argv, ...args);
  const pid = Number(tmux("display", "-p", "#{pane_pid}"));
  const screen = (...flags) => tmux("capture-pane", "-p", "-S", "-", ...flags);
  return {
    ...pi,
    tmux,
    screen,
    pid,
    type(line) {
      tmux("send-keys", "-l", line);
      tmux("send-keys", "Enter");
    },
    async waitFor(pattern) {
      for (let tries = 0; tries < 1200; tries++) {
        if (pattern.test(screen())) return screen();
        await sleep(50);
      }
      throw new Error(`The terminal never showed ${pattern}:\n${screen()}`);
    },
    /** Waits for Pi to go, as it writes to its scratch home on the way out. */
    async close() {
      const isRunning = () => tmux("display", "-p", "#{pane_dead}").trim() === "0";
      if (isRunning()) process.kill(pid, "SIGHUP");
      for (let tries = 0; tries < 200 && isRunning(); tries++) await sleep(50);
      tmux("kill-server");
    },
  };
}
