// The rules of docs/architecture.md that a compiler does not check.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/paths.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const sources = readdirSync(join(root, "src"), { recursive: true })
  .filter((path) => path.endsWith(".rs") && !path.includes("fixtures") && path !== "lib.rs")
  .map((path) => ({ path, module: path.split(/[\\/.]/)[0], code: read(`src/${path}`).replace(/^\s*\/\/.*/gm, "") }));

test("a module imports only from those below it in the architecture's table", () => {
  const table = read("docs/architecture.md").split("## Modules")[1].split("\n## ")[0];
  const order = [...table.matchAll(/^\| `(\w+)(?:\/|\.rs)` /gm)].map(([, module]) => module);
  assert.deepEqual(order.toSorted(), [...new Set(sources.map(({ module }) => module))].sort());
  for (const { path, module, code } of sources) {
    const imported = [...code.matchAll(/\bcrate::(?:(\w+)|\{([^;]+))/g)].flatMap(
      ([, one, several]) => one ?? several.match(/(?<=^\s*|,\s*)\w+/g),
    );
    const above = imported.filter((other) => order.slice(0, order.indexOf(module)).includes(other));
    assert.deepEqual(above, [], path);
  }
});

test("no two types share a name", () => {
  // Each system has its own file, which defines the same types as the others.
  const forLinux = sources.filter(({ path }) => !/(windows|unsupported)\.rs$/.test(path));
  const names = forLinux.flatMap(({ code }) => code.match(/(?<=^(?:pub\S* )?(?:struct|enum|trait|type) )\w+/gm) ?? []);
  assert.ok(names.length > 100);
  assert.deepEqual(
    names.filter((name, place) => names.indexOf(name) !== place),
    [],
  );
});
