import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Engine, globTool, rgTool, searchTool } from "../tools/index.js";
import { toDefinition } from "./definition.ts";
import { extensionOwning, hasToolsFrom } from "./host.ts";
import type { Messages } from "./locales/index.ts";
import { notify } from "./notices.ts";
import type { Settings } from "./settings.ts";

const ANCHORS_GUIDELINE =
  "Search results have no hashline anchors: before an edit, get them from pi-hashline-edit-pro's own read or grep";

export type ToolName = "signal_grep" | "grep" | "rg" | "glob";

/** The tools that the settings ask for, as far as their names are free. */
export class Toolset {
  readonly #pi: ExtensionAPI;
  readonly #wanted: ToolName[];
  readonly #registered = new Set<string>();
  #activatedGrep = false;

  constructor(pi: ExtensionAPI, { diet, overrideBuiltinGrep }: Settings) {
    this.#pi = pi;
    this.#wanted = diet ? ["rg"] : [overrideBuiltinGrep ? "grep" : "signal_grep", "glob"];
  }

  /** Call once other extensions have registered theirs: two claims on a name at load stop Pi from starting. */
  register(engine: Engine, ctx: ExtensionContext, words: Messages): void {
    for (const name of this.#wanted) {
      const rival = this.rivalFor(name);
      const fallback = rival && name !== "glob" && !this.rivalFor("signal_grep") ? "signal_grep" : undefined;
      if (rival) notify(ctx, words.nameTaken(name, rival, fallback), "warning");
      const chosen = rival ? fallback : name;
      if (chosen) this.#add(chosen, engine);
    }
  }

  /** Pi keeps the active names over a reload, which would turn on its own `grep` once ours is gone. */
  release(): void {
    if (this.#activatedGrep) this.#pi.setActiveTools(this.#pi.getActiveTools().filter((name) => name !== "grep"));
  }

  /** The other extension that owns this name. */
  rivalFor(name: string): string | undefined {
    return this.#registered.has(name) ? undefined : extensionOwning(this.#pi, name);
  }

  /** Whether calls under this name are ours to draw. Pi draws a conversation's history before tools register. */
  draws(name: string): boolean {
    return [...this.#wanted, "signal_grep"].includes(name) && !this.rivalFor(name);
  }

  /** Our tools that the model can call. A user's `--tools` list may leave some out. */
  active(): string[] {
    return this.#pi.getActiveTools().filter((name) => this.#registered.has(name));
  }

  #guidelines(name: ToolName): string[] {
    const preference = `Prefer the ${name} tool to rg or grep in the shell`;
    return hasToolsFrom(this.#pi, "pi-hashline-edit-pro") ? [preference, ANCHORS_GUIDELINE] : [preference];
  }

  #add(name: ToolName, engine: Engine): void {
    const pi = this.#pi;
    if (name === "glob") pi.registerTool(toDefinition(globTool(engine)));
    else if (name === "rg") pi.registerTool(toDefinition(rgTool(engine)));
    else pi.registerTool(toDefinition(searchTool(name, engine), this.#guidelines(name)));
    this.#registered.add(name);

    // Registering activates a new name, but not a built-in's.
    if (name === "grep" && !pi.getActiveTools().includes(name)) {
      pi.setActiveTools([...pi.getActiveTools(), name]);
      this.#activatedGrep = true;
    }
  }
}
