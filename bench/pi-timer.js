// A Pi extension that paces a conversation, and times each call from the end of the model's message to its result.
import { appendFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_MS = 2000;
const EDIT_EVERY = 3;

export async function beforeTurn(turn, editedFile) {
  if (turn > 0) await sleep(PAUSE_MS);
  if ((turn + 1) % EDIT_EVERY === 0) appendFileSync(editedFile, "\n");
}

export default function timer(pi) {
  const times = [];
  let messageEnded;
  pi.on("turn_start", () => beforeTurn(times.length, process.env.EDITED_FILE));
  pi.on("message_end", ({ message }) => {
    if (message.role === "assistant") messageEnded = performance.now();
  });
  pi.on("tool_execution_end", () => {
    times.push(performance.now() - messageEnded);
  });
  pi.on("agent_end", () => writeFileSync(process.env.TIMES_FILE, JSON.stringify(times)));
}
