import type { AgentToolResult, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Progress } from "../../index.js";
import type { Call } from "../arguments/call.ts";
import { type Dialect, readArguments } from "../arguments/read.ts";
import { reasonOf } from "../notices.ts";
import type { Details } from "../views/details.ts";

export interface Invocation {
  call: Call;
  /** Lines for the model about its call, to be placed in the text by the addon. */
  notes: string[];
  ctx: ExtensionContext;
  signal: AbortSignal | undefined;
  onProgress: ((progress: Progress) => void) | undefined;
}

export interface Outcome {
  text: string;
  details: Details;
  /** What `outputSchema` describes. */
  structured: object;
}

type Prompt = Pick<ToolDefinition, "name" | "description" | "promptSnippet" | "promptGuidelines" | "parameters">;

export interface SearchTool extends Prompt, Required<Pick<ToolDefinition, "outputSchema">> {
  dialect: Dialect;
  /** A clean call under the names of `parameters`, where they differ. */
  spell?(call: Call): object;
  run(invocation: Invocation): Promise<Outcome>;
}

export const ignoredNote = (names: string[], where = ""): string[] =>
  names.length > 0 ? [`Ignored${where}: ${names.join(", ")}.`] : [];

/** Gives a tool what all of ours share: forgiving arguments, progress, and errors that keep their code. */
export function toDefinition({ dialect, spell = (call) => call, run, ...declared }: SearchTool): ToolDefinition {
  return {
    ...declared,
    label: declared.name,
    annotations: { readOnlyHint: true, openWorldHint: false },

    prepareArguments(sent) {
      const { call, ignored } = readArguments(sent, dialect);
      return { ...ignored, ...spell(call) };
    },

    async execute(_id, prepared, signal, onUpdate, ctx) {
      const showProgress = (progress: Progress) =>
        onUpdate?.({ content: [], details: { view: { kind: "progress", ...progress } } satisfies Details });
      try {
        // Read again, because other extensions may edit the arguments after they are prepared.
        const { call, ignored } = readArguments(prepared, dialect);
        const notes = ignoredNote(Object.keys(ignored));
        const onProgress = ctx.mode === "tui" ? showProgress : undefined;
        const { text, details, structured } = await run({ call, notes, ctx, signal, onProgress });
        const structuredContent = structured as AgentToolResult["structuredContent"];
        return { content: [{ type: "text", text }], details, structuredContent };
      } catch (error) {
        const { code = "SEARCH_INVALID_REQUEST" } = error as { code?: string };
        return { content: [{ type: "text", text: reasonOf(error) }], details: { code }, isError: true };
      }
    },
  };
}
