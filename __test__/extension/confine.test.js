// What the tools may read outside the working directory: the repository and the sources of dependencies.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, test } from "node:test";

import { runPi } from "../support/pi.js";
import { needsGit, needsLinks, needsUnix } from "../support/system.js";
import { tree, write } from "../support/tree.js";
import { assertReadable, MARKED, marked, placesOf, play, SETTINGS_FOR } from "./helpers.js";

const gitEnv = { PATH: process.env.PATH, HOME: tree(), GIT_CONFIG_NOSYSTEM: "1" };
const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    env: gitEnv,
    stdio: "pipe",
  });

function commitAll(directory) {
  git(directory, "init");
  git(directory, "add", "--all");
  git(directory, "commit", "--message", "All");
  return directory;
}

/** A repository with a linked worktree, and a directory beside them that belongs to neither. */
function workspace() {
  const top = tree({ ...marked("repo/app/a.txt", "repo/lib/b.txt", "private/key.txt"), "repo/.gitignore": ".env\n" });
  const repo = commitAll(join(top, "repo"));
  git(repo, "worktree", "add", "../feature");
  return { top, repo, cwd: join(repo, "app") };
}

describe("the repository", needsGit, () => {
  for (const tool of Object.keys(SETTINGS_FOR)) {
    test(`${tool} reads it and its worktrees, and nothing that links or .. lead to`, async () => {
      const { top, repo, cwd } = workspace();
      symlinkSync("../lib", join(cwd, "sibling"));
      symlinkSync(join(top, "private"), join(repo, "lib/out"));
      symlinkSync(join(top, "private/key.txt"), join(top, "feature/key.txt"));
      await assertReadable({
        tool,
        cwd,
        allowed: ["..", "../lib", join(repo, "lib/b.txt"), "sibling", "../../feature/lib"],
        refused: [
          "../..",
          "../../private",
          "../lib/../../private",
          "../lib/out",
          "sibling/out/key.txt",
          "../../feature/key.txt",
          "../.git",
          "../../absent",
        ],
      });
    });
  }

  test("a linked worktree reaches the main one and the others", async () => {
    const { top, repo } = workspace();
    git(repo, "worktree", "add", "../other");
    const cwd = join(top, "feature/app");
    await assertReadable({ cwd, allowed: ["../lib", repo, "../../other"], refused: [top, "../../private"] });
  });

  test("globs, inspection and a cursor's matches reach it too", async () => {
    const calls = [
      { pattern: "marked", glob: "../lib/*.txt" },
      { pattern: "marked", path: "../lib", mode: "summary" },
      { cursor: "$CURSOR", matchIndex: 1 },
      { targets: ["a.txt:1", "../lib/b.txt:1"] },
    ];
    const { cwd } = workspace();
    for (const { text } of await play("signal_grep", calls, { cwd })) assert.match(text, /lib\/b\.txt.*marked/s);
    const [listed] = await play("glob", [{ pattern: "../lib/*" }], { cwd });
    assert.deepEqual(listed.structuredContent.paths, ["../lib/b.txt"]);
  });

  test("is not searched unless it is named, and its ignored .env never unasked", async () => {
    const { top, repo, cwd } = workspace();
    write(top, {
      "repo/.env": "marked=hunter2\n",
      "repo/lib/.env": "marked=hunter2\n",
      "feature/.env": "marked=hunter2\n",
    });
    const paths = [undefined, "..", "../lib", repo, "../../feature"];
    const calls = paths.flatMap((path) => ["marked", "hunter"].map((pattern) => ({ pattern, path })));
    const results = await play("signal_grep", calls, { cwd });
    assert.deepEqual(placesOf(results[0]), ["a.txt:1"]);
    for (const result of results)
      assert.ok(!result.isError && !JSON.stringify(result).includes("hunter2"), result.text);
  });

  test("a worktree counts from when it is added until it is removed", async () => {
    const { cwd } = workspace();
    const search = { tool: "signal_grep", args: { pattern: "marked", path: "../../late" } };
    const bash = (command) => ({ tool: "bash", args: { command } });
    const turns = [
      bash("git worktree add ../../late"),
      search,
      bash("git worktree remove ../../late && mkdir ../../late && echo marked >../../late/c.txt"),
      search,
    ];
    const { results } = await runPi({ cwd, turns });
    assert.equal(placesOf(results[1]).length, 2);
    assert.equal(results[3].details.code, "SEARCH_PATH_DENIED");
  });

  test("does not count when its root is the home directory or above", async () => {
    const top = commitAll(tree(marked("me/code/app/a.txt", "me/.ssh/key", "me/code/b.txt")));
    const link = join(tree(), "home");
    symlinkSync(top, link);
    for (const HOME of [top, join(top, "me"), link]) {
      const cwd = join(top, "me/code/app");
      await assertReadable({ cwd, env: { HOME }, allowed: ["."], refused: ["..", "../../.ssh/key", top] });
    }
  });

  test("a worktree of a repository at the home directory does not reach the home directory", async () => {
    const HOME = commitAll(tree(marked(".ssh/key", "app/a.txt")));
    git(HOME, "worktree", "add", "work");
    await assertReadable({
      cwd: join(HOME, "work/app"),
      env: { HOME },
      allowed: [".."],
      refused: [HOME, "../../.ssh"],
    });
  });

  test("git files that point one way only claim nothing", async () => {
    const { top, repo } = workspace();
    write(repo, { ".git/worktrees/claim/gitdir": `${top}/private/.git\n` });
    await assertReadable({ cwd: repo, refused: ["../private"] });

    for (const target of [".git", ".git/worktrees/feature"]) {
      const cwd = tree({ ".git": `gitdir: ${join(repo, target)}\n` });
      await assertReadable({ cwd, refused: [repo, join(top, "feature")] });
    }
    const linked = tree();
    symlinkSync(join(repo, ".git"), join(linked, ".git"));
    await assertReadable({ cwd: linked, refused: [repo, join(top, "feature")] });
  });

  test("a .git that is empty or a FIFO is no repository", async () => {
    const top = tree({ ...marked("a.txt"), ".git/": "", "app/": "" });
    await assertReadable({ cwd: join(top, "app"), refused: [".."] });
    rmSync(join(top, ".git"), { recursive: true });
    execFileSync("mkfifo", [join(top, ".git")]);
    await assertReadable({ cwd: join(top, "app"), refused: [".."] });
  });
});

