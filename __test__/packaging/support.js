import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../../scripts/paths.js";
import { runPi, scriptedPi } from "../support/pi.js";
import { tree } from "../support/tree.js";

/** Runs a command to its end. `env` adds to this process's own. */
export const attempt = ([command, ...args], { cwd, env } = {}) =>
  new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
    execFile(command, args, options, (error, stdout, stderr) => {
      resolve({ ok: !error, stdout, stderr, error });
    }).stdin.end();
  });

/** The output of a command that must succeed. */
export async function succeed(argv, options) {
  const { ok, stdout, error } = await attempt(argv, options);
  assert.ok(ok, `${error?.message}\n${stdout}`);
  return stdout;
}

/** A PATH that holds Node and the named programs, and nothing else. */
export function pathWith(...programs) {
  const bin = tree();
  symlinkSync(process.execPath, join(bin, "node"));
  for (const program of programs) {
    const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
    symlinkSync(candidates.find(existsSync), join(bin, program));
  }
  return bin;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** Starts `argvFor(port)` on loopback until the test file ends, and returns the port. */
export async function serve(argvFor) {
  const port = await freePort();
  const [command, ...args] = argvFor(port);
  const server = spawn(command, args, { stdio: ["ignore", "ignore", "inherit"] });
  process.on("exit", () => server.kill());
  server.unref();
  while (!(await isListening(port))) {
    assert.equal(server.exitCode ?? server.signalCode, null, `${command} ended before it listened`);
    await sleep(50);
  }
  return port;
}

/** A new copy of a small TypeScript project that uses the library, with a `corpus` folder to search. */
export function consumerProject() {
  const project = tree({ "package.json": "{}" });
  cpSync(join(import.meta.dirname, "fixtures/consumer"), project, { recursive: true });
  return project;
}

/** Runs `pi install` for a new Pi user, whose agent folder it returns. */
export async function piInstall(source, env) {
  const { agentDir, argv } = scriptedPi();
  const [node, cli] = argv;
  await succeed([node, cli, "install", source], {
    cwd: tree(),
    env: { ...env, HOME: tree(), PI_CODING_AGENT_DIR: agentDir, PI_OFFLINE: "1" },
  });
  return agentDir;
}

/** Has a scripted model search with whatever that user has installed. */
export async function assertPiSearches(agentDir) {
  const { results, stderr, code } = await runPi({
    cwd: join(consumerProject(), "corpus"),
    extensions: [],
    env: { PI_CODING_AGENT_DIR: agentDir, PATH: pathWith() },
    turns: [{ tool: "signal_grep", args: { pattern: "needle" } }],
  });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  assert.equal(results[0].isError, false, results[0].text);
  assert.match(results[0].text, /haystack\.py[\s\S]*return "needle"/);
}

/** The command that runs one of the repository's scripts. */
export const script = (name, ...args) => [process.execPath, join(root, "scripts", name), ...args];
