// Asks the client for its workspace, in the way of its protocol generation.
/** @import { ClientCapabilities, InputRequiredResult, Root, Server, ServerContext } from "@modelcontextprotocol/server" */
import { fileURLToPath } from "node:url";
import { CLIENT_CAPABILITIES_META_KEY, inputRequired, inputResponse } from "@modelcontextprotocol/server";
import { reasonOf } from "../tools/errors.js";

const ANSWER_TIMEOUT_MS = 5000;

/**
 * The function gives the client's directories, or else a result that asks it to repeat the call with them.
 * @param {Server} server
 * @param {"legacy" | "modern"} era
 * @returns {(context: ServerContext) => Promise<string[] | InputRequiredResult>}
 */
export const clientRoots = (server, era) => (era === "modern" ? askWithEachCall : askOncePerChange(server));

/**
 * From revision 2026-07-28 nothing announces a change of roots, so no answer is kept.
 * @param {ServerContext} context
 */
async function askWithEachCall({ mcpReq }) {
  const envelope = /** @type {Record<string, ClientCapabilities | undefined>} */ (mcpReq.envelope ?? {});
  if (!envelope[CLIENT_CAPABILITIES_META_KEY]?.roots) return [];
  const response = inputResponse(mcpReq.inputResponses, "roots");
  if (response.kind === "roots") return directoriesOf(response.roots);
  return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
}

/** @param {Server} server */
function askOncePerChange(server) {
  /** @type {Promise<{ roots: Root[] }> | undefined} */
  let answer;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    answer = undefined;
  });
  return async () => {
    if (!server.getClientCapabilities()?.roots) return [];
    try {
      answer ??= server.listRoots(undefined, { timeout: ANSWER_TIMEOUT_MS });
      return directoriesOf((await answer).roots);
    } catch (error) {
      // The working directory may be another project, so it is no stand-in.
      answer = undefined;
      throw new Error(
        `The client did not say where the workspace is (${reasonOf(error)}). The user can start the server with --root DIRECTORY.`,
      );
    }
  };
}

/** @param {Root[]} roots */
const directoriesOf = (roots) => roots.map(({ uri }) => fileURLToPath(uri));
