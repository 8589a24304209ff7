// The search tools over the Model Context Protocol, on standard input and output.
/** @import { CallToolResult, ServerContext } from "@modelcontextprotocol/server" */
/** @import { Progress } from "../index.js" */
/** @import { Tool } from "../tools/tool.js" */
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { reasonOf } from "../tools/errors.js";
import { Engine, preferenceFor, toolNamed, toolNamesFor } from "../tools/index.js";
import { clientRoots } from "./client-roots.js";
import { loadSettings } from "./settings.js";
import { chosenRoots, impliedRoots, runInWorkspace } from "./workspace.js";

/** @param {unknown} problem */
const warn = (problem) => console.error(`signal-grep: ${reasonOf(problem)}`);

/**
 * Serves until the client closes its end. Throws at once if a root or the settings file that was named is missing.
 * @param {typeof import("../index.js")} library
 * @param {{ version: string, roots: string[], settingsFile?: string }} options
 */
export function serve(library, { version, roots, settingsFile }) {
  const chosen = chosenRoots(roots);
  const { settings, warnings } = loadSettings(settingsFile);
  for (const warning of warnings) warn(warning);
  const engine = new Engine(library, settings.fsSearch);
  const names = toolNamesFor(settings);
  const tools = names.map((name) => toolNamed(name, engine));
  const instructions = `Code search. ${preferenceFor(names[0])}.`;

  // Each reply that waits for a slow client adds a listener.
  process.stdout.setMaxListeners(0);
  process.on("exit", () => library.removeSpills());
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
  serveStdio(({ era }) => createServer({ tools, instructions }, chosen, version, era), { onerror: warn });
}

/**
 * The SDK's low-level server, because the other one rejects arguments before the tools can repair them.
 * @param {{ tools: Tool[], instructions: string }} offer
 * @param {string[]} chosen The user's roots. With none, the client is asked.
 * @param {string} version
 * @param {"legacy" | "modern"} era
 */
function createServer({ tools, instructions }, chosen, version, era) {
  const server = new Server({ name: "signal-grep", version }, { capabilities: { tools: {} }, instructions });
  const askClient = clientRoots(server, era);

  server.setRequestHandler("tools/list", () => ({ tools: tools.map(declaration) }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    try {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw new Error(`There is no tool ${params.name}. Use ${tools.map(({ name }) => name).join(" or ")}.`);
      if (chosen.length > 0) return await callTool(tool, params.arguments, chosen, context);
      const answer = await askClient(context);
      return Array.isArray(answer) ? await callTool(tool, params.arguments, impliedRoots(answer), context) : answer;
    } catch (error) {
      return { content: [{ type: "text", text: reasonOf(error) }], isError: true };
    }
  });
  return server;
}

/**
 * There is no output schema, because some clients drop the text of a result that has structured content.
 * @param {Tool} tool
 */
const declaration = ({ name, description, summary, parameters }) => ({
  name,
  title: summary,
  description,
  inputSchema: /** @type {{ type: "object" }} */ (parameters),
  annotations: { readOnlyHint: true, openWorldHint: false },
  // Claude Code would otherwise hide the tool behind its tool search.
  _meta: { "anthropic/alwaysLoad": true },
});

/**
 * @param {Tool} tool
 * @param {unknown} sent
 * @param {string[]} roots
 * @param {ServerContext} context
 * @returns {Promise<CallToolResult>}
 */
async function callTool(tool, sent, roots, context) {
  const control = { signal: context.mcpReq.signal, onProgress: progressReporter(context) };
  const { text, isError } = await runInWorkspace(tool, sent ?? {}, roots, control);
  return { content: [{ type: "text", text }], isError };
}

/**
 * @param {ServerContext} context
 * @returns {((progress: Progress) => void) | undefined}
 */
function progressReporter({ mcpReq }) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  // The protocol wants a number that always rises, which the count of files does not within a large one.
  let reports = 0;
  return ({ filesSearched, matches }) => {
    const params = { progressToken, progress: ++reports, message: `Files: ${filesSearched}, matches: ${matches}` };
    mcpReq.notify({ method: "notifications/progress", params }).catch(warn);
  };
}
