// Usage: verify.js [--node NODE] PLATFORM [START…]. Runs the tests whose paths in __test__ start so, by default the
// library's, on that platform's package in dist/.
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { parseArgs } from "node:util";
import { distDir, root } from "../paths.js";
import { fail, run } from "../run.js";
import { copySources } from "../sources.js";
import { tarballIn } from "./pack.js";
import { platformNamed } from "./platforms.js";

const { values, positionals } = parseArgs({ options: { node: { type: "string" } }, allowPositionals: true });
const [id = "", ...suites] = positionals;
const tarball = tarballIn(distDir, platformNamed(id).manifest);

const scratch = mkdtempSync(join(tmpdir(), "signal-grep-verify-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

// A copy of the sources holds no binary, so its loader has to find the package, one folder up.
run(["npm", "install", "--prefix", scratch, "--force", "--offline", "--loglevel=error", tarball]);
const checkout = copySources(join(scratch, "checkout"));
symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"), "junction");

const starts = suites.length > 0 ? suites : ["library"];
const tests = readdirSync(join(checkout, "__test__"), { recursive: true, encoding: "utf8" })
  .map((file) => file.replaceAll(sep, "/"))
  .filter((file) => file.endsWith(".test.js") && starts.some((start) => file.startsWith(start)))
  .map((file) => join(checkout, "__test__", file));
if (tests.length === 0) fail(`No test's path starts with ${starts.join(" or ")}.`);
run([values.node ?? process.execPath, "--test", ...tests], { cwd: checkout });
