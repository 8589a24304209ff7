import type { AgentToolResult, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Progress } from "../index.js";
import { prepareArguments, runTool } from "../tools/index.js";
import type { Tool } from "../tools/tool.js";
import { conversationLogs } from "./shell/readable-logs.ts";
import { type Details, viewOf } from "./views/details.ts";

/** What a call needs from the rest of the extension. */
export interface CallSources {
  namedFiles(ctx: ExtensionContext): string[];
  prepared(ctx: ExtensionContext): string | undefined;
}

/** One of the tools, in the form that Pi registers. */
export function toDefinition(tool: Tool, sources: CallSources): ToolDefinition {
  const { name, description, summary, parameters, outputSchema } = tool;
  return {
    name,
    label: name,
    description,
    promptSnippet: summary,
    parameters,
    outputSchema,
    annotations: { readOnlyHint: true, openWorldHint: false },
    prepareArguments: (sent) => prepareArguments(tool, sent),

    async execute(_id, prepared, signal, onUpdate, ctx) {
      const showProgress = (progress: Progress) =>
        onUpdate?.({ content: [], details: { view: { kind: "progress", ...progress } } satisfies Details });
      const reply = await runTool(tool, prepared, {
        cwd: ctx.cwd,
        ownFiles: () => conversationLogs(ctx.sessionManager.getSessionId()),
        namedFiles: () => sources.namedFiles(ctx),
        prepared: sources.prepared(ctx),
        contextUsage: () => ctx.getContextUsage(),
        signal,
        onProgress: ctx.mode === "tui" ? showProgress : undefined,
      });
      const content = [{ type: "text" as const, text: reply.text }];
      if ("code" in reply) return { content, details: { code: reply.code }, isError: true };
      const details: Details = { ...reply.details, view: viewOf(reply.source) };
      return { content, details, structuredContent: reply.structured as AgentToolResult["structuredContent"] };
    },
  };
}
