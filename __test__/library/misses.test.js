import assert from "node:assert/strict";
import { test } from "node:test";
import { locate, search } from "../../index.js";
import { rounds, seeded } from "../support/random.js";
import { tree } from "../support/tree.js";

const cwd = tree({
  ".gitignore": ".env",
  ".env": 'SECRET_TOKEN_VALUE="the vault key is %s today"\n',
  "git.go": `package git

// GetWorktreePath gives the root.
func GetWorktreePath(name string) error {
	return fmt.Errorf("branch '%s' not found locally or on origin", name)
}

func setUserName() { hashSha256(); run("entire status") }

// The cache is flushed when a session expires.
var opening = fmt.Errorf("failed to open %s: permission was denied")
`,
  "git_test.go": `package git\n\nvar want = "branch '%s' not found locally or on origin"\n`,
  "quota.py": `raise QuotaError(\n    f"User {user.name} has used {used} of "\n    f"{limit} uploads this month"\n)\n`,
  "lock.rs": `bail!("could not take the lock on {path:?} \\\n       after {} attempts", tries);\n`,
  "Port.java": `throw new IOException("Port " + port + " is already taken by " + owner);\n`,
  "mount.c": `pr_err("bad superblock magic 0x%llx on device %s\\n", magic, name);\n`,
  "order.js": `log(\`订单\${id}不存在或已被删除\`);\n`,
});

/** The `path:line` of each suggested line. */
async function suggested(pattern, more) {
  const { text, totalMatches, matches } = await search({ cwd, pattern, assist: true, ...more });
  assert.deepEqual([totalMatches, matches], [0, []], pattern);
  const [, offered = ""] = text.split(/^Not matches, but .*$/m);
  return offered.match(/^\S+:\d+(?=:)/gm) ?? [];
}

test("a message leads to the format string that made it", async () => {
  for (const [message, places] of [
    ["branch 'feature/login' not found locally or on origin", ["git.go:5"]],
    ["12:00:01 ERROR checkout: branch 'x' not found locally or on origin", ["git.go:5"]],
    ["branch 'x' not found locally", ["git.go:5"]],
    ["User ana has used 11 of 10 uploads this month", ["quota.py:2", "quota.py:3"]],
    ['could not take the lock on "/var/run/a\\.pid" after 3 attempts', ["lock.rs:1", "lock.rs:2"]],
    ["Port 8080 is already taken by nginx", ["Port.java:1"]],
    ["bad superblock magic 0xef53 on device sda1", ["mount.c:1"]],
    ["订单1024不存在或已被删除", ["order.js:1"]],
  ]) {
    assert.deepEqual(await suggested(message), places, message);
  }
});

test("a name in another style or with a slip leads to the real name's definition", async () => {
  for (const name of [
    "get_worktree_path",
    "GetWorkTreePth",
    "func GetWroktreePath",
    "nothing|\\bGET_WORKTREE_PATH\\b",
  ]) {
    assert.deepEqual(await suggested(name), ["git.go:4"], name);
  }
});

test("a phrase leads to where its words are", async () => {
  assert.deepEqual(await suggested("expired sessions flush cache"), ["git.go:10"]);
});

test("nothing weak is offered", async () => {
  for (const pattern of [
    "GetWorktreeRoot",
    "getUserName",
    "hashSha512",
    "hashSha257",
    "GetWorktreePath\\(\\)",
    "failed to open a.txt: disk is full",
    "entire status --detailed",
    "branch was deleted on origin",
    "root session",
  ]) {
    assert.deepEqual(await suggested(pattern), [], pattern);
  }
});

test("suggestions keep to the scope, never show an ignored file, and need assist", async () => {
  assert.deepEqual(await suggested("the vault key is hunter2 today"), []);
  assert.deepEqual(await suggested("secretTokenValue"), []);
  assert.deepEqual(await suggested("secretTokenValue", { noIgnore: true }), [".env:1"]);
  assert.deepEqual(await suggested("get_worktree_path", { glob: "*.py" }), []);
  assert.deepEqual(await suggested("get_worktree_path", { assist: false }), []);
});

test("no mix of scripts, placeholders and broken bytes fails a miss or a ranking", async () => {
  const random = seeded(14);
  const pieces = [
    "load",
    "Users",
    "get_all",
    " ",
    " ",
    " ",
    "_",
    "%s",
    "{x}",
    "'",
    '"',
    ":",
    "\n",
    "É",
    "İ",
    "ß",
    "连接",
    "😀",
    "7",
  ];
  const mix = () => `ab${random.some(14, () => random.pick(pieces)).join("")}`;
  for (let round = 0; round < rounds(20); round++) {
    const texts = Array.from({ length: 8 }, mix);
    const cut = Buffer.from(texts.join(" ")).subarray(random.below(9), 20 + random.below(200));
    const mixed = tree({ "a.py": texts.join("\n"), "b.c": cut });
    for (const text of texts) {
      const pattern = `${text} ${mix()} zq`;
      assert.equal(
        (await search({ cwd: mixed, pattern, literal: true, multiline: true, assist: true })).totalMatches,
        0,
      );
      assert.ok((await locate({ cwd: mixed, about: text })).files.length > 0, text);
    }
  }
});

test("a suggestion names its function", async () => {
  const cwd = tree({ "a.py": 'def connect(host):\n    raise OSError(f"could not reach {host} in time")\n' });
  const { text } = await search({ cwd, pattern: "could not reach db1 in time", assist: true });
  assert.match(text, /^a\.py:2: raise .* in function connect 1-2$/m);
});
