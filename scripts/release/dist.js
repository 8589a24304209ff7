// Builds and packs into dist/ the main package and the platform packages named, by default this machine's.
import { hostPlatform } from "../../loader.cjs";
import { requireToolchain } from "../cargo.js";
import { distDir } from "../paths.js";
import { packMain, packPlatform } from "./pack.js";
import { platformNamed } from "./platforms.js";
import { buildPortable } from "./portable.js";

const named = process.argv.slice(2);
const chosen = (named.length > 0 ? named : [hostPlatform()]).map(platformNamed);

requireToolchain();
for (const platform of chosen) console.log(packPlatform(platform, buildPortable(platform), distDir));
console.log(packMain(distDir));
