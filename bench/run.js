// npm run bench -- [--only PART,…] [--chart FILE.svg] [TREE…]
// A tree is a directory, or one of the standard ones: linux, go, grpc. Prints Markdown.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { fail } from "../scripts/run.js";
import { chart } from "./chart.js";
import { count, megabytes } from "./format.js";
import { settle } from "./measure.js";
import { calls } from "./parts/calls.js";
import { classes } from "./parts/classes.js";
import { cold } from "./parts/cold.js";
import { conversation } from "./parts/conversation.js";
import { extremes } from "./parts/extremes.js";
import { filling } from "./parts/filling.js";
import { options } from "./parts/options.js";
import { pipelines } from "./parts/pipelines.js";
import { scale } from "./parts/scale.js";
import { surveyTree } from "./queries.js";
import { fetchTree, TREE_NAMES } from "./trees.js";

const script = (name, ...args) =>
  execFileSync(process.execPath, [fileURLToPath(new URL(name, import.meta.url)), ...args], { stdio: "inherit" });

const FOR_EACH_TREE = { conversation, classes, filling, options, calls, pipelines, cold, scale };
const FOR_ALL = {
  tools: (trees) => script("tools.js", ...trees.map((tree) => tree.cwd)),
  extremes: ([tree]) => extremes(tree),
  shell: () => script("shell.js"),
};
const PARTS = Object.keys({ ...FOR_EACH_TREE, ...FOR_ALL });

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, chart: { type: "string" } },
});
// Ten copies of Linux take 15 GB of disk and as much page cache.
const chosen = values.only?.split(",") ?? PARTS.filter((part) => part !== "scale");
if (chosen.some((part) => !PARTS.includes(part))) fail(`--only takes any of ${PARTS.join(",")}`);
if (values.chart && !chosen.includes("classes")) fail("--chart draws the part `classes`.");

function locate(name) {
  const path = TREE_NAMES.includes(name) ? fetchTree(name) : resolve(process.env.INIT_CWD ?? "", name);
  return existsSync(path) ? path : fail(`${name} is not a directory or one of ${TREE_NAMES.join(", ")}.`);
}

const trees = (positionals.length > 0 ? positionals : TREE_NAMES).map(locate).map(surveyTree);
await settle();
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}\n`);

const charted = [];
for (const tree of trees) {
  const title = `${basename(tree.cwd)}: ${count(tree.files)} files, ${megabytes(tree.bytes)}`;
  console.log(`## ${title}\n`);
  for (const part of chosen.filter((part) => part in FOR_EACH_TREE)) {
    const ms = await FOR_EACH_TREE[part](tree);
    if (part === "classes") charted.push({ title, ms });
  }
}
for (const part of chosen.filter((part) => part in FOR_ALL)) {
  console.log(`## ${part}\n`);
  await FOR_ALL[part](trees);
}
if (values.chart) writeFileSync(values.chart, chart(charted));
