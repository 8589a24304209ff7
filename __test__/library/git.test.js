// The files that a search covers are the ones that real git names.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, describe, test } from "node:test";
import { clear, glob, search } from "../../index.js";
import { git, isolateGit, repository } from "../support/git.js";
import { CACHE_MODES, paths, settle, warm } from "../support/library.js";
import { rounds, seeded } from "../support/random.js";
import { needsUnix } from "../support/system.js";
import { tree, write } from "../support/tree.js";

let home;
function resetEnvironment() {
  home = isolateGit();
}
beforeEach(() => {
  resetEnvironment();
  clear();
});

const all = (...names) => Object.fromEntries(names.map((name) => [name, "needle\n"]));
const append = fs.appendFileSync;

/** The files that hold the needle, which must be the same in every cache mode. */
async function found(cwd, options) {
  const request = { cwd, pattern: "needle", ...options };
  const expected = await paths({ ...request, cache: "off" });
  for (const cache of ["verify", "watch", "watch"])
    assert.deepEqual(await paths({ ...request, cache }), expected, cache);
  return expected;
}

describe("tracked files", () => {
  const files = {
    ".gitignore": "*.cfg\nbuild/\n.env\n",
    ...all("app.cfg", "local.cfg", ".env", "build/deep/kept.txt", "build/deep/.env", "build/out/a.txt"),
  };
  const tracked = ["app.cfg", "build/deep/kept.txt"];
  const committed = (...options) => {
    const cwd = repository(files, ...options);
    git(cwd, "add", "-f", ".gitignore", ...tracked);
    git(cwd, "commit", "-m", "first");
    return cwd;
  };

  test("are searched and listed as any other, and what is ignored beside them is not", async () => {
    const cwd = committed();
    assert.deepEqual(await found(cwd), tracked);
    const { text } = await search({ cwd, pattern: "absent", assist: true });
    assert.match(text, /skipped: 4 ignored/);
    // Past its limit, a listing keeps the files that are not ignored, however new the others are.
    write(cwd, all("local.cfg", "build/out/a.txt"));
    const listing = await glob({ cwd, pattern: "*.{cfg,txt}", limit: 2 });
    assert.deepEqual([listing.paths.sort(), listing.totalFiles], [tracked, 4]);
  });

  test("are still left out by .ignore and .rgignore", async () => {
    const cwd = committed();
    write(cwd, { ".ignore": "app.cfg", "build/.rgignore": "kept.txt" });
    assert.deepEqual(await found(cwd), []);
  });

  test("follow core.ignoreCase", async () => {
    const cwd = committed();
    git(cwd, "config", "core.ignoreCase", "true");
    fs.renameSync(join(cwd, "build"), join(cwd, "BUILD"));
    assert.deepEqual(await found(cwd), ["BUILD/deep/kept.txt", "app.cfg"]);
  });

  test("in a hidden directory are counted without the ignored files beside them", async () => {
    const cwd = repository({ ".gitignore": ".tool/", ...all(".tool/a", ".tool/b") });
    git(cwd, "add", "-f", ".tool/a");
    const { text } = await search({ cwd, pattern: "needle", hidden: false, assist: true });
    assert.match(text, /1 match in hidden files.*\.tool\/a \(1\)\./);
  });

  test("are found in a sparse index, and after a path of 5,000 bytes", async () => {
    const cwd = committed();
    const blob = git(cwd, "rev-parse", ":app.cfg").trim();
    git(cwd, "update-index", "--add", "--cacheinfo", `100644,${blob},${"a/".repeat(2500)}a`);
    assert.deepEqual(await found(cwd), tracked);
    git(cwd, "rm", "-r", "--cached", "a");
    git(cwd, "sparse-checkout", "set", "--sparse-index", "elsewhere");
    assert.match(git(cwd, "ls-files", "--sparse"), /^build\/$/m);
    assert.deepEqual(await found(cwd), ["app.cfg"]);
  });

  test("an index is read only when a rule excludes something", async () => {
    const cwd = repository({ ".gitignore": "*.log", ".git/index": "damaged", ...all("a.txt") });
    assert.equal((await search({ cwd, pattern: "needle" })).unread, undefined);
  });

  const damages = {
    "cut short": (index) => fs.truncateSync(index, 100),
    empty: (index) => fs.truncateSync(index, 0),
    "of 100 GB": (index) => fs.truncateSync(index, 100e9),
    "that claims 4 billion entries": (index) => fs.writeFileSync(index, fs.readFileSync(index).fill(0xff, 8, 12)),
    "that is a FIFO"(index) {
      fs.rmSync(index);
      execFileSync("mkfifo", [index]);
    },
    "whose shared half is gone"(index) {
      git(dirname(dirname(index)), "update-index", "--split-index");
      for (const shared of fs.globSync(join(dirname(index), "sharedindex.*"))) fs.rmSync(shared);
    },
  };
  for (const [name, damage] of Object.entries(damages)) {
    test(`an index ${name} is named, and the rules apply to every file`, needsUnix("FIFOs"), async () => {
      const cwd = write(committed(), all("plain.txt"));
      damage(join(cwd, ".git/index"));
      assert.deepEqual(await found(cwd), ["plain.txt"]);
      const page = await search({ cwd, pattern: "needle" });
      assert.deepEqual(page.unread, [".git/index"]);
      assert.match(page.text, /git's index is (damaged|over 512 MiB)/);
    });
  }

  test("no changed byte of an index fails a search or shows an ignored file", async () => {
    const cwd = committed();
    const index = join(cwd, ".git/index");
    for (const form of ["--index-version=2", "--index-version=4", "--split-index"]) {
      git(cwd, "update-index", form);
      const whole = fs.readFileSync(index);
      for (let place = 0; place < whole.length; place++) {
        fs.writeFileSync(index, Buffer.from(whole).fill(whole[place] ^ 0x91, place, place + 1));
        for (const path of await paths({ cwd, pattern: "needle" })) assert.ok(tracked.includes(path), path);
      }
      fs.writeFileSync(index, whole);
    }
  });
});

describe("configuration", () => {
  const USE = "[core]\n\texcludesFile = ~/secrets\n";
  const conditional = (condition) => `[includeIf "${condition}"]\n\tpath = extra\n`;
  const ways = {
    "an include": () => write(home, { ".gitconfig": "[include]\npath = sub/one", "sub/one": "[include]path=../extra" }),
    "includeIf gitdir": (cwd) => write(home, { ".gitconfig": conditional(`gitdir:${cwd.replaceAll("\\", "/")}/`) }),
    "includeIf gitdir/i": () => write(home, { ".gitconfig": conditional("gitdir/i:.GIT") }),
    "includeIf onbranch": () => write(home, { ".gitconfig": conditional("onbranch:ma*") }),
    "includeIf hasconfig"(cwd) {
      write(home, { ".gitconfig": conditional("hasconfig:remote.*.url:https://example.com/**") });
      git(cwd, "remote", "add", "origin", "https://example.com/a/b");
    },
    "the system's file": () => write(home, { system: USE }),
    "the XDG file": () => write(home, { ".config/git/config": USE }),
    "the default excludes file": () => write(home, { ".config/git/ignore": ".env" }),
    "a relative path in the repository's file"(cwd) {
      git(write(cwd, { "tools/excludes": ".env" }), "config", "core.excludesFile", "tools/excludes");
    },
    "a quoted value with a comment"() {
      write(home, { ".gitconfig": '[Core] EXCLUDESFILE = "~/my #"\\\n1 ; note\r\n', "my #1": ".env" });
    },
    "core.ignoreCase": (cwd) => append(join(write(cwd, { ".gitignore": ".ENV" }), ".git/config"), "[core]ignorecase\n"),
    GIT_CONFIG_GLOBAL: () => Object.assign(process.env, { GIT_CONFIG_GLOBAL: join(home, "extra") }),
    GIT_CONFIG_PARAMETERS: () =>
      Object.assign(process.env, { GIT_CONFIG_PARAMETERS: "'core.excludesFile'='~/secrets'" }),
    GIT_CONFIG_COUNT() {
      Object.assign(process.env, {
        GIT_CONFIG_COUNT: 1,
        GIT_CONFIG_KEY_0: "include.path",
        GIT_CONFIG_VALUE_0: "~/extra",
      });
    },
  };
  for (const [name, configure] of Object.entries(ways)) {
    test(`.env is ignored through ${name}, from the next call on`, async () => {
      const cwd = repository(all(".env", "a.txt"));
      write(home, { secrets: ".env", extra: USE });
      await warm({ cwd, cache: "watch" });
      assert.deepEqual(await found(cwd), [".env", "a.txt"]);
      configure(cwd);
      assert.doesNotMatch(git(cwd, "ls-files", "--others", "--exclude-standard"), /env/);
      assert.deepEqual(await found(cwd), ["a.txt"]);
    });
  }

  test(
    "a file that does not parse or includes itself is named, and a FIFO is passed over",
    needsUnix("FIFOs"),
    async () => {
      const cwd = repository({ ".gitignore": ".env", ...all(".env", "a.txt") });
      execFileSync("mkfifo", [join(home, ".gitconfig")]);
      const cases = {
        "[include": /does not parse/,
        [`[include]\n${"path = config\n".repeat(50)}`]: /too many includes/,
      };
      for (const [config, cause] of Object.entries(cases)) {
        write(cwd, { ".git/config": config });
        const page = await search({ cwd, pattern: "needle" });
        assert.deepEqual([page.totalFiles, page.unread, page.skipped.unreadable], [1, [".git/config"], 1]);
        assert.match(page.text, cause);
      }
    },
  );

  test("a .git that leads to no repository does not stop the rules, until it does", async () => {
    const strays = { "copied/.git": "gitdir: ../gone", "empty/.git/": "" };
    const cwd = repository({ ".gitignore": ".env", ...strays, ...all("copied/.env", "copied/a", "empty/.env") });
    await warm({ cwd, cache: "watch" });
    assert.equal(git(cwd, "ls-files", "--others", "--exclude-standard"), ".gitignore\ncopied/a\n");
    assert.deepEqual(await found(cwd), ["copied/a"]);
    git(cwd, "init", "empty");
    assert.deepEqual(await found(cwd), ["copied/a", "empty/.env"]);
  });

  test("braces are plain in .gitignore, and alternatives in .ignore", async () => {
    const files = all("a.js", "a.{js,ts}");
    assert.deepEqual(await found(tree({ ...files, ".gitignore": "*.{js,ts}" })), ["a.js"]);
    assert.deepEqual(await found(tree({ ...files, ".ignore": "*.{js,ts}" })), ["a.{js,ts}"]);
  });
});

describe("a rule that would exclude the root does not apply inside it", () => {
  const venv = { ".gitignore": ".env", ".venv/.gitignore": "*", ...all(".venv/lib/pkg/a.py", ".venv/lib/pkg/.env") };
  const pnpm = {
    ".gitignore": "node_modules\n.env\nnode_modules/",
    ...all("node_modules/.pnpm/p/node_modules/p/a.js"),
  };
  const goOnly = all("a.go", ".env", "pkg/b.go", "pkg/.env", "pkg/out/c.go", "pkg/out/.env");
  const cases = [
    [venv, ".", ""],
    [venv, ".venv", ".venv/lib/pkg/a.py"],
    [venv, ".venv/lib/pkg", ".venv/lib/pkg/a.py"],
    [{ ...pnpm, ...all("node_modules/.env") }, "node_modules", "node_modules/.pnpm/p/node_modules/p/a.js"],
    [{ ...pnpm, ".ignore": "node_modules" }, "node_modules/.pnpm", "node_modules/.pnpm/p/node_modules/p/a.js"],
    [{ ".gitignore": ".env\nout/**\n!.gitkeep", "out/.gitkeep": "", ...all("out/a/b", "out/.env") }, "out", "out/a/b"],
    [{ ".gitignore": "conf/*\n!conf/a", ...all("conf/a", "conf/.env") }, "conf", "conf/a"],
    [{ ".gitignore": "*\n!*.go", ...goOnly }, ".", "a.go"],
    [{ ".gitignore": "*\n!*.rs", ...goOnly }, ".", ""],
    [{ ".gitignore": "*\n!*/\n!*.go\nout/", ...goOnly }, "pkg", "pkg/b.go"],
    [{ ".gitignore": "*\n!*/\n!*.go\nout/", ...goOnly }, "pkg/out", "pkg/out/c.go"],
    [{ "pkg/.gitignore": "*\n!*.go", ...goOnly }, "pkg", "pkg/b.go"],
  ];
  for (const [files, path, expected] of cases) {
    const rules = Object.entries(files).filter(([name]) => name.endsWith("ignore"));
    test(`${path} under ${JSON.stringify(Object.fromEntries(rules))}`, async () =>
      assert.equal((await found(repository(files), { path })).join(" "), expected));
  }

  test("a project below a home directory that ignores everything", async () => {
    write(home, { ".gitignore": "*", "code/app/.gitignore": ".env", ...all("code/app/src/a", "code/app/.env") });
    assert.deepEqual(await found(join(home, "code/app")), ["src/a"]);
    git(home, "init");
    assert.deepEqual(await found(join(home, "code/app")), ["src/a"]);
  });

  test("a directory of ignored files keeps its rule if git tracks one of them", async () => {
    const cwd = repository({ ".gitignore": "conf/*", ...all("conf/a", "conf/.env") });
    git(cwd, "add", "-f", "conf/a");
    assert.deepEqual(await found(cwd, { path: "conf" }), ["conf/a"]);
  });
});

describe("generated repositories", needsUnix("file names that end in a space"), () => {
  const NAMES = ["a.ts", "b.js", "C.LOG", "keep.log", ".env", "read me", "é.txt", "[id].ts", "{a,b}", "#x", "!y", "z "];
  const DIRECTORIES = ["src", "lib", "Build", ".config", "deep"];
  const RULES =
    String.raw`*.log|!keep.log|build/|Build/|/lib|!Build/|src/*.js|**/deep/a.ts|!*.ts|deep/**|.env|!.env|.ENV|.*|*|
    !*/|/*|!/src|{a,b}|*.{ts,js}|\#x|\!y|z\ |b.js  |[[:upper:]].*|[!a-c].*|\[id\].ts|[id].ts|?.txt|??.txt|src/**/b.js|
    s**|lib/deep/|[|a\|sub|nested/|read me`.split(/\|\s*/);

  const randomDirectory = (random) => random.some(3, () => `${random.pick(DIRECTORIES)}/`).join("");
  const randomRules = (random) => `${random.some(4, () => random.pick(RULES)).join(random.pick(["\n", "\r\n"]))}\n`;
  const randomFiles = (random) => all(...random.some(30, () => randomDirectory(random) + random.pick(NAMES)));
  const isFile = (path) => fs.statSync(path, { throwIfNoEntry: false })?.isFile();
  const listed = (cwd, ...options) => [
    ...new Set(
      git(cwd, "ls-files", "-z", ...options)
        .split("\0")
        .slice(0, -1),
    ),
  ];

  /** What git names in `cwd`, and in the submodules and nested repositories that it names. */
  const namedByGit = (cwd) =>
    listed(cwd, "--cached", "--others", "--exclude-standard")
      .flatMap((path) => {
        if (!fs.existsSync(join(cwd, path, ".git"))) return isFile(join(cwd, path)) ? [path] : [];
        return namedByGit(join(cwd, path)).map((inner) => join(path, inner));
      })
      .sort();

  function ignoredByGit(cwd, candidates, ...options) {
    const input = candidates.join("\0");
    const { stdout } = spawnSync("git", ["check-ignore", "-z", "--stdin", ...options], {
      cwd,
      input,
      encoding: "utf8",
    });
    return stdout.split("\0").slice(0, -1);
  }

  /** A repository or a linked worktree, with a submodule and a nested repository. Returns each one's top. */
  function randomRepositories(random) {
    const format = `--object-format=${random.pick(["sha1", "sha256"])}`;
    const [main, library] = [repository({}, format), repository({}, format)];
    for (const cwd of [main, library]) git(cwd, "commit", "--allow-empty", "-m", "first");
    git(main, "config", "extensions.worktreeConfig", "true");
    const top = random.chance(0.5) ? main : join(tree(), "linked");
    if (top !== main) git(main, "worktree", "add", "-b", "topic/a", top);
    git(top, "-c", "protocol.file.allow=always", "submodule", "add", library, "Build/sub");
    git(top, "init", "lib/nested");
    const tops = [top, join(top, "Build/sub"), join(top, "lib/nested")];
    for (const cwd of tops) write(cwd, { ...randomFiles(random), ".gitignore": randomRules(random) });
    return tops;
  }

  function randomSetting(random) {
    const excludes = `excludes${random.below(3)}`;
    write(home, { [excludes]: randomRules(random) });
    const values = [`~/${excludes}`, `"${home}/${excludes}" # note`, ""];
    return random.chance(0.7)
      ? `[core]\nexcludesFile = ${random.pick(values)}\n`
      : `[core]\nignoreCase${random.pick(["", " = no", " = 1", " = false"])}\n`;
  }

  function randomInclude(random) {
    const name = `included${random.below(3)}`;
    write(home, { [name]: randomSetting(random) });
    const conditions = ["gitdir:nested/", "gitdir/i:SUB", "gitdir:worktrees/", "onbranch:main", "onbranch:topic/"];
    const section = random.chance(0.3) ? "include" : `includeIf "${random.pick(conditions)}"`;
    return `[${section}]\npath = ~/${name}\n`;
  }

  function randomChange(random, cwd) {
    const gitPath = (name) => git(cwd, "rev-parse", "--path-format=absolute", "--git-path", name).trim();
    const someOf = (...options) =>
      listed(cwd, ...options).filter((path) => isFile(join(cwd, path)) && random.chance(0.3));
    const config = () => (random.chance(0.5) ? randomSetting(random) : randomInclude(random));
    const changes = {
      add: () => git(cwd, "add", "-f", "--", ...someOf("--others")),
      intend: () => git(cwd, "add", "-f", "-N", "--", ...someOf("--others")),
      remove: () => git(cwd, "update-index", "--force-remove", "--", ...someOf("--cached")),
      format: () => git(cwd, "update-index", random.pick(["--index-version=4", "--split-index", "--no-split-index"])),
      files: () => write(cwd, randomFiles(random)),
      rules: () => write(cwd, { [`${randomDirectory(random)}.gitignore`]: randomRules(random) }),
      exclude: () => append(gitPath("info/exclude"), randomRules(random)),
      local: () => append(gitPath(random.pick(["config", "config.worktree"])), config()),
      outer: () => write(home, { [random.pick(["system", ".gitconfig", ".config/git/config"])]: config() }),
      defaults: () => write(home, { ".config/git/ignore": randomRules(random) }),
    };
    const name = random.pick(["add", "add", "remove", ...Object.keys(changes)]);
    changes[name]();
    return name;
  }

  test("give git's files, cold and warm, while the index and the configuration change", async () => {
    let trackedAndIgnored = 0;
    for (let seed = 0; seed < rounds(8); seed++) {
      resetEnvironment();
      const random = seeded(seed);
      const tops = randomRepositories(random);
      const [cwd] = tops;
      await warm({ cwd, cache: "watch" });
      for (let step = 0; step < 20; step++) {
        const label = `seed ${seed}, step ${step}: ${randomChange(random, random.pick([cwd, ...tops]))}`;
        if (random.chance(0.5)) await settle(home);
        const expected = namedByGit(cwd);
        const needles = expected.filter((path) => !/\.git(ignore|modules)$/.test(path));
        for (const cache of [...CACHE_MODES, "watch", "watch"])
          assert.deepEqual((await paths({ cwd, pattern: "needle", cache })).sort(), needles, `${label}, ${cache}`);

        const listing = await glob({ cwd, pattern: "*", limit: expected.length, cache: random.pick(CACHE_MODES) });
        assert.deepEqual(listing.paths.sort(), expected, label);
        // `check-ignore` would take a name with brackets for a pattern.
        const own = listed(cwd, "--cached", "--others").filter(
          (path) => isFile(join(cwd, path)) && !path.includes("["),
        );
        const leftOut = own.filter((path) => !listing.paths.includes(path));
        assert.deepEqual(leftOut, ignoredByGit(cwd, own), label);

        const path = randomDirectory(random).slice(0, -1);
        const below = needles.filter((file) => file.startsWith(`${path}/`));
        if (below.length > 0 && ignoredByGit(cwd, [path], "--no-index").length === 0)
          assert.deepEqual((await found(cwd, { path })).sort(), below, `${label}, in ${path}`);
        trackedAndIgnored += listed(cwd, "--cached", "--ignored", "--exclude-standard").length;
      }
    }
    assert.ok(trackedAndIgnored > 100, `only ${trackedAndIgnored} tracked files met a rule`);
  });
});
