import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { deliverInRun, deliverWhenIdle, owedResults } from "./delivery.ts";
import type { Messages } from "./messages.ts";
import { type ShellSettings, type Supervisor, statuses } from "./supervisor.ts";
import { JobWidget } from "./views.ts";

const TICK_MS = 250;

/**
 * Keeps one conversation's widget and deliveries in step with the jobs. It polls, and only while there is
 * something to watch: a callback on a job would outlive the `pi` and `ctx` that it closes over.
 */
export class Monitor {
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #supervisor: Supervisor;
  readonly #tailBytes: number;
  readonly #widget: JobWidget | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stopWatchingTurns: (() => void) | undefined;
  #owedAtLastTick = 0;
  #closed = false;

  constructor(
    pi: ExtensionAPI,
    ctx: ExtensionContext,
    supervisor: Supervisor,
    settings: ShellSettings,
    words: Messages,
  ) {
    this.#pi = pi;
    this.#ctx = ctx;
    this.#supervisor = supervisor;
    this.#tailBytes = settings.tailBytes;
    this.#widget = ctx.mode === "tui" ? new JobWidget(ctx.ui, words) : undefined;
  }

  /** Call this when a job may have been added. */
  watch(): void {
    if (this.#closed || this.#supervisor.backgroundJobs().length === 0) return;
    // Not from the start: for any handler of this event, Pi copies the conversation at every turn.
    this.#stopWatchingTurns ??= this.#pi.on("turn_end", (event, ctx) => {
      if (event.outcome !== "completed" || ctx.signal?.aborted) return undefined;
      return deliverInRun(event, owedResults(this.#supervisor, ctx), this.#tailBytes);
    });
    // A headless run is never idle, and has no widget.
    if (this.#ctx.hasUI) this.#scheduleTick();
  }

  #scheduleTick(): void {
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      try {
        this.#tick();
      } catch {
        // A program that embeds Pi can dispose of a conversation with no shutdown event, and then `ctx` throws.
        this.#closed = true;
      }
    }, TICK_MS).unref();
  }

  /** After an abort the results are recorded, but the agent that the user stopped stays stopped. */
  agentSettled(aborted: boolean): void {
    if (!this.#closed) deliverWhenIdle(this.#pi, owedResults(this.#supervisor, this.#ctx), this.#tailBytes, !aborted);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#stopWatchingTurns?.();
    this.#widget?.show([]);
  }

  #tick(): void {
    this.#timer = undefined;
    const running = statuses(this.#supervisor).filter((status) => status.running);
    this.#widget?.show(running);
    const owed = owedResults(this.#supervisor, this.#ctx);
    // Waiting for a tick in which no job ends lets those that end together arrive together.
    const due = owed.length === this.#owedAtLastTick && this.#ctx.isIdle();
    if (due) deliverWhenIdle(this.#pi, owed, this.#tailBytes, true);
    this.#owedAtLastTick = due ? 0 : owed.length;
    if (running.length > 0 || this.#owedAtLastTick > 0) this.#scheduleTick();
  }
}
