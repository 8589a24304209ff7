// `changed` against a pipeline of git and ripgrep, over generated histories.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { rgPath } from "@vscode/ripgrep";
import { search } from "../../index.js";
import { commit, git, isolateGit, repository } from "../support/git.js";
import { CACHE_MODES, numbered } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { tree, write } from "../support/tree.js";

before(isolateGit);

const NAMES = ["a", "b c", "é", "src/d", "src/deep/e", "[f]", ...(process.platform === "win32" ? [] : ['g"\t'])];
const STATUSES = { A: "added", D: "deleted", M: "modified", R: "renamed" };
const fields = (output) => output.split("\0").slice(0, -1);

/** Random changes to one working tree. */
function editor(random) {
  let serial = 0;
  const line = () => `${random.pick(["needle", "hay", "diff --git needle", "@@ -1 +1 @@"])} ${serial++}\n`;
  const name = () => `${random.pick(NAMES)}${serial++}.${random.pick(["txt", "txt", "md", "log"])}`;
  const file = () => [name(), numbered(12, line).join("")];
  const edits = [
    (cwd) => write(cwd, Object.fromEntries([file()])),
    (cwd, path) => fs.rmSync(join(cwd, path)),
    (cwd, path) => fs.utimesSync(join(cwd, path), 1, 1),
    (cwd, path) => git(cwd, "add", "--", path),
    rewrite,
    rewrite,
    (cwd, path) => {
      const to = name().replace(/log$/, "txt");
      fs.mkdirSync(dirname(join(cwd, to)), { recursive: true });
      git(cwd, "mv", "--", path, to);
      if (random.chance(0.5)) rewrite(cwd, to);
    },
  ];
  function rewrite(cwd, path) {
    const lines = fs.readFileSync(join(cwd, path), "utf8").split(/(?<=\n)/);
    lines.splice(random.below(lines.length + 1), random.below(3), ...random.some(2, line));
    write(cwd, { [path]: lines.join("") });
  }
  function edit(cwd) {
    for (let step = 0; step < 5; step++) {
      const isEditable = (path) => /\.(txt|md)$/.test(path) && fs.existsSync(join(cwd, path));
      random.pick(edits)(cwd, random.pick(fields(git(cwd, "ls-files", "-z")).filter(isEditable)));
    }
    return cwd;
  }
  const create = () => commit(repository({ ".gitignore": "*.log\n", ...Object.fromEntries(numbered(25, file)) }));
  return { create, edit };
}

/** By path: the status, and the numbers of the new lines, which are `undefined` if all are. */
function gitChanges(cwd, base, prefix = "") {
  const changes = new Map();
  const records = fields(git(cwd, "diff", "-z", "--name-status", "-M", "--ignore-submodules=dirty", base));
  while (records.length > 0) {
    const letter = records.shift()[0];
    const sides = records.splice(0, letter === "R" ? 2 : 1);
    const hunks = git(cwd, "diff", "-U0", "-M", base, "--", ...sides).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm);
    const lines = [...hunks].flatMap(([, first, count = 1]) => numbered(Number(count), (n) => Number(first) + n - 1));
    changes.set(prefix + sides.at(-1), { status: STATUSES[letter], lines });
  }
  for (const path of fields(git(cwd, "ls-files", "-z", "--others", "--exclude-standard"))) {
    changes.set(prefix + path, { status: "untracked" });
  }
  if (!fs.existsSync(join(cwd, "sub/.git"))) return changes;
  return new Map([...changes, ...gitChanges(join(cwd, "sub"), git(cwd, "rev-parse", `${base}:sub`).trim(), "sub/")]);
}

function pipelineRows(cwd, changes) {
  const files = [...changes].filter(([path, { status }]) => status !== "deleted" && path !== "sub");
  if (files.length === 0) return [];
  const args = ["--no-config", "--json", "needle", "--", ...files.map(([path]) => path)];
  const events = spawnSync(rgPath, args, { cwd, encoding: "utf8" }).stdout.trim().split("\n").map(JSON.parse);
  return events
    .filter(({ type }) => type === "match")
    .map(({ data }) => [data.path.text, data.line_number])
    .map(([path, line]) => `${path}:${line}:${changes.get(path).lines?.includes(line) ?? true}`);
}

/** Each gives a working tree of `origin`'s branch `topic`, in which `main` is a revision. */
const CHECKOUTS = {
  "a repository": (origin) => origin,
  "a linked worktree": (origin) => {
    const cwd = join(tree(), "linked");
    git(origin, "worktree", "add", "--detach", cwd);
    return cwd;
  },
  "a shallow clone": (origin) => {
    const cwd = tree();
    git(cwd, "clone", "--depth=2", "--no-single-branch", pathToFileURL(origin).href, ".");
    git(cwd, "branch", "main", "origin/main");
    assert.equal(git(cwd, "rev-parse", "--is-shallow-repository").trim(), "true");
    return cwd;
  },
};

for (const [place, [kind, checkOut]] of Object.entries(CHECKOUTS).entries()) {
  test(`files, statuses and changed lines in ${kind}, with a submodule, are git's`, async () => {
    const seen = new Set();
    for (let seed = 0; seed < rounds(3); seed++) {
      const random = seeded(100 * seed + place);
      const { create, edit } = editor(random);
      const origin = create();
      git(origin, "submodule", "add", create(), "sub");
      commit(origin);
      git(origin, "branch", "topic");
      commit(edit(origin));
      git(origin, "switch", "topic");
      const cwd = checkOut(commit(edit(origin)));
      git(cwd, "submodule", "update", "--init");
      if (seed % 2) commit(edit(join(cwd, "sub")));
      edit(join(cwd, "sub"));
      edit(cwd);

      for (const changed of ["HEAD", "main"]) {
        // Git's own diff refreshes the index, so it goes second.
        const listing = await search({ cwd, changed, raw: true });
        const pages = [];
        for (const cache of CACHE_MODES)
          pages.push(await search({ cwd, changed, pattern: "needle", cache, raw: true }));
        const changes = gitChanges(cwd, git(cwd, "merge-base", changed, "HEAD").trim());
        const statuses = new Map([...changes].map(([path, { status }]) => [path, status]));
        assert.deepEqual(new Map(listing.changes.map(({ path, status }) => [path, status])), statuses, `seed ${seed}`);
        const expected = pipelineRows(cwd, changes).sort();
        for (const { matches } of pages) {
          const rows = matches.map(({ path, line, changed = false }) => `${path}:${line}:${changed}`);
          assert.deepEqual(rows.sort(), expected, `seed ${seed}, ${changed}`);
        }
        for (const [path, status] of statuses) seen.add(status).add(path.startsWith("sub/") && "submodule");
      }
    }
    for (const wanted of ["modified", "renamed", "deleted", "untracked", "submodule"])
      assert.ok(seen.has(wanted), wanted);
  });
}
