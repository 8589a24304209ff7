import { formatSize, VERSION } from "@earendil-works/pi-coding-agent";
import { notify, table } from "../notices.ts";
import { settingsPath } from "../settings.ts";
import type { LoadedExtension } from "./define.ts";

export function registerHealthCommands(loaded: LoadedExtension): void {
  const { pi, addon, words } = loaded;
  pi.registerCommand("signal-grep-health", {
    description: words.commands.describe.health,
    handler: async (_argument, ctx) => notify(ctx, await health(loaded)),
  });
  pi.registerCommand("signal-grep-clear", {
    description: words.commands.describe.clear,
    async handler(_argument, ctx) {
      const { snapshots, snapshotBytes, cache } = addon.stats();
      addon.clear();
      notify(ctx, words.commands.cleared(snapshots, formatSize(snapshotBytes + cache.bytes)));
    },
  });
}

async function health({ addon, settings, tools, words: { health: words } }: LoadedExtension): Promise<string> {
  const { version, target, languages, ctags } = await addon.capabilities();
  const { snapshots, snapshotBytes, cache } = addon.stats();
  const { cache: mode, cacheMaxBytes } = settings.fsSearch;
  const active = tools.active();
  const rows = table([
    [words.binary, target],
    [words.tools, active.join(", ") || words.none],
    [words.grepOwner, tools.rivalFor("grep") ?? (active.includes("grep") ? "Signal Grep" : "Pi")],
    [words.languages, languages.join(", ")],
    ["Ctags", ctags ?? words.noCtags],
    [words.snapshots, `${snapshots} (${formatSize(snapshotBytes)})`],
    [words.cache, words.cacheUse(mode, cache.files, formatSize(cache.bytes), formatSize(cacheMaxBytes))],
    [words.settings, settingsPath()],
  ]);
  return `Signal Grep ${version} · Pi ${VERSION}\n${rows}`;
}
