// Generated inputs of awkward shapes.
import { appendFileSync, cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "../../__test__/support/random.js";
import { tree } from "../../__test__/support/tree.js";
import { table } from "../format.js";
import { settle } from "../measure.js";
import { besideRipgrep, HEADINGS } from "./options.js";

const random = seeded(7);
const SYLLABLES = "get set load save user item node tree read write open close file path name size next last".split(
  " ",
);
const name = () => `${random.pick(SYLLABLES)}_${random.pick(SYLLABLES)}${random.below(500)}`;
const statements = (count, ending) =>
  Array.from({ length: count }, () => `const ${name()} = ${name()}(${name()});${ending}`).join("");
const repeat = (count, work) => Array.from({ length: count }, (_, place) => work(place));
const NEEDLE = "const findThisName = 1;";

const SHAPES = {
  "A million matching lines": (cwd) => {
    repeat(1000, (file) => writeFileSync(join(cwd, `${file}.js`), statements(1000, "\n")));
    return { pattern: "const" };
  },
  "50,000 lines with `raw`, beside `rg --json`": (cwd) => {
    repeat(1000, (file) => writeFileSync(join(cwd, `${file}.js`), statements(50, "\n")));
    return { pattern: "const", raw: true };
  },
  "One 1 GB file": (cwd) => {
    const texts = repeat(10, () => statements(200_000, "\n"));
    for (let bytes = 0; bytes < 1e9; bytes += texts[0].length) {
      appendFileSync(join(cwd, "big.js"), `${random.pick(texts)}${NEEDLE}\n`);
    }
    return { pattern: "findThisName" };
  },
  "50 minified bundles of 2 MB": (cwd) => {
    repeat(50, (file) => writeFileSync(join(cwd, `${file}.min.js`), statements(40_000, "")));
    return { pattern: "load_user42\\b" };
  },
  "100,000 files in one directory": (cwd) => {
    repeat(100_000, (file) =>
      writeFileSync(join(cwd, `${file}.js`), statements(10, "\n") + (file % 999 ? "" : NEEDLE)),
    );
    return { pattern: "findThisName" };
  },
  "A real tree, right after an edit": (cwd, real) => {
    cpSync(real.cwd, cwd, { recursive: true });
    return { pattern: real.rare[0], editing: real.longFile.path };
  },
};

export async function extremes(real) {
  const rows = [];
  for (const [label, generate] of Object.entries(SHAPES)) {
    const cwd = tree();
    const request = generate(cwd, real);
    await settle();
    rows.push(...besideRipgrep(cwd, { [label]: [request] }));
    rmSync(cwd, { recursive: true });
  }
  table(HEADINGS, rows);
}
