// Which directories a call searches. The first root is the working directory, from which relative paths start.
/** @import { Call } from "../tools/fields.js" */
/** @import { CallContext, Tool } from "../tools/tool.js" */
import { isAbsolute, parse, resolve } from "node:path";
import { readArguments } from "../tools/arguments.js";
import { pathsIn } from "../tools/roots/index.js";
import { contains, realHome, realPath, stat } from "../tools/roots/paths.js";
import { workingTrees } from "../tools/roots/repository.js";
import { runTool, withNotes } from "../tools/tool.js";

const home = realHome();

/** @param {string} path */
const realDirectory = (path) => (stat(path)?.isDirectory() ? realPath(path) : undefined);

/**
 * The user's own roots, which may be anywhere.
 * @param {string[]} named
 */
export function chosenRoots(named) {
  const roots = named.map((path) => {
    const root = realDirectory(path);
    if (!root) throw new Error(`--root ${path} is not a directory.`);
    return root;
  });
  return [...new Set(roots)];
}

/**
 * The roots when the user has named none. A client that starts in `/` or the home directory has no project open, and
 * taking either would give a model all of the user's files.
 * @param {string[]} fromClient
 */
export function impliedRoots(fromClient) {
  const offered = fromClient.length > 0 ? fromClient : [process.env.CLAUDE_PROJECT_DIR || process.cwd()];
  const directories = offered.flatMap((path) => realDirectory(path) ?? []);
  const roots = directories.filter((root) => !contains(root, home) && root !== parse(root).root);
  if (roots.length > 0) return [...new Set(roots)];
  const cause = directories.length > 0 ? "is too wide to search unasked" : "is not a directory";
  throw new Error(
    `No project is open: ${offered.join(", ")} ${cause}. The user can start the server with --root DIRECTORY.`,
  );
}

/**
 * Runs a call, in every root if it names no path. Throws a message for the model if the arguments have no one reading.
 * @param {Tool} tool
 * @param {unknown} sent
 * @param {string[]} roots
 * @param {Pick<CallContext, "signal" | "onProgress">} control
 */
export async function runInWorkspace(tool, sent, roots, control) {
  const [cwd = "", ...others] = roots;
  const namedFiles = () => others.flatMap((root) => workingTrees(root, home));
  const context = { ...control, cwd, ownFiles: () => others, namedFiles };
  const { call } = readArguments(sent, tool.rules);
  const named = pathsNamedBy(call, tool).map((path) => resolve(cwd, path));
  const isFollowUp = call.cursor !== undefined;
  const notes = isFollowUp ? [] : worktreeNotes(roots, named.length > 0 ? named : roots);

  /** @param {Call} scope */
  async function runIn(scope) {
    /** @type {Tool["run"]} */
    const run = (asked, invocation) => tool.run({ ...asked, ...scope }, withNotes(invocation, notes));
    const reply = await runTool({ ...tool, run }, sent, context);
    const isError = "code" in reply;
    // A missing file is often the first sign that the model is working in another worktree.
    return { text: isError ? [reply.text, ...notes].join("\n") : reply.text, isError };
  }

  if (isFollowUp || named.length > 0 || others.length === 0) return runIn({});
  // A name is looked up, and a glob matched, under one path at a time.
  if (tool.rules.fields.includes("paths") && call.mode !== "inspect") return runIn({ paths: roots });
  const replies = await Promise.all(roots.map((path) => runIn({ path })));
  return {
    text: replies.map(({ text }, place) => `In ${roots[place]}: ${text}`).join("\n"),
    isError: replies.every(({ isError }) => isError),
  };
}

/**
 * A glob counts only if it may lead out of the working directory.
 * @param {Call} call
 * @param {Tool} tool
 */
function pathsNamedBy(call, tool) {
  const { glob = [], pattern = "" } = call;
  const named = pathsIn(call);
  const globs = tool.name === "glob" ? [pattern] : glob;
  return named.length > 0 ? named : globs.filter((each) => isAbsolute(each) || each.startsWith(".."));
}

/**
 * An agent may move to another worktree, and its client does not tell the server.
 * @param {string[]} roots
 * @param {string[]} searched
 */
function worktreeNotes(roots, searched) {
  const repositories = roots.map((root) => [...new Set(workingTrees(root, home))]).filter((trees) => trees.length > 1);
  // The longest path comes first, since one worktree may lie inside another.
  const trees = [...new Set(repositories.flat())].sort((a, b) => b.length - a.length);
  if (trees.length === 0) return [];
  const answering = new Set(
    searched.flatMap((path) => trees.find((tree) => contains(tree, realPath(path) ?? path)) ?? []),
  );
  if (answering.size === 0) return [];
  return [`Worktree: ${[...answering].join(", ")} (of ${trees.length}; for another, put its directory in path).`];
}
