const count = (number: number, one: string, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export const en = {
  addonFailed: (reason: string) => `Signal Grep is off, because its native addon did not load: ${reason}`,
  oldPi: (version: string, oldest: string) =>
    `Signal Grep needs Pi ${oldest} or newer, and this is ${version}. Its views are off and its tools may fail: update Pi.`,
  nameTaken: (tool: string, owner: string, fallback: string | undefined) =>
    `The ${tool} tool belongs to ${owner}, so Signal Grep ${fallback ? `uses ${fallback} instead` : "leaves its own out"}.`,

  commands: {
    describe: {
      health: "Show Signal Grep's version, tools and memory use",
      clear: "Drop Signal Grep's snapshots and cache",
      grep: "Replace Pi's grep with Signal Grep (on, off, status)",
      rg: "Use only the small rg tool (on, off, status)",
      metrics: "Compare search text with Pi's own grep (on, off, status)",
    },
    usage: (command: string) => `Usage: /${command} on|off|status`,
    refused: (tool: string, owner: string) => `The ${tool} tool belongs to ${owner}, so nothing changed.`,
    switched: (tool: string, on: boolean) => `Signal Grep's ${tool} tool is ${on ? "on" : "off"}.`,
    status: (setting: string, on: boolean, active: string[]) =>
      `${setting} is ${on ? "on" : "off"}. Signal Grep's active tools: ${active.join(", ") || "none"}.`,
    cleared: (snapshots: number, size: string) =>
      `Dropped ${count(snapshots, "snapshot")} and the cache (${size}). Earlier cursors no longer work.`,
  },

  health: {
    binary: "Binary",
    tools: "Active tools",
    none: "none",
    grepOwner: "Owner of grep",
    languages: "Languages",
    noCtags: "no Universal Ctags with JSON output on PATH",
    snapshots: "Snapshots",
    cache: "Cache",
    cacheUse: (mode: string, files: number, used: string, cap: string) =>
      `${mode}, ${count(files, "file")}, ${used} of ${cap}`,
    settings: "Settings",
  },

  metrics: {
    started: "Metrics are on, counting from zero.",
    running: "Metrics are on.",
    stopped: "Metrics are now off.",
    off: "Metrics are off. Start them with /signal-grep-metrics on.",
    unit: "tokens",
    counted: (searches: number, pages: number) =>
      `${count(searches, "search", "searches")} and ${count(pages, "cursor page")}:`,
    baseline: "Pi's grep",
    saved: "Saved",
    added: "Added",
    size: (tokens: number, bytes: number) => `${count(tokens, "token")}, ${count(bytes, "byte")}`,
    difference: (tokens: number, percent: number) => `${count(tokens, "token")} (${percent}%)`,
    scope: "This covers search text only, not a task's cost. Tokens are characters ÷ 4.",
  },

  view: {
    inspect: "inspect",
    about: "about",
    more: "continued",
    matches: (matches: number, files: number) => `${count(matches, "match", "matches")} in ${count(files, "file")}`,
    ranked: (listed: number, searched: number) => `Best ${listed} of ${count(searched, "file")}, ranked`,
    noMatches: (searched: number) => `No matches in ${count(searched, "file")}`,
    files: (files: number) => (files === 0 ? "No files" : count(files, "file")),
    changedFiles: (files: number) => `${count(files, "file")} changed`,
    listed: (listed: number, files: boolean) => `${files ? count(listed, "file") : listed} listed`,
    progress: (files: number, matches: number) =>
      `Searching… ${count(files, "file")}, ${count(matches, "match", "matches")}`,
    expand: (more: number, key: string) => `${more > 0 ? `${more} more · ` : ""}${key} to expand`,
    reinterpreted: {
      repaired: (pattern: string) => `Pattern repaired to ${pattern}`,
      literal: (pattern: string) => `Taken as plain text: ${pattern}`,
      multiline: (pattern: string) => `Matched across lines: ${pattern}`,
      ignoreCase: (pattern: string) => `Found only by ignoring case: ${pattern}`,
    },
    partial: "Partial: not every matching line was kept",
    unreadable: (paths: number) => `${count(paths, "path")} could not be read`,
    changed: (files: number) => `${count(files, "file")} changed since the search`,
    deferred: "Deferred: no room in this reply",
    omitted: (lines: number) => `${count(lines, "line")} left out`,
    structure: {
      directory: "Directory",
      notFound: "No definition found",
      inferred: "Inferred from layout",
      noProvider: "No parser for this language",
      noEnclosingSymbol: "No enclosing symbol",
      parseError: "The file does not parse",
      fileTooLarge: "Too large to parse",
      sourceUnavailable: "Source unavailable",
      sourceChanged: "Changed since the search",
    },
  },
};

export type Messages = typeof en;
