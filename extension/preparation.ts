// Uses the time in which the model writes a call to one of our tools: the files are checked meanwhile, and the call
// relies on those checks unless anything that Pi knows of could have changed a file since.
import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Engine } from "../tools/index.js";
import { openConversations } from "./conversations.ts";
import { existingSupervisor, statuses } from "./shell/supervisor.ts";

export class Preparation {
  readonly #engine: Engine;
  #current?: { name: string; work: AbortController };
  /** Pi does not say when a user's `!` command ends, so one counts as running until the agent has finished. */
  #userCommandMayRun = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  follow(pi: ExtensionAPI, isOurs: (toolName: string) => boolean): void {
    pi.on("message_update", ({ assistantMessageEvent: event }, ctx) => {
      if (event.type !== "toolcall_start") return;
      const call = event.partial.content[event.contentIndex];
      if (call?.type === "toolCall" && isOurs(call.name)) this.#start(ctx);
    });
    pi.on("tool_execution_start", ({ toolName }) => {
      if (!isOurs(toolName)) this.#discard();
    });
    pi.on("user_bash", () => {
      this.#userCommandMayRun = true;
      this.#discard();
    });
    pi.on("agent_end", () => {
      this.#userCommandMayRun = false;
      this.#discard();
    });
    pi.on("input", () => this.#discard());
    pi.on("ui_prompt_start", () => this.#discard());
    pi.on("turn_end", () => this.#discard());
    pi.on("session_shutdown", () => this.#discard());
  }

  /** The name that a call starting now may rely on. The work stops, so that the call has the cores to itself. */
  claim(): string | undefined {
    this.#current?.work.abort();
    return this.#current?.name;
  }

  #start({ cwd }: ExtensionContext): void {
    if (this.#current || this.#othersMayWrite()) return;
    this.#current = { name: randomUUID(), work: new AbortController() };
    // The call will meet any fault itself, and report it.
    this.#engine.prepare(this.#current.name, cwd, this.#current.work.signal).catch(() => {});
  }

  #othersMayWrite(): boolean {
    const hasRunningJob = statuses(existingSupervisor()).some((status) => status.running);
    return hasRunningJob || this.#userCommandMayRun || openConversations() > 1;
  }

  #discard(): void {
    this.#current?.work.abort();
    this.#current = undefined;
  }
}
