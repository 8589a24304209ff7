// A Pi extension whose model plays the turns in $SCRIPT_FILE and logs what it is sent to $PROMPT_LOG.
import { appendFileSync, readFileSync } from "node:fs";
import { fauxAssistantMessage, fauxProvider, fauxToolCall } from "@earendil-works/pi-ai";

/** A path goes into JSON text, and on Windows it has backslashes. */
const escaped = (path) => JSON.stringify(String(path)).slice(1, -1);

export default function scriptedModel(pi) {
  const { turns, contextWindow, tokensPerSecond } = JSON.parse(readFileSync(process.env.SCRIPT_FILE, "utf8"));
  const faux = fauxProvider({ provider: "scripted", models: [{ id: "scripted", contextWindow }], tokensPerSecond });
  // On globalThis, so that the script goes on after /reload.
  globalThis.scriptedTurn ??= 0;

  let lastSpill;
  pi.on("tool_execution_end", ({ result }) => {
    lastSpill = result.structuredContent?.spillPath ?? lastSpill;
  });

  const respond = (context) => {
    appendFileSync(process.env.PROMPT_LOG, `${JSON.stringify(context)}\n`);
    faux.appendResponses([respond]);
    const turn = turns[globalThis.scriptedTurn++] ?? "done";
    if (typeof turn === "string") return fauxAssistantMessage(turn);
    const seen = JSON.stringify(context.messages);
    const last = (pattern) => [...seen.matchAll(pattern)].at(-1)?.[1];
    const calls = JSON.parse(
      JSON.stringify([turn].flat())
        .replaceAll("$CURSOR", last(/cursor=\\"([^\\]+)\\"/g))
        .replaceAll("$LOG", last(/Log: (\S+?\.log)/g))
        .replaceAll("$OUTPUT", last(/Full output: (\S+?\.log)/g))
        .replaceAll("$SPILL", escaped(lastSpill)),
    );
    return fauxAssistantMessage(
      calls.map(({ tool, args }) => fauxToolCall(tool, args)),
      { stopReason: "toolUse" },
    );
  };
  faux.setResponses([respond]);
  pi.registerProvider(faux.provider);
}
