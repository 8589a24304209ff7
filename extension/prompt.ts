// Keeps Pi's system prompt to one instruction on how to search.
import type { BuildSystemPromptOptions, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { preferenceFor } from "../tools/index.js";
import { hasToolsFrom } from "./host.ts";

const PREFERENCE = new RegExp(`^- ${preferenceFor("\\w+")}$`, "m");

/** Pi leaves this rule out beside its own search tools, but it does not know ours. */
const SHELL_RULE = /^- Use (bash|PowerShell|bash or PowerShell) for file operations like .*\n/m;

const ANCHORS_GUIDELINE =
  "Search results have no hashline anchors: before an edit, get them from pi-hashline-edit-pro's own read or grep";

export function guidelinesFor(pi: ExtensionAPI, tool: string): string[] {
  if (tool === "glob") return [];
  const preference = preferenceFor(tool);
  return tool !== "rg" && hasToolsFrom(pi, "pi-hashline-edit-pro") ? [preference, ANCHORS_GUIDELINE] : [preference];
}

/** It depends on the text alone, so that an earlier message reads the same in every request and stays cached. */
const withoutShellRule = (text: string): string => (PREFERENCE.test(text) ? text.replace(SHELL_RULE, "") : text);

/** Drops Pi's rule to search with the shell wherever our guideline says the opposite. */
export function dropShellRule(pi: ExtensionAPI): void {
  pi.on("context_with_system", ({ messages }) => {
    for (const message of messages) {
      if (message.role === "system" && message.sections?.rules) {
        message.sections.rules = withoutShellRule(message.sections.rules);
      }
    }
  });

  // An extension that extends the prompt as one string does so in `before_agent_start`, perhaps after us.
  let options: BuildSystemPromptOptions | undefined;
  pi.on("before_agent_start", ({ systemPromptOptions }) => {
    options = systemPromptOptions;
  });
  pi.on("agent_start", () => {
    if (options?.forceSystemPrompt) options.forceSystemPrompt = withoutShellRule(options.forceSystemPrompt);
  });
}
