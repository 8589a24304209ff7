// Runs its arguments as a command, with the programs that the tests and the benchmark need on PATH.
// What the machine lacks is installed from conda-forge into the ignored .tools folder.
import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { fail } from "./run.js";
import { fromConda } from "./tools.js";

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
  const works = () => accepts.test(spawnSync(command, args, { encoding: "utf8" }).stdout ?? "");
  if (works()) continue;
  process.env.PATH = fromConda(command, [conda]) + delimiter + process.env.PATH;
  if (!works()) fail(`Install ${name}.`);
}

const [command = "", ...args] = process.argv.slice(2);
process.exit(spawnSync(command, args, { stdio: "inherit" }).status ?? 1);
