// Uses the time in which the model writes a call to one of our tools: the files are checked meanwhile, and the call
// relies on those checks unless Pi has shown any sign of something that could have changed a file since.
import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Engine } from "../tools/index.js";
import { openConversations } from "./conversations.ts";
import { existingSupervisor, statuses } from "./shell/supervisor.ts";
import { trackUserCommands, userCommandMayRun } from "./user-commands.ts";

export class Preparation {
  readonly #engine: Engine;
  #current?: { name: string; work: AbortController; stopListening(): void };
  #hasOpenDialog = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  follow(pi: ExtensionAPI, isOurs: (toolName: string) => boolean): void {
    trackUserCommands(pi);
    pi.on("message_update", ({ assistantMessageEvent: event }, ctx) => {
      if (event.type !== "toolcall_start") return;
      const call = event.partial.content[event.contentIndex];
      if (call?.type === "toolCall" && isOurs(call.name)) this.#start(ctx);
    });
    pi.on("tool_execution_start", ({ toolName }) => {
      if (!isOurs(toolName)) this.#discard();
    });
    pi.on("ui_prompt_start", () => {
      this.#hasOpenDialog = true;
      this.#discard();
    });
    pi.on("ui_prompt_end", () => {
      this.#hasOpenDialog = false;
    });
    pi.on("input", () => this.#discard());
    // Not `turn_end`: for any handler of that event, Pi copies the conversation at every turn.
    pi.on("turn_start", () => this.#discard());
    pi.on("agent_end", () => this.#discard());
    pi.on("session_shutdown", () => this.#discard());
  }

  /** The name that a call starting now may rely on. The work stops, so that the call has the cores to itself. */
  claim(ctx: ExtensionContext): string | undefined {
    if (this.#current && this.#othersMayWrite(ctx)) this.#discard();
    this.#current?.work.abort();
    return this.#current?.name;
  }

  #start(ctx: ExtensionContext): void {
    if (this.#current || this.#othersMayWrite(ctx)) return;
    // Pi runs a slash command or a shortcut at once, and sends no event for it.
    const stopListening = ctx.ui.onTerminalInput(() => {
      this.#discard();
      return undefined;
    });
    this.#current = { name: randomUUID(), work: new AbortController(), stopListening };
    // The call will meet any fault itself, and report it.
    this.#engine.prepare(this.#current.name, ctx.cwd, this.#current.work.signal).catch(() => {});
  }

  #othersMayWrite(ctx: ExtensionContext): boolean {
    const hasRunningJob = statuses(existingSupervisor()).some((status) => status.running);
    return hasRunningJob || this.#hasOpenDialog || userCommandMayRun(ctx) || openConversations() > 1;
  }

  #discard(): void {
    this.#current?.work.abort();
    this.#current?.stopListening();
    this.#current = undefined;
  }
}
