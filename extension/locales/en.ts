export const en = {
  addonFailed: (reason: string) => `Signal Grep is off, because its native addon did not load: ${reason}`,

  settings: {
    unreadable: (file: string, reason: string) => `Signal Grep cannot read ${file}: ${reason}.`,
    syntax: (file: string, line: number, fault: string) => `${file} has an error on line ${line} (${fault}).`,
    usingDefaults: (problem: string) => `${problem} Default settings apply, and the file is left as it is.`,
    badValue: (file: string, line: number, key: string, expected: string, fallback: string) =>
      `${file}, line ${line}: ${key} must be ${expected}. Using ${fallback}.`,
    notSaved: (file: string, reason: string) => `Could not save ${file}, so nothing changed. ${reason}`,
    expected: {
      flag: "true or false",
      object: "an object",
      paths: "a list of directories",
      oneOf: (choices: readonly string[]) => `one of ${choices.join(", ")}`,
      whole: (least: number, most: number) => `a whole number from ${least} to ${most}`,
    },
    defaults: "its defaults",
  },
};

export type Messages = typeof en;
