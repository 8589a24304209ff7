import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { tree, write } from "./tree.js";

/** Cuts this process, and the git that it runs, off from the user's and the system's configuration. */
export function isolateGit() {
  for (const name of Object.keys(process.env)) if (/^(GIT_|XDG_CONFIG_HOME)/.test(name)) delete process.env[name];
  const home = tree();
  Object.assign(process.env, { HOME: home, USERPROFILE: home, GIT_CONFIG_SYSTEM: join(home, "system") });
  return home;
}

const SETTINGS = ["user.name=t", "user.email=t@example.com", "protocol.file.allow=always", "maintenance.auto=false"];

export const git = (cwd, ...args) =>
  execFileSync("git", ["--literal-pathspecs", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

export function repository(files, ...options) {
  const cwd = tree(files);
  git(cwd, "init", "-b", "main", ...options);
  return cwd;
}

/** Writes `files`, and commits all that has changed. */
export function commit(cwd, files = {}) {
  write(cwd, files);
  git(cwd, "add", "--all");
  git(cwd, "commit", "--allow-empty", "-m", "change");
  return cwd;
}
