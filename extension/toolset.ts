import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { ToolName } from "../tools/choice.js";
import { type Engine, toolNamed, toolNamesFor } from "../tools/index.js";
import { toDefinition } from "./definition.ts";
import { extensionOwning } from "./host.ts";
import type { Messages } from "./locales/index.ts";
import { NamedFiles } from "./named-files.ts";
import { notify } from "./notices.ts";
import { Preparation } from "./preparation.ts";
import { guidelinesFor } from "./prompt.ts";
import type { Settings } from "./settings.ts";
import { recordSwitchedOff, switchedOff } from "./switched-off.ts";

/** The tools that the settings ask for, as far as their names are free and the user has not switched them off. */
export class Toolset {
  readonly #pi: ExtensionAPI;
  readonly #engine: Engine;
  readonly #words: Messages;
  readonly #namedFiles: NamedFiles;
  readonly #preparation: Preparation;
  readonly #wanted: ToolName[];
  readonly #registered = new Map<string, ToolDefinition>();
  #started = false;
  #activatedGrep = false;

  constructor(pi: ExtensionAPI, engine: Engine, settings: Settings, words: Messages) {
    this.#pi = pi;
    this.#engine = engine;
    this.#words = words;
    this.#namedFiles = new NamedFiles(pi);
    this.#preparation = new Preparation(engine);
    this.#wanted = toolNamesFor(settings);
  }

  /** Registers the tools once other extensions have theirs: two claims on a name at load stop Pi from starting. */
  offer(): void {
    const pi = this.#pi;
    this.#preparation.follow(pi, (name) => this.owns(name));
    // This is the first event after every extension's `session_start`.
    pi.on("resources_discover", (_event, ctx) => this.#start(ctx));
    // A program that embeds Pi and never calls `bindExtensions` sends neither event.
    pi.on("before_agent_start", ({ systemPromptOptions }, ctx) => {
      if (this.#started) return;
      this.#start(ctx);
      // Pi gathered this run's prompt before the tools existed.
      for (const { name, promptSnippet = "", promptGuidelines = [] } of this.#registered.values()) {
        systemPromptOptions.toolSnippets[name] = promptSnippet;
        systemPromptOptions.toolGuidelines[name] = promptGuidelines;
      }
    });
    pi.on("session_tree", (_event, ctx) => this.#restore(ctx));
    pi.on("turn_start", (_event, ctx) => this.#record(ctx));
    pi.on("session_shutdown", ({ reason }, ctx) => {
      if (reason !== "reload") return;
      this.#record(ctx);
      // Pi keeps the active names over a reload, which would turn on its own `grep` once ours is gone.
      if (this.#activatedGrep) pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "grep"));
    });
  }

  owns(name: string): boolean {
    return this.#registered.has(name);
  }

  /** The other extension that owns this name. */
  rivalFor(name: string): string | undefined {
    return this.owns(name) ? undefined : extensionOwning(this.#pi, name);
  }

  /** Whether calls under this name are ours to draw. Pi draws a conversation's history before tools register. */
  draws(name: string): boolean {
    return [...this.#wanted, "signal_grep"].includes(name) && !this.rivalFor(name);
  }

  /** Our tools that the model can call. A user's `--tools` list may leave some out. */
  active(): string[] {
    return this.#pi.getActiveTools().filter((name) => this.owns(name));
  }

  #start(ctx: ExtensionContext): void {
    this.#started = true;
    const off = switchedOff(ctx);
    for (const name of this.#wanted) {
      const rival = this.rivalFor(name);
      const fallback = rival && name !== "glob" && !this.rivalFor("signal_grep") ? "signal_grep" : undefined;
      if (rival) notify(ctx, this.#words.nameTaken(name, rival, fallback), "warning");
      const chosen = rival ? fallback : name;
      if (chosen) this.#register(chosen, !off.includes(chosen));
    }
  }

  /** A tool that is not `defaultActive` still comes on when `--tools` names it. */
  #register(name: ToolName, defaultActive: boolean): void {
    const definition = {
      ...toDefinition(toolNamed(name, this.#engine), {
        namedFiles: (ctx) => this.#namedFiles.list(ctx),
        prepared: (ctx) => this.#preparation.claim(ctx),
      }),
      promptGuidelines: guidelinesFor(this.#pi, name),
      defaultActive,
    };
    this.#pi.registerTool(definition);
    this.#registered.set(name, definition);
    // Registering activates a new name, but not a built-in's.
    if (defaultActive) this.#activate(name);
  }

  #activate(name: string): void {
    const active = this.#pi.getActiveTools();
    if (active.includes(name)) return;
    this.#pi.setActiveTools([...active, name]);
    if (name === "grep") this.#activatedGrep = true;
  }

  /** Pi has just restored the tools of another point in the conversation, when ours may have had other names. */
  #restore(ctx: ExtensionContext): void {
    const off = switchedOff(ctx).filter((name) => this.owns(name));
    for (const name of this.#registered.keys()) {
      if (!off.includes(name)) this.#activate(name);
    }
    const active = this.#pi.getActiveTools();
    const kept = active.filter((name) => !off.includes(name));
    if (kept.length < active.length) this.#pi.setActiveTools(kept);
  }

  #record(ctx: ExtensionContext): void {
    if (!this.#started) return;
    const active = this.active();
    const off = [...this.#registered.keys()].filter((name) => !active.includes(name));
    recordSwitchedOff(this.#pi, ctx, off);
  }
}
