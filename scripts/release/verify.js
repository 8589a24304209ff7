// Usage: verify.js PLATFORM [NODE]. Runs the library's tests on that platform's package in dist/.
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { distDir, root } from "../paths.js";
import { run } from "../run.js";
import { copySources } from "../sources.js";
import { tarballIn } from "./pack.js";
import { platformNamed } from "./platforms.js";

const [id = "", node = process.execPath] = process.argv.slice(2);
const tarball = tarballIn(distDir, platformNamed(id).manifest);

const scratch = mkdtempSync(join(tmpdir(), "signal-grep-verify-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

// A copy of the sources holds no binary, so its loader has to find the package, one folder up.
run(["npm", "install", "--prefix", scratch, "--force", "--offline", "--loglevel=error", tarball]);
const checkout = copySources(join(scratch, "checkout"));
symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"), "junction");

const suite = join(checkout, "__test__", "library");
const tests = readdirSync(suite).filter((name) => name.endsWith(".test.js"));
run([node, "--test", ...tests.map((name) => join(suite, name))], { cwd: checkout });
