// Writes index.d.ts from the last build. `--check` fails instead if the file is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateTypeDef } from "@napi-rs/cli";
import { root, typeDefDir } from "./paths.js";

const file = join(root, "index.d.ts");
const { dts } = await generateTypeDef({
  cwd: root,
  typeDefDir,
  constEnum: false,
  dtsHeader: "// Generated from the Rust source by `npm run types`.\n",
});

if (!process.argv.includes("--check")) {
  writeFileSync(file, dts);
} else if (readFileSync(file, "utf8") !== dts) {
  console.error("index.d.ts is out of date: run `npm run types`.");
  process.exit(1);
}