describe("dependencies", () => {
  const PACKAGES = process.platform === "win32" ? "Lib/site-packages" : "lib/python3.12/site-packages";
  const cwd = tree();

  /** Writes the files into a home directory, and holds each to its list. */
  function assertInHome({ allowed = [], refused = [], directories = [], files, env = () => ({}), settings }) {
    const HOME = tree({ ...marked(...allowed, ...refused), ...files });
    const inHome = (paths) => paths.map((path) => join(HOME, path));
    const paths = { allowed: inHome(allowed), refused: inHome([...refused, ...directories]) };
    return assertReadable({ cwd, settings, env: { HOME, ...env(HOME) }, ...paths });
  }

  test("in their usual places, without what lies beside them", () =>
    assertInHome({
      allowed: [
        ".cargo/registry/src/index/serde-1.0.0/lib.rs",
        ".cargo/git/checkouts/tool/1a2b/lib.rs",
        "go/pkg/mod/example.com/x@v1.0.0/x.go",
      ],
      refused: [
        ".cargo/credentials.toml",
        ".cargo/config.toml",
        ".cargo/git/db/tool/config",
        "go/src/mine/x.go",
        ".netrc",
      ],
      directories: [".cargo", ".cargo/registry/src/../..", "go", "."],
    }));

  test("where the environment puts them, and then nowhere else", () =>
    assertInHome({
      env: (home) => ({
        CARGO_HOME: `${home}/rust`,
        GOPATH: `${home}/first${delimiter}${home}/second`,
        VIRTUAL_ENV: `${home}/venv`,
      }),
      allowed: ["rust/registry/src/a.rs", "first/pkg/mod/a.go", `venv/${PACKAGES}/requests/api.py`],
      refused: [
        "rust/credentials.toml",
        ".cargo/registry/src/a.rs",
        "second/pkg/mod/a.go",
        "venv/pip.conf",
        `other/${PACKAGES}/a.py`,
      ],
    }));

  test("where `go env -w` puts them", async () => {
    const modules = tree(marked("a.go"));
    const GOENV = join(tree({ env: `GOPROXY=off\nGOMODCACHE=${modules}\n` }), "env");
    await assertReadable({ cwd, env: { GOENV }, allowed: [modules], refused: [GOENV] });
  });

  test("of the Python on PATH, as that Python reports them", needsUnix("a Unix shell"), async () => {
    const venv = join(tree(), "venv");
    execFileSync("python3", ["-m", "venv", "--without-pip", venv]);
    const program = "import sysconfig; print(sysconfig.get_path('purelib'), end='')";
    const packages = execFileSync(join(venv, "bin/python"), ["-c", program], { encoding: "utf8" });
    write(packages, marked("a.py"));
    await assertReadable({
      cwd,
      env: { PATH: join(venv, "bin") },
      allowed: [packages],
      refused: [join(venv, "pyvenv.cfg")],
    });
  });

  test("of an installed Python, and its user's", needsUnix("a Unix shell"), async () => {
    const prefix = tree(
      marked(
        "bin/python3.12",
        "lib/python3.12/site-packages/a.py",
        "lib/python3/dist-packages/a.py",
        "lib/python3.9/site-packages/a.py",
      ),
    );
    symlinkSync("python3.12", join(prefix, "bin/python3"));
    const HOME = tree(marked(".local/lib/python3.12/site-packages/a.py", ".local/share/token"));
    await assertReadable({
      cwd,
      env: { HOME, PATH: join(prefix, "bin") },
      allowed: [
        `${prefix}/lib/python3.12/site-packages`,
        `${prefix}/lib/python3/dist-packages`,
        "~/.local/lib/python3.12/site-packages",
      ],
      refused: [`${prefix}/lib/python3.9/site-packages`, `${prefix}/bin`, "~/.local/share/token"],
    });
  });

  test("of the version that pyenv's shim stands for", needsUnix("a Unix shell"), async () => {
    const packages = (version) => `versions/${version}/lib/python3/site-packages`;
    const versions = ["3.9.2", "3.12.9", "3.12.10"];
    const pyenv = tree({
      "shims/python3": "",
      version: "3.9.2\n",
      ...marked(...versions.map((each) => `${packages(each)}/a.py`)),
    });
    const pinned = join(tree({ ".python-version": "3.12\n", "app/": "" }), "app");
    for (const [cwd, PYENV_VERSION, active] of [
      [tree(), "", "3.9.2"],
      [pinned, "", "3.12.10"],
      [pinned, "3.12.9", "3.12.9"],
    ]) {
      await assertReadable({
        cwd,
        env: { PATH: join(pyenv, "shims"), PYENV_VERSION },
        allowed: [join(pyenv, packages(active))],
        refused: versions.filter((each) => each !== active).map((each) => join(pyenv, packages(each))),
      });
    }
  });

  test("not through a link, in them or in their place, nor when they are the home directory", needsLinks, async () => {
    const HOME = tree({
      ...marked(".cargo/credentials.toml", ".ssh/key"),
      ".cargo/registry/src/crate/": "",
      ".cargo/git/": "",
      "venv/lib/python3.12/": "",
    });
    symlinkSync("../../../credentials.toml", join(HOME, ".cargo/registry/src/crate/lib.rs"));
    symlinkSync("..", join(HOME, ".cargo/git/checkouts"));
    symlinkSync(join(HOME, ".ssh"), join(HOME, "venv/lib/python3.12/site-packages"));
    await assertReadable({
      cwd,
      env: { HOME, GOMODCACHE: HOME, VIRTUAL_ENV: join(HOME, "venv") },
      refused: [
        "~/.cargo/registry/src/crate/lib.rs",
        "~/.cargo/credentials.toml",
        "~/.ssh/key",
        "~/venv/lib/python3.12/site-packages",
      ],
    });
  });
});

test('"cwd" allows the working directory and extraRoots alone', needsGit, async () => {
  const { cwd } = workspace();
  const HOME = tree({ ".cargo/registry/src/a.rs": MARKED, "notes/a.md": MARKED });
  await assertReadable({
    cwd,
    env: { HOME },
    settings: { fsSearch: { confine: "cwd", extraRoots: ["~/notes"] } },
    allowed: [".", "~/notes"],
    refused: ["../lib", "../../feature", "~/.cargo/registry/src"],
  });
});
