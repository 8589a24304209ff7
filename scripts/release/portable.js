import { statSync } from "node:fs";
import { delimiter } from "node:path";
import { compile } from "../cargo.js";
import { fail, output } from "../run.js";
import { fromPyPI } from "../tools.js";

const OLDEST_GLIBC = "2.17";
const MAX_BYTES = 45_000_000;

/** Puts cargo-zigbuild on PATH. Zig can link for another system, or against an older glibc than this machine's. */
function useZig() {
  const bin = fromPyPI("zig", ["cargo-zigbuild==0.24.1", "ziglang==0.15.2"]);
  process.env.PATH = bin + delimiter + process.env.PATH;
}

/** @param {string} binary */
function checkGlibc(binary) {
  const needs = output(["readelf", "--version-info", binary]).match(/(?<=GLIBC_)[\d.]+/g) ?? [];
  const byVersion = new Intl.Collator("en", { numeric: true }).compare;
  const newest = needs.sort(byVersion).at(-1);
  if (!newest || byVersion(newest, OLDEST_GLIBC) > 0) fail(`${binary} needs glibc ${newest}, not ${OLDEST_GLIBC}.`);
  // A function that this glibc lacks links without a version, and fails only on a user's machine.
  const symbols = output(["readelf", "--dyn-syms", "--wide", binary]);
  const unresolved = symbols.match(/(?<=GLOBAL +DEFAULT +UND )(?!napi_|node_api_)\w+$/gm);
  if (unresolved) fail(`${binary} calls what glibc ${OLDEST_GLIBC} lacks: ${unresolved.join(", ")}`);
}

/**
 * Builds a binary that is fit for other people's machines, and returns its path.
 * @param {import("./platforms.js").Platform} platform
 */
export function buildPortable({ id, os, target }) {
  const zig = os === "linux" || os !== process.platform;
  const glibc = target.endsWith("-linux-gnu") ? OLDEST_GLIBC : undefined;
  if (zig) useZig();
  const binary = compile({ command: zig ? "zigbuild" : "build", os, target, glibc });
  if (glibc) checkGlibc(binary);
  const { size } = statSync(binary);
  if (size > MAX_BYTES) fail(`${binary} has ${size} bytes; the limit is ${MAX_BYTES}.`);
  console.error(`${id}: ${(size / 1e6).toFixed(1)} MB${glibc ? `, needs no glibc above ${glibc}` : ""}`);
  return binary;
}
