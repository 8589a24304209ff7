// Random trees, texts and patterns that share one small vocabulary, so that patterns often match.
const WORDS = [
  "load",
  "Load",
  "LOAD",
  "user",
  "saveUser",
  "fetch",
  "kelvin",
  "\u212Aelvin",
  "straße",
  "ſave",
  "Émile",
  "émile",
  "日本語",
  "😀",
  "x",
  "42",
  "a1_b2",
  "TODO",
  "foo.bar",
  "run(x)",
  "[0]",
  "=>",
  "\t",
  "  ",
];
const NAMES = ["a.ts", "b.js", "c.log", "keep.log", ".env", "read me.md", "d.rs", "gen.ts", "é.txt", "[id].ts"];
const DIRECTORIES = ["src", "lib", "build", ".config", "deep", "vendor"];
const RULES = [
  "*.log",
  "!keep.log",
  "build/",
  "/lib",
  "!build/",
  "gen.*",
  "src/*.js",
  "**/deep/a.ts",
  "!*.ts",
  "vendor/**",
  "!.env",
  "# note",
  "",
  ".config",
  "*",
  "!*/",
  "d.r[a-z]",
  "deep/*",
];

export const randomLine = (random) => random.some(6, () => random.pick(WORDS)).join(random.pick([" ", " ", "", "_"]));

export function randomText(random, lines = 8) {
  const ending = random.chance(0.25) ? "\r\n" : "\n";
  return random.some(lines, () => randomLine(random)).join(ending) + (random.chance(0.8) ? ending : "");
}

export const randomRules = (random) => `${random.some(4, () => random.pick(RULES)).join("\n")}\n`;
export const randomDirectory = (random) => random.some(3, () => `${random.pick(DIRECTORIES)}/`).join("");
export const randomPath = (random) => randomDirectory(random) + random.pick(NAMES);
export const randomRulePath = (random) =>
  randomDirectory(random) + random.pick([".gitignore", ".gitignore", ".gitignore", ".ignore", ".rgignore"]);

/** A repository, perhaps with others nested in it. */
export function randomFiles(random, count = 40) {
  const files = { ".git/info/exclude": randomRules(random) };
  for (let made = 0; made < count; made++) files[randomPath(random)] = randomText(random);
  for (let made = random.below(7); made > 0; made--) files[randomRulePath(random)] = randomRules(random);
  if (random.chance(0.5)) files[`${randomDirectory(random)}.git/info/exclude`] = randomRules(random);
  return files;
}

export const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export function randomPattern(random, depth = 2) {
  const word = () => escaped(random.pick(WORDS));
  const inner = () => randomPattern(random, depth - 1);
  const atoms = [
    word,
    word,
    word,
    () => escaped([...random.pick(WORDS)].slice(0, 3).join("")),
    () =>
      random.pick([
        "\\w+",
        "\\d{2}",
        "[a-z]{4} ",
        "[Ll]oad",
        "[A-Z]{4}",
        "[^a-z ]",
        "us[a-e]r",
        "\\p{Han}",
        "o{2}",
        "\\w\\d",
        "l.ad",
        "\\S",
      ]),
  ];
  const compounds = [
    () => `${inner()}|${inner()}`,
    () => `(${inner()})${random.pick([".*", " ", "_?", "\\s*", "", ".+"])}(${inner()})`,
    () => `(${inner()})${random.pick(["+", "{2}", "{1,3}", "?"])}${word()}`,
    () => `${random.pick(["^", "\\b"])}(${inner()})`,
    () => `(${inner()})${random.pick(["$", "\\b"])}`,
    () => `(?i:${inner()})`,
  ];
  return random.pick(depth > 0 && random.chance(0.65) ? compounds : atoms)();
}
