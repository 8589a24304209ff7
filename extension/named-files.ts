// The files outside the project to which Pi has pointed the model. They come from Pi's own records, and never from
// the text of a result, where a file, a command or the model could have written anything.
import { basename } from "node:path";
import {
  type BuildSystemPromptOptions,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  getDocsPath,
  getExamplesPath,
  getReadmePath,
  parseSkillBlock,
  type SessionMessageEntry,
  type Skill,
} from "@earendil-works/pi-coding-agent";
import { isRecord } from "../tools/objects.js";
import { lstat, realPath, realRootsWithout, stat } from "../tools/roots/paths.js";

/** How Pi names the files in which it saves long output. */
const OUTPUT_FILE = /^pi-[a-z]+-[0-9a-f]{16}\.\w+$/;

type SessionMessage = SessionMessageEntry["message"];

export class NamedFiles {
  #prompt: BuildSystemPromptOptions | undefined;
  /** A command that times out or is stopped leaves no details, so its file is known only from its progress. */
  readonly #seenInProgress = new Set<string>();

  constructor(pi: ExtensionAPI) {
    pi.on("before_agent_start", ({ systemPromptOptions }) => {
      this.#prompt = systemPromptOptions;
    });
    pi.on("tool_execution_update", ({ partialResult }) => {
      for (const file of outputIn(partialResult?.details)) this.#seenInProgress.add(file);
    });
  }

  list(ctx: ExtensionContext): string[] {
    const messages = ctx.sessionManager
      .getEntries()
      .flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
    return [...this.#savedOutput(messages), ...this.#docs(), ...this.#skills(messages)];
  }

  #savedOutput(messages: SessionMessage[]): string[] {
    const recorded = messages.flatMap((message) => {
      if (message.role === "toolResult") return outputIn(message.details);
      return message.role === "bashExecution" && !message.excludeFromContext ? outputIn(message) : [];
    });
    // Another extension's tool may pass on details that it was handed, and a file may since have become a link.
    const files = new Set([...recorded, ...this.#seenInProgress]);
    return [...files].filter((file) => OUTPUT_FILE.test(basename(file)) && lstat(file)?.isFile());
  }

  /** A custom system prompt does not mention them. */
  #docs(): string[] {
    return this.#prompt?.customPrompt ? [] : [getReadmePath(), getDocsPath(), getExamplesPath()];
  }

  /** The skills that the prompt lists, and those that the user has invoked. */
  #skills(messages: SessionMessage[]): string[] {
    const isNamed = (skill: Skill) => !skill.disableModelInvocation || messages.some((each) => invokes(each, skill));
    const named = (this.#prompt?.skills ?? []).filter(isNamed);
    // Pi keeps its credentials in the agent directory.
    return realRootsWithout(named.flatMap(filesOf), getAgentDir());
  }
}

const outputIn = (record: unknown): string[] =>
  isRecord(record) && typeof record.fullOutputPath === "string" ? [record.fullOutputPath] : [];

function invokes(message: SessionMessage, skill: Skill): boolean {
  if (message.role !== "user") return false;
  const { content } = message;
  const text = typeof content === "string" ? content : content.find((part) => part.type === "text")?.text;
  return parseSkillBlock(text ?? "")?.location === skill.filePath;
}

/** Only a `SKILL.md` has its directory to itself. Links are judged by where they lead now. */
function filesOf({ filePath, baseDir }: Skill): string[] {
  const ownsDirectory = basename(filePath) === "SKILL.md" && stat(filePath);
  const file = realPath(filePath)?.endsWith(".md") ? [filePath] : [];
  return ownsDirectory ? [baseDir, ...file] : file;
}
