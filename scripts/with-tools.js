// Runs its arguments as a command, with the programs that the tests and the benchmark need on PATH.
// What the machine lacks is installed from conda-forge into the ignored .tools folder.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { toolsDir } from "./paths.js";

/** @type {{ command: string, args: string[], accepts: RegExp, conda: string, name: string }[]} */
const tools = [
  {
    command: "node",
    args: ["--version"],
    accepts: /^v(22\.(19|[2-9]\d)|2[4-9]|[3-9]\d)\./,
    conda: "nodejs=24",
    name: "Node 22.19 or newer (Pi needs it)",
  },
  { command: "tmux", args: ["-V"], accepts: /^tmux/, conda: "tmux", name: "tmux" },
  { command: "fd", args: ["--version"], accepts: /^fd/, conda: "fd-find", name: "fd (Pi's find needs it)" },
  {
    command: "ctags",
    args: ["--list-features"],
    accepts: /^json/m,
    conda: "universal-ctags",
    name: "Universal Ctags with JSON output",
  },
];

for (const { command, args, accepts, conda, name } of tools) {
  const prefix = join(toolsDir, command);
  const works = () => accepts.test(spawnSync(command, args, { encoding: "utf8" }).stdout ?? "");
  if (works()) continue;
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
  if (works()) continue;
  console.error(`Installing ${conda} into ${prefix}`);
  spawnSync("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", conda], {
    stdio: "inherit",
  });
  if (!works()) {
    console.error(`Install ${name}, or install micromamba so that this command can fetch it.`);
    process.exit(1);
  }
}

const [command = "", ...args] = process.argv.slice(2);
process.exit(spawnSync(command, args, { stdio: "inherit" }).status ?? 1);
