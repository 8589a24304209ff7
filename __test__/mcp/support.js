import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { root } from "../../scripts/paths.js";
import { tree } from "../support/tree.js";

export const COMMAND = [process.execPath, join(root, "bin/signal-grep.js")];

const info = { name: "test", version: "1" };

/** The official client of each protocol generation, and where their interfaces differ. */
const CLIENTS = {
  "first generation": {
    create: (capabilities) => new FirstClient(info, { capabilities }),
    Transport: FirstTransport,
    rootsRequest: ListRootsRequestSchema,
    call: (client, params, options) => client.callTool(params, undefined, options),
  },
  "revision 2026-07-28": {
    create: (capabilities) => new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    Transport: StdioClientTransport,
    rootsRequest: "roots/list",
    call: (client, params, options) => client.callTool(params, options),
  },
};

export const GENERATIONS = Object.keys(CLIENTS);

/**
 * Starts a server with a scratch home, for the length of test `t`. `roots` gives the client's directories.
 * `errors` gathers whatever the client could not read.
 */
export async function connect(t, { generation = GENERATIONS[0], command = COMMAND, args = [], cwd, env, roots }) {
  const { create, Transport, rootsRequest, call } = CLIENTS[generation];
  const client = create(roots ? { roots: { listChanged: true } } : {});
  if (roots) {
    client.setRequestHandler(rootsRequest, () => ({
      roots: roots().map((path) => ({ uri: pathToFileURL(path).href })),
    }));
  }
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const [program, ...start] = command;
  const home = env?.HOME ?? tree();
  const transport = new Transport({
    command: program,
    args: [...start, "mcp", ...args],
    cwd,
    env: { HOME: home, USERPROFILE: home, ...env },
    stderr: "pipe",
  });
  t.after(() => client.close());
  await client.connect(transport);

  async function use(name, sent, options) {
    const result = await call(client, { name, arguments: sent }, options);
    return { ...result, text: result.content[0].text };
  }
  return { client, transport, errors, use, search: (sent, options) => use("signal_grep", sent, options) };
}

export const cursorIn = (text) => /cursor="([^"]+)"/.exec(text)[1];

/** A tree and a pattern that take minutes, as the lookahead runs to the end of the line from each place in it. */
export function slowSearch() {
  const cwd = tree({ "slow.txt": `${"ab ".repeat(300)}c\n`.repeat(40_000), "quick.txt": "needle\n" });
  return { cwd, slow: { pattern: "(\\w+) (?=.*\\1\\1)", path: "slow.txt" } };
}
