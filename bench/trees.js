// The real trees that the benchmark searches, fetched once from Debian into the ignored .tools folder.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fail, probe, run } from "../scripts/run.js";
import { installOnce } from "../scripts/tools.js";

function unpackLinux(unpacked, tree) {
  mkdirSync(tree);
  run(["tar", "xf", join(unpacked, "usr/src/linux-source-6.1.tar.xz"), "-C", tree, "--strip-components=1"]);
  // Debian appends a rule that ignores the whole tree.
  const rules = join(tree, ".gitignore");
  writeFileSync(rules, readFileSync(rules, "utf8").replace(/^\/\*$/m, ""));
}

const moved = (path) => (unpacked, tree) => renameSync(join(unpacked, path), tree);

const SOURCES = {
  linux: ["linux-source-6.1", unpackLinux],
  go: ["golang-1.19-src", moved("usr/share/go-1.19")],
  grpc: ["golang-google-grpc-dev", moved("usr/share/gocode/src/google.golang.org/grpc")],
};

export const TREE_NAMES = Object.keys(SOURCES);

export function fetchTree(name) {
  const [debianPackage, unpack] = SOURCES[name];
  const folder = installOnce(`tree-${name}`, [debianPackage], (folder) => {
    if (!probe(["apt-get", "--version"])) fail("The standard trees come from Debian 12. Name a directory instead.");
    mkdirSync(folder, { recursive: true });
    run(["apt-get", "download", debianPackage], { cwd: folder });
    run(["dpkg-deb", "--extract", readdirSync(folder)[0], "unpacked"], { cwd: folder });
    unpack(join(folder, "unpacked"), join(folder, name));
    rmSync(join(folder, "unpacked"), { recursive: true });
    // Makes it a repository of its own, out of reach of this one's ignore rules.
    run(["git", "init", "--quiet", name], { cwd: folder });
  });
  return join(folder, name);
}
